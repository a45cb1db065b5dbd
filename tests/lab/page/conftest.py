"""Real Chromium, against the real server.

Loading the page costs more than most tests do, so `tab` is one tab that the tests use in turn. A test takes `new_tab`
or `open_tab` if it needs empty storage or another screen, or if it changes the language, the clock or the like.
"""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lab.page.tabs import Tab
from tests.support.programs import program

expect.set_options(timeout=20_000)
_LESSONS_WERE_OFFERED = "try { localStorage['lifeplus.guideState'] ??= 'closed' } catch {}"


@pytest.fixture(scope="package")
def browser():
    """The headless shell is Chromium without its windows and menus, and costs about a fifth less."""
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
        flags.append("--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup")  # a process for every window
        yield playwright.chromium.launch(executable_path=path, args=flags)


@contextmanager
def tabs_of(browser, lab, errors):
    """Give a function that opens a tab. Motion is reduced unless it is told otherwise, so nothing plays unasked."""
    contexts = []

    def opened(url=lab.url, context=None, script=None, is_first_visit=False, **options):
        if context is None:
            defaults = {"viewport": {"width": 1100, "height": 700}, "reduced_motion": "reduce", "locale": "en-GB"}
            context = browser.new_context(**defaults | options, permissions=["clipboard-read", "clipboard-write"])
            contexts.append(context)
            if not is_first_visit:
                context.add_init_script(_LESSONS_WERE_OFFERED)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        if script:
            page.add_init_script(script)
        page.goto(url)
        return Tab(page)

    yield opened
    for context in contexts:
        context.close()


@pytest.fixture
def open_tab(browser, lab):
    """Any script error fails the test."""
    errors = []
    with tabs_of(browser, lab, errors) as opened:
        yield opened
    assert not errors


@pytest.fixture(scope="package")
def _shared_tab(browser, lab):
    errors = []
    with tabs_of(browser, lab, errors) as opened:
        tab = opened()
        yield tab, tab.module("state", "m.settings"), errors


@pytest.fixture
def tab(_shared_tab):
    tab, settings, errors = _shared_tab
    errors.clear()
    yield tab
    tab.start_again(settings)
    assert not errors


@pytest.fixture
def new_tab(open_tab):
    return open_tab()


@pytest.fixture
def drawn(new_tab):
    new_tab.draw_line()
    return new_tab
