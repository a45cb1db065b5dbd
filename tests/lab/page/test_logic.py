"""Typing a formula, and working its machine."""

from playwright.sync_api import expect


def build(tab, formula):
    tab.show("logic")
    tab.page.fill("#formula", formula)
    tab.page.click("#build")


def number(tab, name):
    return tab.page.locator(f"#readings input[aria-label={name}]")


def test_a_half_adder_answers_a_click_and_survives_a_reload(tab):
    build(tab, "sum = a xor b; carry = a and b")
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
    expect(tab.page.locator("#formula")).to_have_value("sum = a xor b; carry = a and b")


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


def test_registers_are_read_tick_by_tick(tab):
    build(tab, "next n0 = not n0; next n1 = n1 xor n0")
    for count in 1, 2, 3, 0:
        tab.page.click("#settle")
        expect(number(tab, "n")).to_have_value(str(count))


def test_a_mistake_is_shown_with_its_place_and_leaves_the_board(tab):
    before = tab.pattern()
    build(tab, "x = a and <b>")
    tab.expect_text("#formula-error", "line 1, column 11")
    tab.click("language")
    tab.page.click("#build")
    tab.expect_text("#formula-error", "строка 1, столбец 11: ожидается")
    assert tab.pattern() == before
