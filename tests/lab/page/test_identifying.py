"""The identifying panel, labels, and logic from gliders."""

from playwright.sync_api import expect

import lifeplus as lp


def test_an_eater_is_named_and_its_collision_plays(tab):
    tab.from_library("eater-1")
    tab.press("q")
    tab.expect_text("#identity", "fishhook eater")
    tab.page.click("#identity .card button")
    tab.expect_text("#ending", "Still since")
    assert tab.pattern() == lp.load("eater-1")


def test_the_answer_leads_with_what_the_pattern_is_for(tab):
    tab.from_library("snark")
    tab.press("q")
    tab.expect_text("#identity p:first-child", "A reflector, by 90°, with a repeat time of 43.")


def test_a_synthesis_is_wound_back_and_described(tab):
    tab.paste("bo6bo$2bo4bo$3o4b3o!")
    tab.expect(population=10)
    start = tab.pattern()
    for _ in range(3):
        tab.click("back")
    tab.catch_up()
    assert tab.pattern() == start.rewound(3) != start
    tab.press("q")
    tab.expect_text("#identity p:first-child", "from 2 gliders. Salvos: 1 heading (-1, 1), 1 heading (1, 1);")


def test_a_searchs_sample_is_pasted_and_its_rare_object_is_found(tab):
    tab.paste("soup:8a5cfcd4:1913@B38/S238\n")
    tab.expect(title="Soup 1913")
    tab.press("q")
    tab.page.click("#identity button:text('trans-mirrored bun')")
    tab.expect(generation="2,460")
    tab.catch_up()
    selected = tab.module("net/connection", "(await m.send('copy')).answer.text")
    assert lp.identify(lp.parse(selected)).apgcode == "xs14_69e0eic"
    tab.set("rule", "B/S")
    expect(tab.page.locator("#identity strong")).to_have_count(0)
    tab.press("q")
    tab.expect_text("#identity", "It dies out at generation 2,461")


def test_a_long_analysis_leaves_the_lab_usable_and_can_be_cancelled(tab):
    engines = lp.load("gosper-glider-gun") | lp.load("blinker-puffer").shifted(-100, -100)
    tab.paste(engines.to_text())
    tab.expect(population=engines.population)
    tab.press("q")
    tab.press("Space")
    tab.expect(generation=1)
    tab.page.click("#cancel-analysis")
    tab.expect_text("#identity", "Stopped")


def test_the_lab_stops_when_a_game_has_settled_and_labels_its_objects(tab):
    tab.from_library("r-pentomino")
    tab.page.keyboard.type("+++++")
    tab.press("Enter")
    tab.expect_text("#ending", "Settled since generation 1,103")
    tab.expect_playing(False)
    unlabelled = tab.picture("#flat")
    tab.press("l")
    assert any(tab.picture("#flat") != unlabelled for _ in range(50))
    assert "xs4_33" in tab.module("net/connection", "JSON.stringify((await m.send('objects')).answer)")


def test_a_gates_output_follows_its_toggled_input(tab):
    tab.from_library("not-gate")
    tab.page.keyboard.type("++")
    tab.press("Enter")
    tab.expect_text("#signals", "out = 1")
    tab.page.click("#signals button:text('a = 0')")
    tab.expect_text("#signals", "a = 1out = 0")
    tab.expect_playing()


def test_pictures_are_exported(tab):
    tab.from_library("pulsar")
    for title, start in ("Picture (", b"\x89PNG"), ("Animation", b"GIF89a"), ("Population plot", b"\x89PNG"):
        tab.click("save")
        with tab.page.expect_download() as download:
            tab.page.click(f"#formats button:has-text('{title}')")
        assert download.value.path().read_bytes().startswith(start)
