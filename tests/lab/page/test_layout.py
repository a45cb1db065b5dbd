"""On each screen, in both languages: no text is cut off, no square is covered, and nothing scrolls sideways."""

import pytest
from playwright.sync_api import expect

from tests.lab.page.screens import DESKTOP, SCREENS, SIDEWAYS, UPRIGHT, layout_faults, resize

LONG_FILE = f"#N {'A-very-long-name' * 20}\n" + "#C A long comment.\n" * 60 + "x = 3, y = 1, rule = MAP{}:T64,64\n3o!"
LIFE_AS_MAP = "ARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"


def game_in_a_volume(tab):
    tab.send("begin_game", where="volume")


def preview_on_the_chessboard(tab):
    tab.send("begin_game", where="chessboard")
    tab.module("views/move-preview", "m.previewMove([0, 0])")


def four_colours_in_a_window(tab):
    tab.send("library", name="fractal-tetrahedron", play=False)
    tab.send("go_to", generation="47")
    tab.expect(generation=47)
    tab.page.select_option("#window-side", "5")


def far_generation_with_a_selection(tab):
    tab.send("library", name="quadlife-crossroads", play=False)
    tab.send("go_to", generation="10^14")
    tab.page.wait_for_selector("#generation[title='100000000000000']")
    tab.send("select_all")


def selection_in_a_volume(tab):
    tab.send("library", name="single", play=False)
    tab.send("select_all")


def long_names_and_an_error(tab):
    tab.send("open_text", text=LONG_FILE.format(LIFE_AS_MAP.replace("ARYX", "ARYW")))
    tab.send("world", size="4x4x4")


def ending_on_a_small_board(tab):
    tab.send("library", name="duo-chains", play=False)
    tab.module("state", "m.adjust({speed: 60})")
    tab.send("play")
    expect(tab.page.locator("#ending")).to_be_visible()
    tab.send("pause")


def machine(tab):
    tab.send("library", name="4-bit-adder", play=False)
    tab.page.wait_for_selector("#readings li", state="attached")


def results_of_a_search(tab):
    tab.module("panels/tabs", "m.showTab('find')")
    tab.page.click("#find-examples li:has-text('натюрморт'), #find-examples li:has-text('still life')")
    tab.page.wait_for_selector("#find-results li")


SCENES = {
    game_in_a_volume: ["game"],
    preview_on_the_chessboard: [],
    four_colours_in_a_window: ["rules"],
    long_names_and_an_error: ["pattern"],
}
MORE_SCENES = {
    far_generation_with_a_selection: ["mine"],
    selection_in_a_volume: [],
    ending_on_a_small_board: ["game"],
    machine: ["logic", "library"],
    results_of_a_search: ["find"],
}
SLOW = pytest.mark.slow


@pytest.mark.parametrize(
    ("locale", "scenes", "views"),
    [
        ("ru-RU", SCENES, ["sheets"]),
        pytest.param("ru-RU", SCENES | MORE_SCENES, ["cubes", "projections"], marks=SLOW),
        pytest.param("en-GB", SCENES | MORE_SCENES, ["cubes", "diagonal"], marks=SLOW),
    ],
)
def test_the_lab_is_whole(open_tab, locale, scenes, views):
    tab, faults = open_tab(locale=locale), {}
    for scene, panels in scenes.items():
        tab.module("state", f"m.adjust({{volumeView: '{views[0]}'}})")
        scene(tab)
        for view in views if tab.page.is_visible("#volume") else views[:1]:
            tab.module("state", f"m.adjust({{volumeView: '{view}'}})")
            for screen in SCREENS:
                resize(tab.page, screen)
                for panel in [*panels, None]:
                    tab.module("panels/tabs", f"m.showTab('{panel or 'library'}')")
                    if not panel:
                        tab.module("panels/tabs", "m.togglePanel()")
                    faults[scene.__name__, view, screen, panel] = layout_faults(tab.page)
    assert not {place: found for place, found in faults.items() if found}


@SLOW
def test_the_dialogs_are_whole(open_tab):
    tab = open_tab(locale="ru-RU")
    tab.send("world", rule="LifeInvestigator")
    for button in (
        "[data-action=open]",
        "[data-action=save]",
        "[data-action=about]",
        "[data-action=keys]",
        "#inks button",
    ):
        resize(tab.page, DESKTOP)
        tab.page.click(button)
        tab.page.wait_for_selector("dialog[open]")
        for screen in SCREENS:
            resize(tab.page, screen)
            assert not layout_faults(tab.page), (button, screen)
        tab.press("Escape")


@pytest.mark.slow
def test_a_game_and_an_answer_can_be_reached_on_a_phone(open_tab):
    tab = open_tab(locale="ru-RU", viewport={"width": 844, "height": 390})
    tab.show("game")
    tab.click("gameInVolume")
    for screen in SIDEWAYS, UPRIGHT:
        resize(tab.page, screen)
        first, second = tab.place_of_square("Da1"), tab.place_of_square("Db1")
        assert second[0] - first[0] >= 28
    tab.click_square("Db1")
    tab.expect(generation=1)
    assert tab.place_of_square("Da1") == first

    tab.send("open_text", text=LONG_FILE.format(LIFE_AS_MAP))
    tab.press("q")
    expect(tab.page.locator("#identity strong").first).to_be_in_viewport(ratio=1)
