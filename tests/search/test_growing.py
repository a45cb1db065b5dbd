"""Guns and puffers in a census."""

import sqlite3
from collections import Counter
from contextlib import closing
from hashlib import md5
from pathlib import Path

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.analysis.growth import soups
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.objects import Recurrence
from lifeplus.search import growing_soups
from tests.search.test_search import GOING, spec, tally_of

BLOCK_LAYING = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"
GLIDER_PRODUCING = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"
GLIDER_PRODUCER = (
    "bo$bo$bo$5bo$b3o2bo$o4bo$o3bo$b3o$15b2o$13b2o2bo$obo10b2o3bo$obo10b2o$obo$obo17bo$b2o14bo3$22bo2bo$26bo$22bo10b2"
    "o$26bo6b2o$22b4o$21bo$22b2o$23bo3$41b2o$41b2o3$13b2o$13b2o5$36b2o$36b3o9b2o$37bo10bobo$49bo$33bo$27bo5bo$26bobo1"
    "1b3o$26bo2bo9bob2o$16b2o9b2o10b2o$15bo2bo$15b2ob2o$18bobo$20b2o$17bo3bo$17bo2bo44b2o$18b3o44b2o3$54bo$53bobo$40b"
    "o12b2o$39bobo$39b2o!"
)
MORLEY = "B368/S245"


def census_of(pattern):
    return growing_soups.growing_census(lp.Universe(pattern).pattern, GOING)


def yl_codes(objects):
    return {code: count for code, count in objects.items() if code.startswith("yl")}


@pytest.fixture(scope="module")
def gun():
    """It fires to the south-east, from the box (0, 0) to (35, 8)."""
    return lp.Pattern.from_cells(lp.load("gosper-glider-gun").normalized().cells())


@pytest.fixture(scope="module")
def gun_code(gun):
    universe = lp.Universe(gun, engine="sparse")
    gains = np.diff([step.population for step in universe.trace(30)])
    return "yl30_1_5_" + md5(b"%d#%d" % (sum(gains**2), sum(gains**3))).hexdigest()


def at(text, x, y):
    return lp.Pattern.from_cells(lp.parse(text).normalized().cells()).shifted(x, y)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("3obo$o$3b2o$b2obo$obobo!", {BLOCK_LAYING: 1}),
        ("8ob5o3b3o6b7ob5o!", {BLOCK_LAYING: 2}),
        (GLIDER_PRODUCER, {GLIDER_PRODUCING: 1}),
    ],
    ids=["5x5", "one line", "glider-producing"],
)
def test_switch_engines_have_catagolues_codes(text, codes):
    assert yl_codes(census_of(lp.parse(text))) == codes


def test_a_guns_own_blocks_and_gliders_are_not_ash_but_others_are(gun, gun_code):
    beacon, block, glider = at("2o$2o$2b2o$2b2o!", 5, -12), at("2o$2o!", 45, 0), at("3o$o$bo!", -20, -20)
    queen_bee = at("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", 300, 0)
    slow = at("xp46_330279cx1aad3y833zx4e93x855bc", -400, 50)
    ash = beacon, block, glider, queen_bee, slow
    found = census_of(lp.Pattern.from_cells(np.concatenate([one.cells() for one in (gun, *ash)])))
    assert found == Counter([gun_code, *(one.apgcode() for one in ash)])


def test_a_block_that_the_stream_will_destroy_is_not_counted(gun, gun_code):
    target = next(
        block
        for block in (at("2o$2o!", 1014 + k, 1000) for k in range(-4, 4))
        if (gun | block).advanced(4500).population == gun.advanced(4500).population - 5
    )
    found = census_of(gun | target)
    assert yl_codes(found) == {gun_code: 1}
    assert "xs4_33" not in found


def test_the_count_is_the_same_whenever_the_board_is_looked_at(monkeypatch):
    soup = lp.parse("3obo$o$3b2o$b2obo$obobo!")
    early = census_of(soup)
    monkeypatch.setattr(growing_soups, "_FIRST_TRY", 32768)
    assert census_of(soup) == early
    assert early["xq4_153"] == 2  # the engine makes none, so these are the soup's


def test_a_gun_whose_ships_are_out_of_step_has_one_code_in_every_phase(monkeypatch):
    monkeypatch.setattr(soups, "motions_of", lambda *_: [Recurrence(7, (0, 0, 0))])
    monkeypatch.setattr(soups, "MEDIUM_PERIOD", 6)  # these patches only save time
    gun, codes = lp.load("plate-gun"), set()
    for age in 70, 72, 74:
        board = soups._SplitSoup(gun, gun.advanced(age))
        codes.add(board._emitter_at(board._active.listed()).code)
    assert codes == {"yl21_1_144_0444b525edc3030eb84400ffc853acfc"}


def test_a_soup_of_life_with_a_switch_engine():
    tally = tally_of(spec(), 117_932)
    assert (tally.endings.totals, tally.longest) == ({"growing": 1}, [])
    assert yl_codes(tally.objects.totals) == {BLOCK_LAYING: 1}
    assert tally.objects.samples[BLOCK_LAYING] == tally.objects.samples["xp2_7"] == [117_932]


def test_a_puffer_of_a_few_cells_is_not_mistaken_for_a_shorter_period():
    tally = tally_of(spec("B36i7c/S2-n3-y5i", "growth", symmetry="D2_+1"), 8)
    assert tally.objects.totals == {"yl8_1_3_9b676ee3dba46d9782e5629491332de0": 1, "xp2_7": 4, "xs4_33": 4}


def test_a_soup_whose_growth_comes_to_an_end_is_played_in_full(gun, monkeypatch):
    """A ship comes from afar and wrecks the gun, after the player has first given up."""
    start = gun | at("o2bo$4bo$o3bo$b4o!", -3300, 2)
    monkeypatch.setattr(SoupSpec, "soups", lambda _, numbers: start.to_array()[np.newaxis][: len(numbers)])
    tally, (outcome,) = tally_of(spec(), 0), lp.outcomes([start])
    assert outcome.since > 6400
    assert (tally.endings.totals, tally.longest) == ({"settled": 1}, [(0, outcome.since)])
    assert tally.objects.totals == outcome.objects


def test_a_replicator_stays_unsettled():
    tally = tally_of(spec("HighLife"), 460)
    assert (tally.endings.totals, tally.objects.totals) == ({"unsettled": 1}, {})


def test_work_and_cancelling_end_it(gun, monkeypatch):
    assert growing_soups.growing_census(lp.Universe(gun).pattern, np.ones(1, np.uint8)) is None
    monkeypatch.setattr(growing_soups, "_WORK", 0.01)
    assert census_of(gun) is None


def as_version(version, path):
    """The database as that release could have left it, were there no other objects in the soups that grow."""
    with closing(sqlite3.connect(path)) as connection:
        if version == 1:
            connection.executescript("DROP TABLE rule; ALTER TABLE search DROP COLUMN emitters_from")
        connection.executescript(f"""
            PRAGMA user_version = {version};
            DELETE FROM counts WHERE name LIKE 'yl%'; DELETE FROM samples WHERE name LIKE 'yl%';
            UPDATE counts SET name = 'unsettled' WHERE name = 'growing';
            UPDATE samples SET name = 'unsettled' WHERE name = 'growing';
        """)


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_census_with_few_unsettled_soups_is_recounted(version, command):
    search = "search", "-r", MORLEY, "--seed", "lifeplus", "--workers", 1, "--json", "--db", "a.db", "--soups", 180
    fresh = command(*search, "--html", "a.html").json
    assert (fresh["endings"]["growing"], sum(yl_codes(fresh["objects"]).values())) == (2, 2)
    assert "yl170_1_8_" in Path("a.html").read_text()
    as_version(version, "a.db")
    opened = command(*search)
    assert opened.json == fresh
    assert command(*search).json == fresh


def test_an_old_census_with_many_says_where_the_counting_changes(command, caplog):
    search = "search", "-r", MORLEY, "--seed", "lifeplus", "--workers", 1, "--db", "a.db", "--soups"
    command(*search, 160)
    as_version(1, "a.db")
    with closing(sqlite3.connect("a.db")) as connection, connection:
        connection.execute("UPDATE counts SET count = 9 WHERE name = 'unsettled'")
    for _ in range(2):
        caplog.clear()
        run = command(*search, 180, "--json", "--html", "a.html")
        assert (run.json["emitters_from"], run.json["endings"]["unsettled"], run.json["endings"]["growing"]) == (
            160,
            9,
            1,
        )
        assert "only from soup 160 on" in caplog.text
        assert "only from soup 160 on" in Path("a.html").read_text()
    assert "from soup 160 on" in command(*search, 180).out
