"""Journeys through the Find tab. `tests/lab/test_finding.py` tests the searches themselves."""

import pytest
from playwright.sync_api import expect

import lifeplus as lp

pytestmark = pytest.mark.slow


def expect_verdict(tab, text):
    tab.expect_text("#find-verdict strong", text)


def test_a_newcomer_finds_a_glider_and_completes_a_drawing(drawn):
    tab, cards = drawn, drawn.page.locator("#find-results button")
    tab.show("find")
    tab.page.click("#find-start")
    expect(cards).to_contain_text("Glider")
    assert cards.locator("img").evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0

    tab.page.select_option("#find-kind", "still-life")
    tab.click("unknown")
    tab.drag((0, 1), (3, 1), (3, 3), (0, 3))
    tab.drag((0, 1), (0, 1))  # a stroke that starts on a mark takes marks off
    tab.page.focus("#stage")
    tab.send("select", corners=[[-1, -3], [4, 3]])
    tab.press("a")
    tab.expect_text("#find-unknown", "(38)")
    tab.page.click("#find-start")
    expect(cards).not_to_contain_text("Glider")
    expect_verdict(tab, "Found")

    tab.reload()
    tab.show("find")
    expect(tab.page.locator("#find-kind")).to_have_value("still-life")
    cards.click()
    still = tab.pattern()
    assert still == still.advanced(1)
    assert (still & lp.parse("4o!")).population == 4
    tab.page.click("#toasts button")
    tab.expect(population=4)
    tab.expect_text("#find-unknown", "(38)")


def test_step_back_offers_a_parent_and_a_search_can_be_stopped(new_tab):
    tab = new_tab
    tab.open_text("b2o$2o$bo!")
    child = tab.pattern()
    tab.press("b")
    tab.page.click("#toasts .message:not(.error) button:has-text('Find a parent')")
    tab.page.click("#find-results button")
    assert tab.pattern().advanced(1) == child

    tab.page.select_option("#find-kind", "oscillator")
    tab.page.fill("#find [name=period]", "19")
    for size, selector, text in ("999x999", "#find-error", "too large"), ("12x12", "#find-bounds", "period 19"):
        tab.page.fill("#find [name=size]", size)
        tab.press("Enter")
        tab.expect_text(selector, text)
        expect(tab.page.locator("#find-results li")).to_have_count(
            int(size == "999x999")
        )  # a refusal keeps the last result
    tab.click("step")
    tab.expect(generation=1)
    verdict_at_once = "(stop) => (stop.click(), document.querySelector('#find-report').dataset.verdict)"
    assert tab.page.locator("#find-stop").evaluate(verdict_at_once) == "unfinished"


def test_a_proof_is_marked_when_it_no_longer_answers_the_form_or_the_board(new_tab):
    tab, mark = new_tab, new_tab.page.locator("#find-earlier")
    tab.open_text("x = 3, y = 3, rule = B3/S\n3o$3o$3o!")
    tab.show("find")
    tab.page.select_option("#find-kind", "parent")
    tab.page.click("#find-start")
    expect_verdict(tab, "Garden of Eden")
    for generations in "21":
        tab.page.fill("#find [name=generations]", generations)
        expect(mark).to_be_visible(visible=generations == "2")
    tab.open_text("3o!")
    expect(mark).to_be_visible()
    tab.expect_text("#find-bounds", "B3/S.")
