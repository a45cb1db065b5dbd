"""Shapes, picking and the selection in a volume, by pointer and keyboard. `test_editing.py` checks the edits."""

from itertools import pairwise

import lifeplus as lp
from tests.support.games import GLIDER, pattern_of, points_of

RING = {(x, y) for x in range(4) for y in range(3)} - {(1, 1), (2, 1)}
TRIPOD = {(-2, -2, -2), (-1, -2, -2), (-2, -1, -2)}


def press(tab, keys):
    for key in keys.split():
        tab.press(key)
        tab.catch_up()


def drag_between(tab, start, end):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end, steps=2)
    tab.mouse.up()
    tab.catch_up()


def selection(tab):
    tab.catch_up()
    box = tab.module("state", "m.lab.status.selection")
    return box and tuple(tuple(map(int, box[end])) for end in ("min", "max"))


def open_volume(tab, cells, world, view):
    tab.send("open_text", text=lp.Universe(pattern_of(dict.fromkeys(cells, 1), 3), world).pattern.to_text())
    tab.click(view, "select")
    tab.catch_up()


def test_a_shape_is_shown_while_it_is_stretched_and_drawn_as_one_step(tab):
    tab.click("erase", "shape", "shape")
    tab.mouse.move(*tab.middle_of(3, 2))
    tab.mouse.down()
    tab.mouse.move(*tab.middle_of(-5, -5))
    tab.mouse.move(*tab.middle_of(0, 0))
    shown = tab.module("views/stroke", "m.pendingCells().map(({cell}) => cell.map(Number))")
    assert (set(map(tuple, shown)), tab.pattern().population) == (RING, 0)
    tab.mouse.up()
    assert points_of(tab.pattern()) == RING

    press(tab, "v")
    tab.drag((3, 2), (9, 8))
    assert points_of(tab.pattern()) == RING | {(3 + k, 2 + k) for k in range(7)}
    press(tab, "Control+z x x Shift+ArrowUp Escape")
    assert (points_of(tab.pattern()), tab.module("views/stroke", "m.pendingCells().length")) == (RING, 0)
    press(tab, "Delete x Shift+ArrowUp Shift+ArrowUp x")
    assert tab.pattern().normalized() == lp.parse("o$o$o!")


def test_a_line_of_hexagons_has_no_gap(tab):
    tab.send("open_text", text="x = 0, y = 0, rule = B2/S34H\n!")
    tab.click("shape")
    tab.drag((-3, 2), (4, -2))
    cells = sorted(points_of(tab.pattern()), key=lambda cell: cell[0] - cell[1])
    assert (cells[0], cells[-1]) == ((-3, 2), (4, -2))
    assert {(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(cells)} == {(1, 0), (0, -1)}


def test_a_click_picks_up_an_object_for_the_other_tools(tab):
    glider, block = lp.parse(GLIDER).shifted(0, 0), lp.parse("2o$2o!").shifted(8, 0)
    tab.send("open_text", text=(glider | block).to_text())
    tab.click("select")
    tab.drag((1, 2))
    tab.catch_up()
    press(tab, "Control+Space Control+Space")
    assert tab.pattern() == glider.advanced(2) | block
    press(tab, "Shift+S")
    assert selection(tab) == glider.advanced(2).bounds
    tab.drag((1, 2), (8, 0))
    tab.click("more", "xorMode")
    assert tab.pattern() == glider.advanced(2).shifted(7, -2) ^ block
    tab.click("more", "orMode")
    tab.catch_up()
    tab.drag((8, 0), (1, 2))
    tab.catch_up()
    press(tab, "Shift+Delete")
    assert tab.pattern() == glider.advanced(2)


def test_a_box_is_selected_and_moved_from_sheet_to_sheet(tab):
    open_volume(tab, TRIPOD | {(1, 1, 1)}, "4555:P4,4,4", "showSheets")
    drag_between(tab, tab.place_of_square("Aa4"), tab.place_of_square("Bb3"))
    assert selection(tab) == ((-2, -2, -2), (-1, -1, -1))
    drag_between(tab, tab.place_of_square("Aa4"), tab.place_of_square("Bb4"))
    press(tab, "ArrowDown z")
    assert points_of(tab.pattern()) == {(x + 1, y + 1, z + 2) for x, y, z in TRIPOD} | {(1, 1, 1)}
    press(tab, "PageUp j Delete")
    assert points_of(tab.pattern()) == {(1, 1, 1)}
    press(tab, "Control+a Control+c Control+v")
    tab.expect(population=2)


def test_two_projections_make_a_box_and_its_copy_is_dragged_among_the_cubes(tab):
    open_volume(tab, TRIPOD | {(3, 3, 3)}, "4555:P30,30,30", "showProjections")
    for look in "front", "side":
        box = tab.page.locator(f"[data-look={look}] canvas").bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + 8
        drag_between(tab, (middle[0] - 60, middle[1] - 60), middle)
    assert all(low < -2 and -2 < high < 3 for low, high in zip(*selection(tab), strict=True))
    press(tab, "Shift+S Control+x Control+v")
    tab.expect(population=4)
    before = selection(tab)
    tab.click("showCubes")
    tab.catch_up()
    box = tab.page.locator("#cubes canvas").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    drag_between(tab, (x, y), (x, y - 80))
    way = [after - at for after, at in zip(selection(tab)[0], before[0], strict=True)]
    assert (way[0], way[1] < -3, way[2], tab.pattern().population) == (0, True, 0, 4)
