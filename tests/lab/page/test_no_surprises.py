"""A click or a key does once what the screen suggests, and no drawing is lost."""

import json

import pytest
from playwright.sync_api import expect

import lifeplus as lp
from bench.labs import Lab
from tests.lab.page.tabs import SWITCHABLE_NETWORK
from tests.support.games import GLIDER, points_of


def test_an_edit_made_while_the_server_is_away_meets_the_generation_on_screen(open_tab):
    tab = open_tab(script=SWITCHABLE_NETWORK)
    tab.from_library("r-pentomino")
    tab.press("Enter")
    tab.page.wait_for_function("() => Number(document.querySelector('#generation').title) > 20")
    tab.cut_off()
    generation = int(tab.page.get_attribute("#generation", "title"))
    tab.module("net/connection", "void m.send('draw', {cells: [[900, 0], [901, 0], [900, 1], [901, 1]], state: 1})")
    tab.cut_off(False)
    (edit,) = json.loads(tab.module("net/connection", "(await m.send('document')).answer.text"))["edits"]
    assert lp.parse(edit) == lp.load("r-pentomino").advanced(generation) | lp.parse("2o$2o!").shifted(900, 0)


@pytest.mark.slow
def test_a_refused_file_or_an_undone_opening_leaves_the_drawing_yours(drawn):
    drawn.open_by_dialog("Dear reader")
    drawn.from_library("acorn")
    drawn.press("Control+z")
    drawn.expect(population=4)
    drawn.catch_up()
    drawn.paste(GLIDER)
    drawn.expect(population=9)
    drawn.show("mine")
    expect(drawn.page.locator("#saves li")).to_contain_text(["population 9"])
    expect(drawn.page.locator("#saves li")).to_have_count(1)


def test_a_pattern_of_another_rule_is_added_only_when_asked_again(tab):
    tab.click("erase")
    tab.set("rule", "HighLife:T64,64")
    tab.paste(GLIDER)
    tab.expect(population=5)
    tab.show("library")
    tab.page.click("#shelves [data-name=block] button + button")
    tab.page.click("#toasts button:text-is('Add it anyway')")
    tab.expect(population=9)
    assert str(tab.pattern().world) == "B36/S23:T64,64"


def test_a_box_marked_with_the_keyboard_is_what_delete_erases(tab):
    tab.draw_line()
    tab.module("views/camera", "m.camera.centreOn({min: ['0', '0'], max: ['0', '0']})")
    for key in "s", "Shift+ArrowRight", "x", "Shift+ArrowRight", "Delete":
        tab.press(key)
    assert points_of(tab.pattern()) == {(2, 0), (3, 0)}


@pytest.mark.slow
def test_a_double_click_is_one_move_and_the_world_of_a_game_cannot_change(new_tab):
    new_tab.show("game")
    new_tab.click("gameOnChessboard")
    new_tab.catch_up()
    new_tab.page.clock.set_fixed_time(0)
    new_tab.module("views/stroke", "void [1, 2].map(() => m.clickCell([0n, 0n], 0))")
    new_tab.catch_up()
    new_tab.expect(generation=1)
    new_tab.show("rules")
    new_tab.page.select_option("#edge", "absorb")
    new_tab.expect_text("#toasts", "leave the game")
    new_tab.expect(title="The active game", generation=1)


def test_the_view_stays_put_under_a_stroke(tab):
    tab.from_library("glider")
    tab.click("erase")
    tab.catch_up()
    start, end = tab.middle_of(-2, 0), tab.middle_of(2, 0)
    tab.mouse.move(*start)
    tab.mouse.down()
    for share in 0.25, 0.5, 0.75, 1:
        tab.catch_up()
        tab.mouse.move(start[0] + share * (end[0] - start[0]), end[1])
    tab.mouse.up()
    assert points_of(tab.pattern()) == {(x, 0) for x in range(-2, 3)}


def test_a_letter_is_a_command_even_after_choosing_from_a_list(tab):
    tab.from_library("single")
    tab.click("step")
    tab.expect(generation=1)
    tab.show("rules")
    tab.page.focus("#edge")
    tab.page.select_option("#edge", "absorb")
    tab.catch_up()
    tab.press("r")
    tab.expect(generation=0, population=1)
    assert tab.pattern().space.edge == "absorb"


def test_counts_clicked_faster_than_the_server_answers_all_count(tab):
    tab.show("rules")
    tab.page.evaluate("[6, 7, 8].forEach((n) => document.querySelectorAll('#birth button')[n].click())")
    assert str(tab.pattern().rule) == "B3678/S23"


def test_a_shown_coordinate_is_read_back_and_a_soup_lands_there(tab):
    for place in "1,000, 2,000", "1000,2000", "1\N{NO-BREAK SPACE}000; 2\N{NO-BREAK SPACE}000":
        assert tab.module("numbers", f"m.coordinatesIn('{place}', 2).map(Number)") == [1000, 2000]
    tab.click("erase", "place")
    tab.answer("x 1,000  y 2,000")
    tab.click("fill")
    assert tab.pattern().bounds == ((936, 1936), (1063, 2063))


def test_one_grouped_number_is_no_coordinate_and_a_shown_generation_is_read_back(tab):
    tab.from_library("block")
    tab.click("place")
    tab.answer("1,000")
    tab.expect_text("#toasts", "two whole numbers")
    for typed, generation in ("12\N{NO-BREAK SPACE}000", 12_000), ("1.152×10¹⁸", 1152 * 10**15):
        tab.press("g")
        tab.answer(typed)
        expect(tab.page.locator("#generation")).to_have_attribute("title", str(generation))


def test_drawing_from_too_far_says_to_zoom_in(tab):
    tab.module("views/camera", "void (m.camera.zoom = -1)")
    tab.mouse.click(300, 300)
    tab.expect_text("#toasts", "Zoom in")


def test_an_answer_goes_with_the_edit_that_it_was_about(tab):
    tab.from_library("blinker")
    tab.click("step")
    tab.expect(generation=1)
    tab.drag((3, 3), (3, 3))
    tab.expect(population=4)
    tab.press("q")
    tab.expect_text("#identity", "transient")
    tab.press("r")
    expect(tab.page.locator("#identity")).to_have_text("")


@pytest.mark.slow
def test_the_record_is_whole_after_a_jump_an_edit_and_a_reload(tab):
    tab.from_library("chain-4")
    tab.press("g")
    tab.answer("20")
    tab.expect(generation=20)
    tab.module("net/connection", "void (await m.send('invert', {state: 1}))")
    tab.click("step")
    tab.expect(generation=21)
    tab.page.wait_for_function("() => /Gen=21|gen=21/.test(sessionStorage.lifeplus)")
    tab.reload()
    tab.show("game")
    expect(tab.page.locator("#record li > span")).to_have_text([str(n) for n in range(21, -1, -1)])


def test_the_counter_reads_as_a_number(tab):
    tab.from_library("binary-counter")
    tab.press("g")
    tab.answer("600")
    tab.expect_text("#signals", "total = 5")


@pytest.mark.slow
def test_without_a_clipboard_the_text_to_copy_keeps_its_lines(open_tab):
    tab = open_tab(script="Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    tab.from_library("glider")
    tab.press("Control+c")
    expect(tab.page.locator("#copied")).to_have_value(f"x = 3, y = 3, rule = B3/S23\n{GLIDER}\n")


@pytest.mark.slow
def test_a_token_of_any_letters_works_from_a_link_on_another_site(open_tab, browser):
    with Lab("--token", "пароль") as lab, browser.new_context() as context:
        page = context.new_page()
        page.route(
            "http://elsewhere.test/",
            lambda route: route.fulfill(content_type="text/html", body=f"<a href='{lab.url}'>lab</a>"),
        )
        page.goto("http://elsewhere.test/")
        page.click("a")
        page.wait_for_selector("body[data-ready]")
        expect(page.locator("#title")).to_have_text("Gosper glider gun")


def test_the_computer_answers_a_move_and_stepping_back_takes_back_both(tab):
    tab.show("game")
    tab.page.select_option("#level", "1")
    tab.click("gameInVolume")
    for moves in 2, 4:
        tab.module("net/connection", "void m.send('game_move', {cell: [0, 0, 0]})")
        tab.expect(generation=moves)
    tab.expect_text("#ending", "move 5 of 40")
    tab.click("back")
    tab.expect(generation=2)
    tab.click("hint")
    tab.expect_text("#preview", "would leave")


@pytest.mark.slow
def test_the_computer_outlasts_a_reload_and_undo_takes_back_a_whole_turn(tab):
    tab.show("game")
    tab.page.select_option("#level", "1")
    tab.click("gameInVolume")
    tab.catch_up()
    tab.reload()
    for square, moves in ("Aa1", 2), ("Dd4", 4):
        tab.click_square(square)
        tab.expect(generation=moves)
    tab.click("undo")
    tab.expect(generation=2)


@pytest.mark.slow
def test_a_rule_file_takes_over_a_drawing_whose_states_can_be_chosen_and_are_kept(tab):
    tab.draw_line()
    tab.open_by_dialog(
        "@RULE Age\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n3001\n@NAMES\n3 old\n"
    )
    tab.page.click("#inks button")
    tab.page.click("#states button:has-text('3 old')")
    tab.drag((0, 2))
    tab.expect(population=5)
    tab.catch_up()
    tab.reload()
    pattern = tab.pattern()
    assert (str(pattern.rule), pattern.populations, pattern.advanced(1).populations) == ("Age", {1: 4, 3: 1}, {1: 5})


def test_a_pattern_opens_with_its_table_and_the_tab_remembers_the_rule(tab):
    table = b"n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"
    files = {"a.rle": b"x = 1, y = 1, rule = Blink\nA!", "Blink.table": table}
    tab.page.set_input_files(
        "#file", [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files]
    )
    tab.expect(population=1)
    tab.from_library("glider")
    assert tab.module("net/connection", "(await m.send('world', {rule: 'Blink'})).status.world.states") == 3


def test_a_complaint_goes_once_the_game_moves_on(tab):
    tab.press("g")
    tab.answer("soon")
    tab.expect_text("#toasts", "soon")
    tab.click("step")
    tab.catch_up()
    assert tab.page.locator("#toasts .error").count() == 0
