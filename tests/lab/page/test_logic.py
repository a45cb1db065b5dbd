"""Typing a formula, and working its machine."""

import pytest
from playwright.sync_api import expect

HALF_ADDER = "sum = a xor b; carry = a and b"


def build(tab, formula):
    tab.show("logic")
    tab.page.fill("#formula", formula)
    tab.page.click("#build")


def number(tab, name):
    return tab.page.locator(f"#readings input[aria-label={name}]")


def test_a_half_adder_answers_a_click_and_survives_a_reload(tab):
    build(tab, HALF_ADDER)
    tab.page.click("#readings button[title=a]")
    tab.page.click("#signals button:text('b = 0')")
    tab.expect_text("#signals", "b = 1")
    tab.page.click("#settle")
    tab.expect(generation="8,192")
    tab.expect_text("#readings", "Outputssum0carry1")
    tab.catch_up()
    tab.reload()
    tab.show("logic")
    tab.expect_text("#readings", "Inputsa1b1Outputssum0carry1")
    expect(tab.page.locator("#formula")).to_have_value(HALF_ADDER)


def test_the_adder_on_the_shelf_takes_and_gives_numbers(tab):
    tab.from_library("4-bit-adder")
    number(tab, "a").fill("15")
    number(tab, "a").press("Enter")
    expect(tab.page.locator("#readings button[title=a3]")).to_have_text("1")
    tab.page.click("#settle")
    expect(number(tab, "sum")).to_have_value("22")
    number(tab, "b").fill("16")
    number(tab, "b").press("Enter")
    tab.expect_text("#toasts", "from 0 to 15")
    expect(number(tab, "b")).to_have_value("7")
    number(tab, "b").fill("seven")
    number(tab, "b").press("Enter")
    tab.expect_text("#toasts", "A number looks like")
    number(tab, "b").fill("0b11")
    number(tab, "b").press("Enter")
    expect(number(tab, "b")).to_have_value("3")


def test_registers_are_read_tick_by_tick(tab):
    build(tab, "next n0 = not n0; next n1 = n1 xor n0")
    for count in 1, 2, 3, 0:
        tab.page.click("#settle")
        expect(number(tab, "n")).to_have_value(str(count))
    tab.page.evaluate("[1, 2, 3].forEach(() => document.querySelector('#settle').click())")
    expect(number(tab, "n")).to_have_value("3")


@pytest.mark.slow
def test_a_mistake_is_shown_with_its_place_and_leaves_the_board(new_tab):
    before = new_tab.pattern()
    build(new_tab, "x = a and <b>")
    new_tab.expect_text("#formula-error", "line 1, column 11")
    expect(new_tab.page.locator("#formula-error mark")).to_have_text("<")
    new_tab.click("language")
    new_tab.page.click("#build")
    new_tab.expect_text("#formula-error", "строка 1, столбец 11: ожидается")
    assert new_tab.pattern() == before


def test_another_machine_takes_away_the_last_formula_and_mistake(tab):
    build(tab, "a and b")
    tab.expect_text("#readings", "out")
    build(tab, "a and")
    tab.expect_text("#formula-error", "column 6")
    tab.page.fill("#formula", "a and b")
    tab.from_library("binary-counter")
    expect(tab.page.locator("#formula-error")).to_be_hidden()
    expect(tab.page.locator("#formula")).to_have_value("")
    for generation in 120, 240:
        tab.page.click("#settle")
        tab.expect(generation=generation)


@pytest.mark.slow
def test_a_machine_is_passed_on_as_a_link_or_a_file(tab, open_tab):
    build(tab, "s = a xor b xor c")
    tab.page.click("#readings button[title=b]")
    tab.page.click("#settle")
    tab.expect_text("#readings", "Outputss1")
    tab.click("link")
    tab.expect_text("#toasts", "afresh")
    other = open_tab(tab.clipboard())
    other.expect_text("#readings", "Inputsa0b1c0Outputss?")
    tab.click("save")
    with tab.page.expect_download() as download:
        tab.page.click("#formats button:has-text('The machine')")
    assert download.value.suggested_filename == "s = a xor b xor c.json"
    other.page.set_input_files("#file", download.value.path())
    other.expect_text("#readings", "Inputsa0b1c0Outputss1")


@pytest.mark.slow
def test_a_shift_register_ticks_slowly_enough_to_read_even_after_a_reload(tab):
    build(tab, "next q0 = d; for i in 1..3: next q[i] = q[i-1]")
    tab.expect_text("#speed-text", "131,072")
    tab.catch_up()
    tab.reload()
    tab.expect_text("#speed-text", "131,072")
    tab.page.focus("#stage")
    tab.press("+")
    tab.expect_text("#speed-text", "Flat out")


@pytest.mark.parametrize("width", [375, pytest.param(1100, marks=pytest.mark.slow)])
def test_close_labels_and_russian_tabs_all_have_room(open_tab, width):
    tab = open_tab(viewport={"width": width, "height": 667}, locale="ru-RU")
    tab.show("logic")
    assert tab.page.locator("#tabs button").evaluate_all(
        "(all) => all.every((one) => one.scrollWidth <= one.clientWidth)"
    )
    assert len({one.bounding_box()["y"] for one in tab.page.locator("#tabs button").all()}) == 1
    build(tab, "s = a xor b xor c; co = a and b or c and (a xor b)")
    expect(tab.page.locator("#signals button")).to_have_count(5)
    tab.from_library("4-bit-adder")
    tab.expect_text("#signals", "b = 7")
