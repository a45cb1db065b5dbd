"""Drawing and playing on the plane."""

import re

import pytest
from playwright.sync_api import expect

import lifeplus as lp
from tests.support.games import GLIDER, cells_of, points_of
from tests.support.marks import first_are_quick

ALIVE = (20, 60, 70)


def test_a_newcomer_sees_something_alive(open_tab):
    tab = open_tab(reduced_motion="no-preference")
    tab.expect(title="Gosper glider gun")
    tab.page.wait_for_function("() => document.querySelector('#generation').textContent > 5")
    assert ALIVE in {colour for _, colour in tab.picture("#flat").getcolors(1 << 20)}


def test_nothing_plays_unasked_under_reduced_motion(tab):
    tab.from_library("pulsar")
    tab.expect_playing(False)
    tab.expect(generation=0)


@pytest.mark.parametrize("ratio", first_are_quick([1, 1.5, 3]))
def test_a_click_just_up_and_left_of_the_origin(tab, open_tab, ratio):
    if ratio != 1:
        tab = open_tab(device_scale_factor=ratio)
    for zoom in "", "]]", "[", "[[[":
        tab.open_text("b!")
        tab.page.keyboard.type(zoom)
        x, y = tab.corner_of(0, 0)
        tab.mouse.click(x - 1, y - 1)
        assert points_of(tab.pattern()) == {(-1, -1)}
    tab.open_text("b!")
    x, y = tab.corner_of(0, 0)
    tab.mouse.click(x - 1, y - 1)
    picture = tab.picture()
    assert (
        picture.getpixel(((x - 4) * ratio, (y - 4) * ratio)) == ALIVE != picture.getpixel(((x + 4) * ratio, y * ratio))
    )


def test_one_move_there_and_back_is_eleven_cells_and_one_undo(tab):
    tab.open_text("b!")
    tab.drag((0, 0), (10, 0), (0, 0))
    assert points_of(tab.pattern()) == {(x, 0) for x in range(11)}
    tab.press("Control+z")
    tab.expect(population=0)
    tab.press("Control+y")
    tab.expect(population=11)
    tab.drag((2, 0), (4, 0))
    tab.expect(population=8)


def test_zoom_keeps_the_cell_under_the_pointer_and_a_drag_pans(tab):
    place = tab.middle_of(5, 3)
    tab.mouse.move(*place)
    tab.mouse.wheel(0, -300)
    tab.expect(scale="22 px a cell")
    assert tab.middle_of(5, 3) == pytest.approx(place, abs=1.5)
    there = tab.middle_of(9, 6)
    tab.drag((5, 3), (9, 6), button="right")
    assert tab.middle_of(5, 3) == pytest.approx(there, abs=1.5)


def test_far_cells_can_be_seen_reached_and_drawn(tab):
    far = 10**17
    tab.open_text(f"o{far - 1}bo!")
    tab.expect_text("#scale", "cells across a pixel")
    assert len(tab.picture("#flat").crop((20, 200, 620, 400)).getcolors()) > 1
    tab.open_text("o!")
    tab.click("place")
    tab.answer(f"{far + 1}, -7")
    tab.drag((far + 1, -7))
    assert points_of(tab.pattern()) == {(0, 0), (far + 1, -7)}


def test_the_keys(tab):
    tab.open_by_dialog(GLIDER)
    for key, generation in ("Space", 1), ("Space", 2), ("b", 1), ("r", 0):
        tab.press(key)
        tab.expect(generation=generation)
    tab.press("g")
    tab.answer("8000")
    tab.expect(generation="8,000")
    assert tab.pattern() == lp.parse(GLIDER).shifted(2000, 2000)
    tab.press("f")
    tab.page.keyboard.type("++-")
    tab.expect_text("#speed-text", "60 a second")
    for key in "Shift+ArrowUp", *["Shift+ArrowLeft"] * 4, "x":
        tab.press(key)
    tab.expect(population=6)
    tab.press("?")
    tab.expect_text("#reading", "Step back")


def test_a_long_jump_shows_how_far_it_is(tab):
    tab.open_text("x = 0, y = 0, rule = B2/S:T300,300\n2o$3bo$bo!")
    tab.press("g")
    tab.answer("10^12")
    tab.expect_text("#jump", re.compile(r"Going to generation 1,000,000,000,000: at [1-9]"))
    tab.press("Enter")
    expect(tab.page.locator("#jump")).to_be_hidden()


def test_the_end_is_announced_and_pauses_unless_switched_off(tab):
    tab.open_text("3o$bo!")
    tab.press("Enter")
    tab.expect(ending="Period 2 since generation 9", generation=11)
    tab.expect_playing(False)
    tab.click("playOn")
    tab.expect_playing()
    tab.click("reset")
    tab.page.uncheck("#pause-at-end")
    tab.press("Enter")
    tab.page.wait_for_function("() => document.querySelector('#generation').textContent > 15")
    tab.expect_playing()


@pytest.mark.parametrize(
    ("name", "ending"), [("glider", "Moving by (1, 1)"), ("pulsar", "Period 3"), ("cube", "Period 2")]
)
def test_what_is_there_to_be_watched_keeps_going(tab, name, ending):
    tab.from_library(name)
    tab.press("Enter")
    tab.expect_text("#ending", ending)
    tab.expect_playing()


def test_drawing_in_colour_while_it_plays(tab):
    tab.open_text("x = 0, y = 0, rule = B/S012345678:colours=4\n!")
    tab.page.uncheck("#pause-at-end")
    tab.press("Enter")
    tab.press("3")
    tab.drag((0, 0), (0, 2))
    assert cells_of(tab.pattern()) == {(0, y): 3 for y in range(3)}
    tab.expect_playing()


def test_a_selection_is_moved_turned_copied_and_pasted(tab):
    glider = lp.parse(GLIDER)
    tab.open_text(GLIDER)
    tab.click("select")
    tab.drag((0, 0), (2, 2))
    tab.catch_up()
    tab.drag((1, 1), (3, 1), (6, 2))
    tab.click("rotate", "flipX")
    moved = glider.rotated().flipped().shifted(5, 1)
    assert tab.pattern() == moved
    tab.press("Control+c")
    tab.expect_text("#toasts", "Copied")
    assert lp.parse(tab.clipboard()) == moved.normalized()
    tab.mouse.move(*tab.middle_of(-5, -5))
    tab.press("Control+v")
    tab.expect(population=10)
    assert tab.pattern() == moved | moved.normalized().shifted(-6, -6)
    tab.click("invert")
    tab.expect(population=9)
    tab.click("fill")
    assert tab.pattern().cropped(((-3, -9), (20, 20))) == moved
    tab.press("Delete")
    assert tab.pattern() == moved


def test_rules_sizes_and_walls(tab):
    tab.show("rules")
    tab.page.click("#birth button:text-is('6')")
    tab.expect(world="HighLife B36/S23 · unbounded plane")
    tab.set("rule", "B39/S23")
    tab.expect_text("#toasts", "9 is impossible")
    tab.page.click("#birth button:text-is('7')")
    tab.catch_up()
    assert tab.page.locator("#toasts .error").count() == 0
    tab.set("size", "8x8")
    tab.page.click("text=Drop those cells")
    tab.page.select_option("#edge", "reflect")
    tab.page.select_option("#colours", "2")
    tab.page.click("#named-rules [data-name=Seeds] button")
    tab.expect(world="Seeds B2/S · 8×8, reflecting · 2 colours")
    tab.page.click("#named-rules [data-name=Morley] button + button")
    tab.expect(title="Morley puffer")
    tab.set("size", "40x40x40")
    tab.page.click("text=Use the rule of Life+")
    tab.expect_text("#world", "D3:B1/S- · 40×40×40")


def test_russian_follows_the_browser_and_finds_things(open_tab):
    tab = open_tab(locale="ru-RU", color_scheme="dark")
    tab.expect(title="Ружьё Госпера")
    expect(tab.page.locator("html")).to_have_attribute("data-theme", "dark")
    tab.page.fill("#search", "желудь")
    expect(tab.page.locator("#shelves strong")).to_have_text(["Жёлудь"])
    tab.page.fill("#search", "глайдер")
    expect(tab.page.locator("#shelves strong").first).to_have_text("Глайдер")
    tab.set("rule", "B39/S23")
    tab.expect_text("#toasts", "рождение при 9 невозможно")
    tab.set("rule", "день и ночь")
    tab.expect_text("#world", "B3678/S34678")
    tab.click("about")
    tab.expect_text("#reading", "фон Нейман")
    tab.press("Escape")
    tab.click("language", "theme")
    tab.reload()
    tab.expect(title="Gosper glider gun")
    expect(tab.page.locator("html")).to_have_attribute("data-theme", "light")


def test_a_phone_pinches_without_drawing_and_taps_to_draw(open_tab):
    tab = open_tab(viewport={"width": 360, "height": 680}, has_touch=True, is_mobile=True)
    tab.open_text("b!")
    tab.expect(scale="6 px a cell")
    touches = tab.page.context.new_cdp_session(tab.page)
    for kind, spread in ("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0):
        points = [{"x": 150 + side * spread, "y": 250, "id": 1 + side} for side in (-1, 1) if spread]
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tab.expect(scale="12 px a cell", population=0)
    tab.page.touchscreen.tap(*tab.middle_of(-2, -2))
    assert points_of(tab.pattern()) == {(-2, -2)}
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
