"""Why a cell changes: the explanation of a cell, and the marks on the coming changes."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.lab.page.screens import SCREENS, layout_faults, resize

WORDS = "#explanation p"
MARK = (0xA3, 0x15, 0x7F)


def marked_cells(tab):
    """The cells round a blinker at the origin that hold the colour of marks."""
    tab.catch_up()
    pixels, half = np.array(tab.picture(), int), int(0.46 * (tab.corner_of(1, 0)[0] - tab.corner_of(0, 0)[0]))
    is_mark, (left, top) = abs(pixels - MARK).sum(axis=2) < 90, tab.middle_of(0, 0)
    size = tab.middle_of(1, 0)[0] - left
    corners = {
        (x, y): (int(left + x * size) - half, int(top + y * size) - half) for x in range(-1, 4) for y in (-1, 0, 1)
    }
    return {cell for cell, (x, y) in corners.items() if is_mark[y : y + 2 * half, x : x + 2 * half].any()}


def test_the_pointer_and_the_cursor_are_answered_and_the_changes_marked(tab):
    tab.send("open_text", text="#CXRLE Pos=0,0\nx = 3, y = 1\n3o!")
    tab.press("y")
    tab.press("]")
    tab.press("u")
    tab.expect_text(WORDS, "Point at a cell")
    assert marked_cells(tab) == {(0, 0), (2, 0), (1, -1), (1, 1)}
    tab.press("u")
    tab.mouse.click(*tab.middle_of(0, 0))
    tab.expect_text(WORDS, "(0, 0) This cell is alive, and has 1 live neighbour.")
    assert marked_cells(tab) == {(0, 0), (1, 0)}
    tab.press("Space")
    tab.expect_text(WORDS, "(0, 0) This cell is dead, and has 3 live neighbours.")
    tab.expect(population=3)
    tab.press("Shift+ArrowUp")
    tab.expect_text(WORDS, "(1, 0) This cell is alive, and has 2")
    tab.module("state", "m.adjust({pauseAtEnd: false})")
    tab.send("play")
    tab.expect_text(WORDS, "Pause the game")
    tab.press("Escape")
    expect(tab.page.locator("#explanation")).to_be_hidden()


@pytest.mark.slow
def test_a_tap_explains_a_reflection_in_russian_and_nothing_is_covered(open_tab):
    tab = open_tab(locale="ru-RU", has_touch=True, viewport={"width": 390, "height": 844})
    tab.module("state", "m.adjust({volumeView: 'sheets'})")
    tab.send("open_text", text="#R D3:B1/S-:colours=2:R4,4,4\nwhite: Ba2 black: Bc2")
    tab.click("explain")
    tab.page.touchscreen.tap(*tab.place_of_square("Bb2"))
    tab.expect_text(WORDS, "Но стенка отражает сюда 1 мнимое рождение, и клетка всё же рождается. Родители: белые Ba2.")
    tab.expect(population=2)
    for screen in SCREENS:
        resize(tab.page, screen)
        assert not layout_faults(tab.page), screen
        stage, bar = (tab.page.locator(part).bounding_box() for part in ("#stage", "#explanation"))
        assert stage["x"] + stage["width"] <= bar["x"] + 1 or stage["y"] + stage["height"] <= bar["y"] + 1
        assert tab.page.locator(WORDS).evaluate("(words) => words.scrollHeight <= words.clientHeight + 1"), screen
