"""One short journey through the lab and a saved page, in Firefox and in WebKit."""

import pytest

import lifeplus as lp
from lifeplus.render.player import page
from tests.lab.page.other_browsers import firefox, webkit
from tests.lab.page.screens import LAYOUT_FAULTS

PLAYER = "document.querySelector('lifeplus-player')"


def element(selector):
    return f"document.querySelector({selector!r})"


def expect(tab, **texts):
    for name, text in texts.items():
        tab.wait_for(f"{element('#' + name)}.textContent === '{text}'")


def expect_text(tab, selector, text):
    tab.wait_for(f"{element(selector)}.textContent.includes('{text}')")


def open_lab(tab, url):
    tab.go(url)
    tab.wait_for("'ready' in document.body.dataset")


def place_of(tab, column):
    """Return a pixel inside that cell of row 0."""
    canvas = tab.evaluate(f"{element('#flat')}.getBoundingClientRect()")
    x, y = tab.evaluate(f"(await import('/js/views/camera.js')).camera.pixelOf([{column}n, 0n])")
    return canvas["x"] + x + 3, canvas["y"] + y + 3


def take_a_step_of_a_lesson(tab):
    tab.click(element("#guide-lessons button"))
    tab.wait_for(element("#flat.pointed-at"))
    tab.drag(place_of(tab, 2))
    expect_text(tab, "#guide-result", "Done")
    assert tab.evaluate(f"await ({LAYOUT_FAULTS})()") == []
    tab.click(element("#guide-close"))


def draw_and_play(tab):
    tab.click(element("[data-action=erase]"))
    expect(tab, population=0)
    tab.drag(place_of(tab, 0), place_of(tab, 2))
    expect(tab, population=3)
    tab.press("Enter")
    expect_text(tab, "#ending", "Period 2")


def copy_cells_and_a_link(tab):
    tab.press("Control", "c")
    expect_text(tab, "#toasts", "Copied")
    tab.press("Control", "v")
    expect(tab, population=6)
    tab.click(element("[data-action=link]"))
    expect_text(tab, "#toasts", "The link is on")


def step_a_volume(tab):
    tab.click(element("#shelves [data-name=duo-chains] button"))
    expect(tab, population=4)
    tab.press(" ")
    expect(tab, generation=1)
    tab.click(element("[data-action=showSheets]"))
    assert tab.evaluate(f"await ({LAYOUT_FAULTS})()") == []
    black = tab.evaluate("await import('/js/views/palette.js').then((m) => m.channels('black'))")
    assert tab.pixels_of(black[:3]) > 2000


def play_a_saved_page(tab, path, start):
    path.write_text(page(start), "utf-8")
    tab.go(path.as_uri())
    tab.wait_for(f"{PLAYER}.shadowRoot?.querySelector('#generation')?.textContent === '0'")
    tab.click(f"{PLAYER}.shadowRoot.querySelector('[data-action=step]')")
    tab.wait_for(f"{PLAYER}.generation === 1")
    tab.press(" ")
    tab.wait_for(f"{PLAYER}.generation === 2")
    text = tab.evaluate(f"(await {PLAYER}.step(48), await {PLAYER}.rle())")
    assert lp.parse(text).population == start.advanced(50).live().population
    tab.press("Control", "c")
    tab.wait_for(f"{PLAYER}.shadowRoot.querySelector('#toasts').textContent.includes('Copied')")
    assert tab.evaluate(f"await ({LAYOUT_FAULTS})()") == []


@pytest.mark.slow
@pytest.mark.parametrize("browser", [firefox, webkit])
def test_a_journey_through_the_lab_and_a_saved_page(browser, lab, tmp_path):
    with browser(tmp_path) as tab:
        open_lab(tab, lab.url)
        take_a_step_of_a_lesson(tab)
        draw_and_play(tab)
        copy_cells_and_a_link(tab)
        step_a_volume(tab)
        tab.press("Control", "v")  # the link, which brings the drawing back
        expect(tab, population=6)
        open_lab(tab, lab.url)
        expect(tab, population=6)
        starts = lp.load("acorn"), lp.load("duo-chains"), lp.load("glider").advanced(0, "LifeSuper")
        for number, start in enumerate(starts):
            play_a_saved_page(tab, tmp_path / f"{number}.html", start)
        assert not tab.errors
