"""Real Chromium, against the real server."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lab.page.tabs import Tab
from tests.support.programs import program

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
        flags.append("--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup")  # a process for every window
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def open_tab(browser, lab):
    """Motion is reduced unless a test says otherwise, so that nothing plays unasked. Any script error fails."""
    contexts, errors = [], []

    def opened(url=lab.url, context=None, script=None, **options):
        if context is None:
            defaults = {"viewport": {"width": 1100, "height": 700}, "reduced_motion": "reduce", "locale": "en-GB"}
            context = browser.new_context(**defaults | options, permissions=["clipboard-read", "clipboard-write"])
            contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        if script:
            page.add_init_script(script)
        page.goto(url)
        return Tab(page)

    yield opened
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def tab(open_tab):
    return open_tab()


@pytest.fixture
def drawn(tab):
    tab.click("erase")
    tab.drag((0, 0), (3, 0))
    tab.expect(population=4)
    return tab
