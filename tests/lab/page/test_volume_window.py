"""Seeing and drawing in a large volume, through a window."""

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
