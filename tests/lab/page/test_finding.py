"""What exists can be found: rules, machines, patterns by their other names, and the names of states."""

import json

from playwright.sync_api import expect

import lifeplus as lp
from lifeplus import catalogue
from lifeplus.lab.server import library
from lifeplus.sources import pattern_of
from lifeplus.world.rules import parse_rule
from lifeplus.world.rules.families import FAMILIES


def test_every_family_has_a_card_whose_demonstration_plays_its_rule():
    contents = library.contents()
    cards = {card["name"]: card for card in contents["rules"]}
    assert sorted(name for family in contents["families"] for name in family["cards"]) == sorted(cards)
    for card in cards.values():
        assert str(pattern_of(catalogue.find(card["demonstration"])).rule) == card["rule"]
    spellings = [card["rule"] for card in cards.values() if not card["isFile"] and "History" not in card["rule"]]
    assert all(any(parse(spelling.partition(":colours")[0]) for spelling in spellings) for parse in FAMILIES)


def test_the_demonstrations_do_what_their_words_say():
    shape, island = lp.load("parity-copies"), lp.load("melting-island")
    steps = (0, 0), (8, 0), (-8, 0), (0, 8), (0, -8)
    copies = {(x + right, y + down) for x, y in shape.cells().tolist() for right, down in steps}
    assert set(map(tuple, shape.advanced(8).cells().tolist())) == copies
    assert (island - island.advanced(1)).cells().tolist() == [[island.bounds.max[0], island.bounds.min[1]]]


def test_a_card_sets_its_rule_or_plays_its_demonstration(tab):
    tab.show("rules")
    wires, sand = (tab.page.locator(f"#named-rules [data-name={name}] button") for name in ("WireWorld", "Sandpile"))
    wires.first.click()
    expect(wires.first).to_have_attribute("aria-pressed", "true")
    tab.expect(population=36)
    wires.last.click()
    tab.expect(title="WireWorld clock")
    sand.first.click()
    tab.expect(title="Sandpile")


def test_the_box_suggests_names_in_either_language(tab):
    tab.show("rules")
    box, options = tab.page.locator("#rule"), tab.page.get_by_role("listbox").get_by_role("option")
    for typed, title in {"bosc": "Bosco's rule", "муравей": "Langton's ant", "langtons": "Langton's ant"}.items():
        box.fill(typed)
        expect(options.first).to_contain_text(title)
    box.fill("maze")
    for key in "ArrowDown", "ArrowDown", "Enter":
        box.press(key)
    expect(box).to_have_value("B3/S1234")
    box.fill("high")
    options.first.click()
    expect(box).to_have_value("B36/S23")
    box.fill("B3/S2")  # it begins other rules, and is taken as typed
    box.press("Enter")
    tab.expect_text("#world", "B3/S2 ·")
    expect(options).to_have_count(0)


def test_a_short_name_finds_a_pattern_and_the_logic_tab_has_the_machines(tab):
    tab.page.fill("#search", "LWSS")
    expect(tab.page.locator("#shelves strong")).to_have_text(["Lightweight spaceship"])
    tab.show("logic")
    tab.page.click("#machines button:has-text('AND gate')")
    tab.expect_text("#readings", "Inputs")


def test_every_built_in_state_has_a_name_of_its_own_in_both_languages(tab):
    for name in "WireWorld", "Langtons-Ant", "Nobili32", "LifeHistory", "LifeSuper", "LifeInvestigator":
        rule = parse_rule(name)
        russian = tab.module("words/state-names", f"{json.dumps(rule.state_names)}.map(m.stateInRussian)")
        assert len(set(russian)) == rule.states
        assert not set(russian) & set(rule.state_names)
