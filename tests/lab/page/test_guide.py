"""The guided lessons, followed as a newcomer would."""

import re

import pytest
from playwright.sync_api import expect

from lifeplus.lab.server import guide
from tests.lab.page.screens import DESKTOP, SIDEWAYS, UPRIGHT, layout_faults, resize


def saves(tab):
    tab.catch_up()
    return tab.module("net/database", "(await m.allSaves()).map(({document}) => JSON.parse(document).start)")


def expect_done(tab, is_done=True):
    expect(tab.page.locator("#guide-result strong")).to_have_count(int(is_done))


def test_the_lessons_are_offered_once_keep_their_place_and_leave_drawings_alone(open_tab):
    tab = open_tab(is_first_visit=True)
    card = tab.page.get_by_role("complementary", name="Lessons")
    card.get_by_role("button", name="Close the lessons").click()
    expect(card).to_be_hidden()
    tab.draw_line()
    tab.press("-")
    own = saves(tab)

    tab.page.get_by_role("button", name="Lessons", exact=True).press("Enter")
    for key in "Tab", "Enter":
        tab.press(key)
    tab.expect_text("#guide-title", "Life, 1 of")
    tab.expect(population=2)
    expect_done(tab, False)
    for key in "Shift+ArrowRight", "Shift+ArrowRight", "x":
        tab.press(key)
    expect_done(tab)
    tab.press("c")
    tab.expect_text("#guide-title", "2 of")
    tab.catch_up()
    assert saves(tab) == own
    assert len(own) == 1

    card.get_by_role("button", name="Next").press("Escape")
    expect(card).to_be_hidden()
    tab.expect(**{"speed-text": "15 a second"})
    tab.page.get_by_role("button", name="Open it").click()
    tab.expect(population=4)

    tab.click("guide")
    card.get_by_role("button", name="Go on").click()
    tab.from_library("glider")
    tab.click("step")
    tab.expect(generation=1)
    tab.expect_text("#guide-result", "Another pattern is on the board")
    card.get_by_role("button", name="Again").click()
    tab.expect(population=3)
    tab.catch_up()
    tab.reload()
    tab.expect_text("#guide-title", "2 of")
    card.get_by_role("button", name="Where?").click()
    expect(tab.page.locator(".pointed-at")).to_be_focused()
    card.get_by_role("button", name="Back").click()
    card.get_by_role("button", name="Back").click()
    tab.expect_text("#guide-title", "Two short lessons")
    assert saves(tab) == own
    expect(open_tab(context=tab.page.context).page.locator("#guide")).to_be_hidden()


def do_task(tab, task):
    """Use the control that the page points at."""
    page, until = tab.page, task["until"]
    expect(page.locator(task["control"]).first).to_have_class(re.compile("pointed-at"))
    control = page.locator(".pointed-at").first
    expect(control).to_be_in_viewport()
    if "box" in until:
        tab.drag((2, 0))
    elif "pointed" in until:
        tab.drag((1, 0))
    elif "square" in until:
        tab.click_square(until["square"])
    elif "edge" in until:
        control.select_option(until["edge"])
    elif "neighbours" in until:
        for order in 2, 3:
            page.check(f"#orders [value='{order}']")
    elif task["control"] == "#go-to":
        control.click()
        tab.answer(str(until["generation"]))
    elif "=play" in task["control"]:
        tab.module("state", "m.adjust({speed: Math.min(20 * m.settings.speed, 1000)})")
        control.click()
    elif "=step" in task["control"]:
        for generation in range(until.get("generation", 4)):
            expect_done(tab, False)
            control.click()
            tab.expect(generation=generation + 1)
    else:
        control.click()


@pytest.mark.slow
@pytest.mark.parametrize(("language", "screen"), [("en", SIDEWAYS), ("ru", UPRIGHT)])
def test_every_step_can_be_done_on_a_phone_and_is_whole_on_every_screen(open_tab, language, screen):
    tab = open_tab(is_first_visit=True, locale=language, viewport={"width": screen[0], "height": screen[1]})
    assert not layout_faults(tab.page)
    tab.page.click("#guide-lessons .primary")
    for step in guide.steps().values():
        tab.expect_text("#guide-text", step["text"][language == "ru"])
        tab.catch_up()
        expect_done(tab, False)
        assert not layout_faults(tab.page), step["id"]
        for task in step["tasks"]:
            do_task(tab, task)
        expect_done(tab)
        tab.send("pause")
        expect(tab.page.locator("#guide-result")).to_be_in_viewport(ratio=0.98)
        for size in DESKTOP, screen:
            resize(tab.page, size)
            assert not layout_faults(tab.page), (step["id"], size)
        tab.page.click("#guide-next")
    expect(tab.page.locator("#guide-lessons")).to_be_visible()
    assert saves(tab) == []
