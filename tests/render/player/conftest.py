"""Real Chromium, on files, with no server."""

from itertools import count

import pytest

from tests.lab.page.conftest import browser  # noqa: F401
from tests.render.player.driving import Player


@pytest.fixture
def open_page(browser, tmp_path):  # noqa: F811
    """Gives its first player. A script error fails the test, and so does asking for anything but a file of its own."""
    contexts, faults, numbers = [], [], count()

    def opened(source, script=None, **options):
        """HTML, a pattern or a file."""
        path = tmp_path / f"page-{next(numbers)}.html"
        if isinstance(source, str):
            path.write_text(source, "utf-8")
        elif hasattr(source, "render"):
            source.render(path)
        else:
            path = source
        own = path.parent.as_uri() if path is source else path.as_uri()
        defaults = {"viewport": {"width": 900, "height": 600}, "reduced_motion": "reduce", "locale": "en-GB"}
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(**defaults | options, offline=True, permissions=permissions))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith((own, "data:")) or faults.append(request.url))
        if script:
            page.add_init_script(script)
        page.goto(path.as_uri())
        return Player(page)

    yield opened
    for context in contexts:
        context.close()
    assert not faults
