"""Volumes, and the active game."""

import numpy as np
import pytest
from playwright.sync_api import expect

import lifeplus as lp

NO_WEBGL = """
const original = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  return kind === "webgl2" ? null : original.call(this, kind, ...rest);
};"""


def dark_pixels(tab, selector):
    return int((np.array(tab.picture(selector)).max(axis=2) < 70).sum())


def test_cubes_are_drawn_and_cut_away(tab):
    tab.open_text("black: Ab2 Ac2")
    assert dark_pixels(tab, "#cubes") > 500
    tab.page.locator("#cut").fill("0.5")
    assert dark_pixels(tab, "#cubes") < 100


def test_the_view_closes_in_when_a_volume_is_enlarged(tab):
    tab.open_text("black: Bb2 Bc2 Bb3 Bc3 Cb2 Cc2 Cb3 Cc3")
    tab.set("size", "64x64x64")
    assert dark_pixels(tab, "#cubes") > 1000


def test_projections_show_the_nearest_chip(tab):
    tab.open_text("white: Ad4 black: Dd4")
    tab.click("showProjections")
    front, side, top = (dark_pixels(tab, f"[data-look={look}]") for look in ("front", "side", "top"))
    assert front < 100 < min(side, top)


@pytest.mark.parametrize("view", ["showCubes", "showSheets", "showDiagonal"])
def test_chips_are_placed_and_removed_between_steps(tab, view):
    tab.from_library("duo-singles")
    tab.click(view, "step")
    tab.expect(generation=1)
    tab.click_square("Aa2")
    tab.press("2")
    tab.click_square("Ca4")
    universe = lp.Universe(lp.load("duo-singles"))
    universe.step()
    assert tab.pattern() == universe.pattern ^ lp.parse("white: Aa2 black: Ca4")


def test_the_record_counts_and_marks_births(tab):
    tab.from_library("chain-4")
    tab.show("game")
    tab.click("showSheets", "step")
    tab.expect(generation=1)
    tab.click("step")
    tab.expect_text("#record li:first-child", "12 (16/8)")
    sheets, buttons = (tab.page.locator(part).bounding_box() for part in ("#sheets", "#zoom-bar"))
    assert sheets["x"] + sheets["width"] <= buttons["x"]

    def marked():
        return (np.array(tab.picture("#sheets")) == (163, 21, 127)).all(axis=2).any()

    assert not marked()
    tab.page.check("#marks")
    assert marked()


def test_the_menus_carry_their_numbers(tab):
    expect(tab.page.locator("[data-name=single] strong")).to_have_text("2. Single")
    tab.from_library("duo-random")
    tab.expect_text("#world", "seed")


def test_a_world_that_cannot_be_had_offers_a_way_on(tab):
    tab.open_text("x = 12, y = 1\n12o!")
    tab.set("size", "8x8")
    tab.page.get_by_role("button", name="Drop those cells").click()
    tab.expect(world="Life B3/S23 · 8×8, wrapping", population=8)
    tab.set("size", "8x8x8")
    tab.page.get_by_role("button", name="Use the rule of Life+").click()
    tab.expect_text("#world", "8×8×8")
    tab.set("rule", "B3/S23")
    tab.expect_text("#toasts", "is 2D")
    assert not tab.page.get_by_role("button", name="Use the rule of Life+").count()


@pytest.mark.slow
def test_the_active_game_in_a_volume_survives_a_reload_and_a_file(tab):
    game = lp.Game()
    tab.show("game")
    tab.click("gameInVolume")
    tab.expect(ending="White to move · move 1 of 40")
    tab.click_square("Aa1")
    game.place("Aa1")
    tab.expect(ending="Black to move · move 2 of 40")
    tab.catch_up()
    tab.reload()
    square = game.pattern.to_text("chess").split()[1]
    tab.click_square(square)
    game.remove(square)
    tab.expect(ending="White to move · move 3 of 40")
    assert tab.pattern() == game.pattern
    tab.click("back")
    tab.expect(ending="Black to move · move 2 of 40", generation=1)
    tab.click("save")
    with tab.page.expect_download() as download:
        tab.page.click("#formats button")
    tab.open_text("o!")
    tab.page.set_input_files("#file", download.value.path())
    tab.expect(ending="Black to move · move 2 of 40", generation=1)
    tab.show("game")
    tab.expect_text("#record", "+Aa1")


@pytest.mark.parametrize("begin", ["gameInVolume", "gameOnChessboard"])
def test_a_paste_leaves_the_active_game_alone(tab, begin):
    tab.show("game")
    tab.click(begin)
    tab.expect(ending="White to move · move 1 of 40")
    tab.paste("2o$2o!")
    tab.expect_text("#toasts", "only by moves")
    tab.expect(ending="White to move · move 1 of 40")


def test_the_active_game_on_the_chessboard_is_won(tab):
    tab.open_text("white: b2 c2 b3 c3 black: f6 f7 f5")
    tab.show("game")
    tab.click("gameHere")
    tab.catch_up()
    tab.drag((1, -2))
    tab.expect(ending="White wins")
    tab.expect_text("#record", "−f6")


@pytest.mark.slow
def test_without_webgl_the_sheets_still_work(open_tab):
    tab = open_tab(script=NO_WEBGL)
    tab.from_library("single")
    tab.click_square("Dd4")
    tab.expect(population=2)
    tab.click("showCubes")
    expect(tab.page.locator("#cubes p")).to_be_visible()
