"""Real Chromium, on files, with no server."""

from contextlib import ExitStack
from itertools import count

import pytest

from tests.lab.page.conftest import browser  # noqa: F401
from tests.render.player.driving import Player


def new_page(browser, **options):  # noqa: F811
    defaults = {"viewport": {"width": 900, "height": 600}, "reduced_motion": "reduce", "locale": "en-GB"}
    permissions = ["clipboard-read", "clipboard-write"]
    return browser.new_page(**defaults | options, offline=True, permissions=permissions)


@pytest.fixture(scope="module")
def _shared_page(browser):  # noqa: F811
    """A player stores nothing, so tests can load their files in one tab. That is much cheaper than a new tab."""
    with new_page(browser) as page:
        yield page


@pytest.fixture
def open_page(browser, _shared_page, tmp_path):  # noqa: F811
    """Give a function that opens HTML, a pattern or a file, and returns the first player.

    A script error fails the test, and so does a request for any file but the page's own.
    """
    faults, numbers, allowed = [], count(), ["data:"]

    def opened(source, script=None, **options):
        path = tmp_path / f"page-{next(numbers)}.html"
        if isinstance(source, str):
            path.write_text(source, "utf-8")
        elif hasattr(source, "render"):
            source.render(path)
        else:
            path = source
        allowed.append(path.parent.as_uri() if path is source else path.as_uri())
        page = cleanup.enter_context(new_page(browser, **options)) if script or options else _shared_page
        listen(page, "pageerror", lambda error: faults.append(error))
        listen(page, "request", lambda request: request.url.startswith(tuple(allowed)) or faults.append(request.url))
        if script:
            page.add_init_script(script)
        page.goto(path.as_uri())
        return Player(page)

    def listen(page, event, listener):
        page.on(event, listener)
        cleanup.callback(page.remove_listener, event, listener)

    with ExitStack() as cleanup:
        yield opened
    assert not faults
