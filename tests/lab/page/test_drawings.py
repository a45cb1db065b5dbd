"""An action changes only the open drawing, and a drawing is the same however it leaves the lab and comes back."""

from random import Random

import pytest
from playwright.sync_api import expect

from tests.lab.commanding import AGE_PATTERN, AGE_RULE
from tests.lab.page.test_my_patterns import expect_only, named
from tests.support.games import GLIDER

SETTLED = "() => !JSON.parse(sessionStorage.lifeplus).journal.length"
STORED = """(await m.write([]), Object.fromEntries((await m.allSaves()).map((one) =>
  [one.key, [one.fingerprint, one.name, one.view.speed, one.journal, JSON.parse(one.document).opponent]])))"""


def stored(tab):
    """Return the key of the open drawing, and what Mine holds under each key."""
    tab.catch_up()
    tab.page.wait_for_function(SETTLED)
    return tab.module("net/autosave", "m.save.key"), tab.module("net/database", STORED)


def open_files(tab, **texts):
    files = [
        {"name": f"Age.{suffix}", "mimeType": "text/plain", "buffer": text.encode()} for suffix, text in texts.items()
    ]
    tab.page.set_input_files("#file", files)


def in_panel(tab, panel, selector):
    tab.show(panel)
    tab.catch_up()
    if (found := tab.page.locator(selector)).count():
        found.last.click()


def paste_into_open(tab):
    tab.click("open")
    tab.paste(GLIDER)
    tab.page.click("#open-text")


def press(tab, key):
    tab.page.focus("#stage")
    tab.press(key)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "steps"), [(1, 24), (2, 120), (3, 120)])
def test_random_actions_change_only_the_open_drawing(drawn, seed, steps):
    """An edit may change the open drawing, and Undo the one to which it returns. Nothing else changes any."""
    tab, random = drawn, Random(seed)

    def mark():
        cell = [random.randint(-2, 1), random.randint(-2, 1)]
        command, fields = ("game_move", {"cell": cell}), ("draw", {"cells": [cell, [5, 5], [5, 6], [6, 5]], "state": 1})
        name, fields = command if tab.module("state", "m.lab.status.game") else fields
        tab.send(name, **fields)

    edits = [mark, mark, lambda: press(tab, "+"), lambda: tab.set("rule", "HighLife"), lambda: press(tab, "Control+z")]
    others = [
        lambda: tab.from_library(random.choice(["pulsar", "glider", "and-gate"])),
        lambda: open_files(tab, rle=AGE_PATTERN, rule=AGE_RULE),
        lambda: open_files(tab, rle="Dear reader", rule=AGE_RULE),
        lambda: paste_into_open(tab),
        lambda: in_panel(tab, "mine", "#saves strong"),
        lambda: in_panel(tab, "game", "[data-action=gameOnChessboard]"),
        lambda: in_panel(tab, "logic", "#build"),
        *(lambda key=key: press(tab, key) for key in ("Space", "r", "Delete")),
    ]
    key, saves = stored(tab)
    for step in range(steps):
        random.choice(edits if step % 2 else others)()
        (earlier_key, earlier), (key, saves) = (key, saves), stored(tab)
        changed = {one for one in earlier if saves.get(one) != earlier[one]}
        assert changed <= ({key} if step % 2 else set()), (step, earlier_key, key)
    assert len(saves) > 2


def shown(tab):
    tab.catch_up()
    texts = [tab.page.text_content(f"#{name}") for name in ("title", "world", "speed-text", "generation")]
    return [*texts, tab.page.input_value("#level"), tab.module("net/connection", "(await m.send('copy')).answer.text")]


def downloaded(tab, format):
    tab.click("save")
    with tab.page.expect_download() as download:
        tab.page.locator("#formats button").filter(has_text=format).first.click()
    return download.value


def begin_game(tab):
    tab.show("game")
    tab.page.select_option("#level", "1")
    tab.click("gameOnChessboard")
    tab.send("game_move", cell=[0, 0])
    tab.expect(generation=2)


def build_machine(tab):
    tab.show("logic")
    tab.page.click("#build")
    expect(tab.page.locator("#settle")).to_be_visible()


@pytest.mark.slow
def test_every_way_out_and_back_in_gives_the_same_drawing_and_no_second_entry(new_tab):
    tab = new_tab
    for count, begin in enumerate([build_machine, begin_game], 1):
        begin(tab)
        stored(tab)
        named(tab, f"Mine {count}")
        press(tab, "-")
        before, file = shown(tab), downloaded(tab, ".json")
        assert file.suggested_filename == f"Mine {count}.json"
        tab.click("link")
        tab.expect_text("#toasts", "clipboard")
        for way_in in (
            lambda: tab.paste(tab.clipboard()),
            lambda file=file: tab.page.set_input_files("#file", file.path()),
            lambda count=count: in_panel(tab, "mine", f"#saves strong:text-is('Mine {count}')"),
            lambda: tab.click("undo"),
        ):
            tab.from_library("pulsar")
            way_in()
            tab.expect(title=before[0])
            assert shown(tab) == before
        assert len(stored(tab)[1]) == count
    tab.reload()
    assert shown(tab) == before


@pytest.mark.slow
def test_deleting_takes_one_drawing_for_good_and_undo_brings_back_all(drawn):
    for name in "A", "B", "C":
        if name != "A":
            drawn.draw_line()
        stored(drawn)
        named(drawn, name)
    expect_only(drawn, A=4, B=4, C=4)
    drawn.page.get_by_label("Delete", exact=True).first.dblclick(delay=100)
    expect_only(drawn, A=4, B=4)
    drawn.page.get_by_label("Delete", exact=True).first.click()
    expect_only(drawn, A=4)
    drawn.page.click("#toasts button:text-is('Undo')")
    expect_only(drawn, A=4, B=4, C=4)
    drawn.page.get_by_label("Delete", exact=True).first.click()
    press(drawn, "Space")
    drawn.expect(generation=1)
    drawn.reload()
    drawn.expect(generation=1)
    expect_only(drawn, A=4, B=4)


def test_reset_past_an_edit_keeps_the_name_and_the_one_entry(drawn):
    named(drawn, "A")
    press(drawn, "Space")
    drawn.expect(generation=1)
    drawn.send("draw", cells=[[9, 9]], state=1)
    drawn.click("reset")
    stored(drawn)
    drawn.expect(generation=0, title="A")
    expect_only(drawn, A=7)


@pytest.mark.slow
def test_typed_text_and_rule_files_outlast_other_actions_and_a_reload(tab):
    tab.show("logic")
    tab.page.fill("#formula", "x = my draft")
    open_files(tab, rle=AGE_PATTERN, rule=AGE_RULE)
    tab.expect(population=2)
    tab.from_library("4-bit-adder")
    stored(tab)
    tab.reload()
    tab.show("logic")
    tab.expect_text("#machine-formula", "a")
    expect(tab.page.locator("#formula")).to_have_value("x = my draft")
    tab.open_text(AGE_PATTERN)
    tab.expect(population=2)
    tab.open_text(GLIDER)
    tab.show("rules")
    tab.page.fill("#rule", "B36/S23")
    tab.set("size", "20x20")
    assert str(tab.pattern().world) == "B36/S23:T20,20"
