"""Seeing and drawing in a large volume, through a window."""

import meshio
import pytest
from playwright.sync_api import expect

import lifeplus as lp


def picture(tab):
    """Its level, its side, and how many of its blocks are occupied."""
    tab.catch_up()
    parts = "[own.level, own.size[0], own.values.filter(Boolean).length]"
    return tab.module("state", f"((own) => {parts})(m.lab.frame.picture)")


def click_middle_sheet(tab):
    box = tab.page.locator("#sheets canvas").bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.slow
def test_drawing_far_out_in_a_vast_volume(tab):
    tab.from_library("single")
    tab.set("size", "1000000x1000000x1000000")
    tab.click("showSheets")
    tab.page.fill("#window-centre", "400000, -123456, 499999")
    tab.page.press("#window-centre", "Enter")
    expect(tab.page.locator("#window-centre")).to_have_value("400000, -123456, 499984")
    tab.page.click("#window-moves button:text('x+')")
    assert picture(tab) == [0, 32, 0]
    tab.page.focus("#sheets canvas")
    tab.press("Shift+ArrowRight")
    tab.press("x")
    tab.expect(population=2)
    x, y, z = tab.pattern().cells()[-1].tolist()
    assert (x, y, z >= 499_968) == (400_000, -123_441, True)
    tab.reload()
    assert picture(tab) == [0, 32, 1]
    tab.press("f")
    assert picture(tab)[0] == 13


@pytest.mark.slow
def test_zooming_into_a_fractal_at_a_far_generation_comes_to_its_cells(open_tab):
    tab = open_tab(viewport={"width": 900, "height": 360})  # cubes are slow to draw without a graphics card
    tab.from_library("fractal-twins")
    tab.set("size", "unbounded")
    tab.page.click("#go-to")
    tab.answer("10^6")
    tab.expect(generation="1,000,000", population="296,320")
    assert picture(tab)[0] == 14
    for _ in range(34):
        tab.press("]")
        level, _, occupied = picture(tab)
        assert occupied
    assert level == 0
    assert tab.module("views/cube-walls", "m.walls()") == [[0, 0, 0], [32, 32, 32]]
    assert (
        max(tab.module("views/cube-walls", "m.occupiedIn((await import('/js/state.js')).lab.frame.picture)")[1]) == 32
    )
    tab.reload()
    assert tab.pattern() == lp.load("fractal-twins").advanced(10**6, size="unbounded")


def test_a_click_on_a_block_goes_closer(tab):
    tab.from_library("single")
    tab.set("size", "500x500x500")
    tab.click("showSheets")
    assert picture(tab)[0] == 2
    click_middle_sheet(tab)
    assert picture(tab)[:2] == [0, 32]


def test_choosing_a_side_comes_to_the_nearest_cells(tab):
    tab.from_library("single")
    tab.click("showSheets")
    tab.set("size", "1000001x1000001x1000001")
    tab.page.select_option("#window-side", "5")
    expect(tab.page.locator("#window-centre")).to_have_value(", ".join(map(str, tab.pattern().cells()[0])))
    assert picture(tab) == [0, 32, 1]


def test_a_paste_and_a_fill_go_to_the_window(tab):
    tab.from_library("single")
    tab.click("showSheets")
    tab.set("size", "1000x1000x1000")
    tab.page.fill("#window-centre", "300, -200, 100")
    tab.page.press("#window-centre", "Enter")
    tab.page.focus("#sheets canvas")
    tab.press("Shift+ArrowRight")
    tab.press("x")
    tab.expect(population=2)
    pair = lp.load("single").advanced(1).to_text("rle3")
    for population in 8, 14:
        tab.paste(pair)
        tab.expect(population=population)
    assert picture(tab) == [0, 32, 13]
    tab.click("deselect")
    tab.click("fill")
    assert picture(tab)[2] == tab.pattern().population - 1 > 500


def test_a_volume_is_saved_as_a_model(tab, tmp_path):
    tab.from_library("single")
    tab.click("save")
    with tab.page.expect_download() as download:
        tab.page.click("#formats button:has-text('.stl')")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    points = meshio.read(path).points
    assert (points.max(axis=0) - points.min(axis=0)).tolist() == pytest.approx([1.2] * 3)
