"""Views that stay steady and usable at any size of board or screen."""

import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def saved_picture(tab):
    tab.catch_up()
    tab.click("save")
    with tab.page.expect_download() as download:
        tab.page.click("#formats button:has-text('Picture')")
    return Image.open(download.value.path()).convert("RGB")


def difference(a, b):
    return max(ImageStat.Stat(ImageChops.difference(a.resize((60, 40)), b.resize((60, 40)))).mean)


def test_a_saved_picture_is_what_the_screen_shows(tab):
    tab.from_library("duo-chains")
    pictures = [saved_picture(tab)]
    for change in lambda: tab.module("views/cubes", "m.turnCubes(150, 50)"), lambda: tab.click("showDiagonal"):
        change()
        pictures.append(saved_picture(tab))
        assert difference(pictures[-1], tab.picture("#volume")) < difference(pictures[-2], tab.picture("#volume"))


@pytest.mark.slow
def test_every_press_of_zoom_changes_the_sheets_and_out_undoes_in(tab):
    tab.from_library("fractal-twins")
    tab.click("showSheets")
    pictures = [tab.picture("#sheets").tobytes()]
    for action in ["zoomIn"] * 6 + ["zoomOut"] * 2:
        tab.click(action)
        tab.mouse.move(0, 0)
        pictures.append(tab.picture("#sheets").tobytes())
    assert (len(set(pictures[:7])), pictures[7:]) == (7, [pictures[5], pictures[4]])


@pytest.mark.slow
def test_the_view_of_a_gliding_ship_never_jumps_back_or_changes_size(tab):
    tab.from_library("bays-4555-glider")
    tab.page.focus("#stage")
    corners, sizes = [], set()
    for generation in range(1, 21):
        tab.press("Space")
        tab.expect(generation=generation)
        tab.catch_up()
        low, high = tab.module("views/cube-walls", "m.walls()")
        origin = tab.module("state", "m.lab.frame.picture.corner.map(Number)")
        corners.append([at + first for at, first in zip(low, origin, strict=True)])
        sizes.add(tuple(b - a for a, b in zip(low, high, strict=True)))
    assert (len(sizes), corners[0] != corners[-1]) == (1, True)
    assert all(list(along) in (sorted(along), sorted(along)[::-1]) for along in zip(*corners, strict=True))


@pytest.mark.parametrize("locale", ["ru-RU", pytest.param("en-GB", marks=pytest.mark.slow)])
def test_a_phone_with_the_panel_open_previews_a_move_and_then_makes_it(open_tab, locale):
    tab = open_tab(locale=locale, **PHONE)
    tab.show("game")
    tab.page.check("#previewing")
    tab.click("gameInVolume")
    tab.catch_up()
    tab.show("game")
    assert tab.place_of_square("Bc3")[0] - tab.place_of_square("Bb3")[0] >= 21
    tab.click_square("Bb3")
    tab.expect_text("#preview", "9")
    tab.expect(generation=0)
    tab.click_square("Bb3")
    tab.expect(generation=1, population=16)
    expect(tab.page.locator("#preview")).to_be_hidden()


@pytest.mark.slow
def test_an_error_with_an_offer_is_whole_on_a_phone(open_tab):
    tab = open_tab(locale="ru-RU", **PHONE)
    tab.set("size", "16x16")
    message, stage = (tab.page.locator(selector).bounding_box() for selector in ("#toasts span", "#stage"))
    assert (message["width"] > 280, message["y"] > stage["y"]) == (True, True)
