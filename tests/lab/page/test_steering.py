"""The view obeys the user."""

import pytest
from playwright.sync_api import expect

import lifeplus as lp


def zoom(tab):
    tab.catch_up()
    return tab.module("views/camera", "m.camera.zoom")


def go_to(tab, generation):
    tab.page.click("#go-to")
    tab.answer(str(generation))
    tab.expect(generation=f"{generation:,}")


def window_centre(tab):
    return [int(at) for at in tab.module("views/volume-window", "m.windowCentre()")]


def lone_cell_in_a_volume(tab, side, cell):
    tab.module("state", "m.adjust({volumeView: 'sheets'})")
    tab.send("erase")
    tab.send("world", rule="Orthogonal", size=f"{side}x{side}x{side}")
    tab.send("draw", cells=[cell], state=1)
    tab.catch_up()


def live_place_on_the_sheets(tab):
    """Return the middle of the live squares on the screen, or None if the sheets show none."""
    tab.catch_up()
    return tab.page.locator("#sheets canvas").evaluate(
        """(canvas) => {
          const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const pixels = new Uint32Array(data.buffer), alive = 0xff463c14, box = canvas.getBoundingClientRect();
          const [a, b] = [pixels.indexOf(alive), pixels.lastIndexOf(alive)];
          return a < 0 ? null : [box.left + (a % width + b % width) / 2, box.top + Math.floor((a + b) / 2 / width)];
        }"""
    )


def test_follow_never_undoes_a_zoom(tab):
    tab.from_library("lightweight-spaceship")
    following = []
    for _ in range(3):
        before = zoom(tab)
        tab.click("zoomIn", "step")
        assert zoom(tab) == pytest.approx(before + 1)
        following.append(tab.module("state", "m.settings.follow"))
    assert (following[0], following[-1]) == (True, False)


def test_reset_brings_the_cells_back_into_view(tab):
    tab.from_library("glider")
    near = zoom(tab)
    go_to(tab, 10**6)
    tab.click("follow", "zoomOut", "reset")
    tab.expect(generation=0)
    assert zoom(tab) == near
    assert max(map(abs, tab.module("views/flat-input", "m.middleOfView().map(Number)"))) <= 2


def test_nothing_is_drawn_outside_a_torus(tab):
    tab.open_text("x = 1, y = 1, rule = B3/S23:T8,8\no!")
    tab.click("erase")
    tab.drag((4, 0))
    tab.drag((2, 1), (4, 1))
    assert tab.pattern().cells().tolist() == [[2, 1], [3, 1]]


def test_going_to_a_coordinate_comes_close_and_stays_on_the_board(tab):
    tab.set("size", "10^6 x 1,000")
    tab.expect_text("#world", "1000000×1000")
    tab.module("views/camera", "m.camera.zoomBy(-14)")
    for place in "10^5, -400", "0, 500":
        tab.click("place")
        tab.answer(place)
    tab.expect_text("#toasts", "from (-500000, -500) to (499999, 499)")
    assert (tab.module("views/flat-input", "m.middleOfView()"), zoom(tab)) == (["100000", "-400"], 3)


def test_every_field_reads_numbers_alike(tab):
    spellings = {"1000000": 10**6, "1,000,000": 10**6, "1 000 000": 10**6, "10^6": 10**6, "1e6": 10**6, "−2**3": -8}
    for text, number in spellings.items():
        assert tab.module("numbers", f"m.coordinatesIn('{text}, 0, {text}', 3).map(Number)") == [number, 0, number]
    for text in "1,000,000", "1, 2", "1, 2, z", "9^9999, 0, 0":
        assert tab.module("numbers", f"m.coordinatesIn('{text}', 3)") is None


def test_six_turns_or_two_flips_bring_hexagons_back(tab):
    tab.open_text("x = 4, y = 3, rule = B2/S34H\n4o$o$bo!")
    start = tab.pattern().cells().tolist()
    for keys in "......", "m.m.":
        tab.press("Control+a")
        for key in keys:
            tab.press(key)
        assert tab.pattern().cells().tolist() == start


def test_a_slow_drag_moves_the_window_as_far_as_a_fast_one(tab):
    lone_cell_in_a_volume(tab, 1000, (0, 0, 0))
    tab.page.select_option("#window-side", "5")
    tab.catch_up()
    tab.module("views/beyond-view", "{ for (let k = 0; k < 256; k++) m.beyondView.slide([1 / 256, -1 / 512, 0]) }")
    assert window_centre(tab) == [32, -16, 0]


@pytest.mark.parametrize("cell", [(40, -7, -2), (40, -7, 1), (-248, 249, 0)])
def test_a_click_on_a_live_block_shows_the_sheet_of_its_cell(tab, cell):
    lone_cell_in_a_volume(tab, 500, cell)
    tab.mouse.click(*live_place_on_the_sheets(tab))
    tab.catch_up()
    tab.mouse.move(*live_place_on_the_sheets(tab))
    tab.expect(pointer="x {} y {} z {}".format(*cell))


def test_the_window_uncovers_the_cell_that_it_finds_and_comes_back_on_a_reset(tab):
    lone_cell_in_a_volume(tab, 500, (100, 100, 249))
    tab.page.evaluate("document.querySelector('#cut').value = 1")
    tab.page.select_option("#window-side", "5")
    assert live_place_on_the_sheets(tab)
    tab.click("step")
    tab.page.fill("#window-centre", "-10^2, 0, 0")
    tab.page.press("#window-centre", "Enter")
    assert not live_place_on_the_sheets(tab)
    assert float(tab.page.input_value("#cut")) <= 0.5
    tab.click("reset")
    assert live_place_on_the_sheets(tab)


@pytest.mark.slow
def test_a_far_jump_of_a_fractal_offers_unbounded_space_and_escape_stops_it(tab):
    tab.module("state", "m.adjust({volumeView: 'sheets'})")
    tab.from_library("fractal-twins")
    for answer in lambda: tab.press("Escape"), lambda: tab.page.click("#toasts button"):
        tab.page.click("#go-to")
        tab.answer("2^17")
        tab.expect_text("#toasts", "Walls turn a fractal to noise")
        answer()
        tab.expect_playing(False)
    tab.expect(generation="131,072")
    assert tab.pattern() == lp.load("fractal-twins").advanced(2**17, size="unbounded")


def test_escape_dismisses_a_preview(tab):
    tab.show("game")
    tab.click("gameOnChessboard", "hint")
    expect(tab.page.locator("#preview")).to_be_visible()
    tab.press("Escape")
    expect(tab.page.locator("#preview")).to_be_hidden()


def test_a_slow_opening_is_announced_until_it_is_done(tab):
    tab.module("messages", "void m.whileOpening(new Promise((done) => { window.finishOpening = done }))")
    expect(tab.page.locator("#opening")).to_be_visible()
    tab.page.evaluate("finishOpening()")
    expect(tab.page.locator("#opening")).to_be_hidden()
