"""Saying what a pattern is."""

import csv
import threading
from dataclasses import replace

import pytest
from hypothesis import given, settings

import lifeplus as lp
from lifeplus import catalogue, objects
from lifeplus.analysis.growth.replicators import replication_period
from lifeplus.base.budget import Limits
from lifeplus.base.errors import notes_collected
from lifeplus.identification import classified
from lifeplus.objects import ash_of, split
from tests.identification.reports import report_on
from tests.support import DATA
from tests.support.games import GLIDER, cells_of, points_of, randoms
from tests.support.marks import slow
from tests.support.oracle import Game

NINE_CLASSES = "still-life", "methuselah", "oscillator", "spaceship", "gun", "puffer", "eater", "reflector", "breeder"
SLOW_TO_IDENTIFY = """
    ak-94 bunnies glider-producing-switch-engine lidka morley-puffer new-gun plate-gun puffer-train rileys-breeder
    simkin-glider-gun
"""
R_PENTOMINO_ASH = {"xs4_33": 8, "xq4_153": 6, "xp2_7": 4, "xs6_696": 4, "xs5_253": 1, "xs6_356": 1, "xs7_2596": 1}


def census(text, **world):
    universe = lp.Universe(lp.parse(text), **world)
    parts = split(universe.world, universe.pattern.storage)
    return objects.census(parts.objects), parts.rest.population


@pytest.mark.parametrize(
    "entry",
    [slow(entry) if entry.name in SLOW_TO_IDENTIFY.split() else entry for entry in catalogue.entries() if entry.kind],
    ids=lambda entry: entry.name,
)
def test_the_catalogue_says_what_simulation_finds(entry):
    report = report_on(entry.name)
    stated = {name: value for name in ("kind", "period", "speed", "lifespan") if (value := getattr(entry, name))}
    assert {name: getattr(report, name) for name in stated} == stated
    assert report.proved == (entry.kind not in ("gun", "puffer", "breeder", "replicator", "chaotic"))
    assert not entry.role or entry.role in {role.kind for role in report.roles}


def test_the_catalogue_has_two_of_each_class():
    groups = [entry.group for entry in catalogue.entries()]
    assert all(groups.count(name) >= 2 for name in NINE_CLASSES)


def test_filling_the_plane_by_birth_on_one_is_no_breeding():
    report = lp.identify(lp.parse("o!"), "B1/S012345678")
    assert (report.kind, "birth on one neighbour" in str(report)) == ("chaotic", True)


def test_ships_that_touch_by_dying_cells_count_apart():
    assert census("xq1_55akz55k_66coz66o", rule="345/2/4") == ({"xq1_1124_66co_2248": 1, "xq1_114_66o_228": 1}, 0)


@pytest.mark.parametrize("engine", ["sparse", "dense", "tiles", "hashlife", "auto"])
def test_the_r_pentomino_stops_by_itself(engine):
    universe = lp.Universe(lp.load("r-pentomino"), engine=engine)
    assert (universe.run(), universe.generation, universe.population) == (lp.Outcome("settled", 1103), 1103, 116)
    more = 1200 if engine == "sparse" else 10_000  # either is past the distance at which a cycle would be jumped
    universe.step(more)
    assert (universe.generation, universe.population) == (1103 + more, 116)


def test_a_trace_ends_where_the_game_settles():
    assert [step.generation for step in lp.Universe(lp.load("b-heptomino")).trace()] == [*range(149)]


@pytest.mark.parametrize(("lane", "outcome"), [(0, "extinct"), (12, "settled")])
def test_a_ship_on_its_way_to_something_has_not_escaped(lane, outcome):
    far = lp.parse(GLIDER) | lp.parse("2o$2o!").shifted(3000 + lane, 3001)
    expected = Game().ending(cells_of(lp.parse(GLIDER) | lp.parse("2o$2o!").shifted(8 + lane, 9)), 300)
    ending = lp.Universe(far).run()
    assert ending.kind == (expected[0] if expected else "settled")
    assert ending.since == (expected[1] + 4 * 2992 if expected else 0)
    assert (ending.kind == "settled") == (outcome == "settled")


@settings(max_examples=12)
@given(randoms)
def test_settled_ash_goes_on_as_its_objects_say(random):
    universe = lp.Universe(
        lp.Pattern.random((10, 10), seed=random.getrandbits(30))
        | lp.parse(GLIDER).shifted(400, 900)
        | lp.parse("2o$2o!").shifted(-400, 900)
    )
    assert universe.run().kind == "settled"
    universe.step(100)  # the last ship to leave may still be close to something
    ash = ash_of(universe.world, universe.pattern.storage)
    universe.step(6000)
    assert points_of(universe.pattern) == {tuple(p) for one in ash.objects for p in one.at(6000).points.tolist()}


def test_a_report_has_the_census_and_a_sentence():
    report = report_on("r-pentomino")
    assert (report.objects, report.outcome) == (R_PENTOMINO_ASH, lp.Outcome("settled", 1103))
    assert str(report).startswith("A methuselah that settles after 1,103 generations into 8 blocks, 6 gliders")
    assert report_on("backrake").products == {"xq4_153": 1}
    assert lp.identify(lp.parse("3o$bo!")).kind == "transient"


@pytest.mark.parametrize(
    ("text", "world", "expected"),
    [
        ("2ob2o$2ob2o!", {}, ({"xs4_33": 2}, 0)),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {}, ({"xp2_7": 4}, 0)),
        ("2o$2o2$4o$o2bo!", {}, ({"xs10_32qr": 1}, 0)),
        ("2o20b2o$2o19b2o$22bo!", {}, ({"xs4_33": 1}, 5)),
        ("x = 9, y = 9\no7bo$o7bo3$3b3o!", {"size": "9x9"}, ({"xp2_7": 1, "xs4_33": 1}, 0)),
        ("2o99999999999999b2o$2o99999999999999b2o!", {}, ({"xs4_33": 2}, 0)),
    ],
)
def test_splitting(text, world, expected):
    assert census(text, **world) == expected


def test_the_commonest_apgcodes_are_their_own_canonical_form():
    with (DATA / "census-lifeplus-20000.csv").open() as rows:
        for code in (row["apgcode"] for row in csv.DictReader(rows)):
            assert lp.identify(lp.parse(code).rotated()).apgcode == code


def test_a_volumes_code_is_the_same_in_every_orientation():
    glider = lp.load("bays-4555-glider")
    (code,) = {
        lp.identify(glider.rotated(1, a).rotated(k, b).flipped()).apgcode for a, b in ("xy", "zx") for k in (1, 2)
    }
    assert lp.identify(lp.parse(code), "4555").speed == "c/4 diagonal"


@pytest.mark.parametrize("name", ["pond", "blinker", "block", "glider"])
def test_ordinary_objects_have_no_role(name):
    assert report_on(name).roles == ()


def test_a_roles_collision_plays_out_as_stated():
    eater = lp.load("eater-1")
    (role,) = lp.identify(eater).roles
    assert (role.recovery, role.collision.population) == (4, 12)
    assert Game().after(cells_of(role.collision), 100) == cells_of(eater)
    (role,) = report_on("snark").roles
    ship = lp.Pattern.from_cells(Game().after(cells_of(role.collision), 200)) - role.collision
    (x, y), (dx, dy) = lp.identify(ship).shift, role.direction
    assert (role.angle, x * dx + y * dy) == (90, 0)


def test_another_ship_can_be_fired():
    roles = lp.identify(lp.load("eater-1"), ship=lp.load("lightweight-spaceship")).roles
    assert {(role.kind, sum(map(abs, role.direction)), min(map(abs, role.direction))) for role in roles} == {
        ("eater", 2, 0)
    }
    with pytest.raises(lp.LifeError, match="no spaceship"):
        lp.identify(lp.load("eater-1"), ship=lp.load("block"))


def test_a_gun_that_is_about_to_be_wrecked_is_not_called_one():
    doomed = lp.load("gosper-glider-gun") | lp.parse(GLIDER).shifted(-700, -700)
    assert lp.identify(doomed).kind == "methuselah"


def test_unknown_when_cancelled():
    cancelled = threading.Event()
    cancelled.set()
    report = classified(lp.Universe(lp.load("lidka")).pattern, Limits(is_cancelled=cancelled.is_set))
    assert (report.kind, report.proved, report.outcome.reason) == ("unknown", False, "interrupted")


def test_the_command(command):
    result = command("identify", "xq4_153", "--json").json
    assert (result["kind"], result["shift"], result["objects"]) == ("spaceship", [1, -1], {"xq4_153": 1})
    assert "eater of a ship heading south-east" in command("identify", "eater-1").out
    assert "no cells" in command("identify", "b!").err
    assert "Generation" in command("logic", "binary-counter").out.title()


@pytest.mark.parametrize(("name", "lifespan", "period"), [("chain-2", 4, 10), ("duo-chains", 7, 6)])
def test_a_game_that_only_its_walls_keep_from_exploding(name, lifespan, period):
    report = lp.identify(lp.load(name))
    assert (report.kind, report.lifespan, report.outcome.period, report.objects) == (
        "transient",
        lifespan,
        period,
        None,
    )


def test_a_code_may_hold_a_ships_prefix_without_being_one():
    puffer = lp.identify(lp.load("glider"))
    assert replace(puffer, kind="puffer", products={"xq4_153": 1, "ov_q8": 1}).is_rake
    assert not replace(puffer, kind="puffer", products={"xs14_69bxq": 1}).is_rake


@pytest.mark.parametrize("apart", [200, 10**6, 10**15])
def test_parts_far_apart_are_tried_alone(apart):
    block, eater = lp.load("block"), lp.load("eater-1")
    little = Limits(work=2)
    blocks = classified(lp.Universe(block | block.shifted(apart, apart // 3)).pattern, little)
    assert (blocks.roles, blocks.roles_complete) == ((), True)
    eaters = eater | eater.shifted(apart, 0) | eater.shifted(apart + 150, 150)  # the second shields the third
    report = classified(lp.Universe(eaters).pattern, little)
    assert ([role.recovery for role in report.roles], report.roles_complete) == ([4, 4], True)
    assert all(role.collision.advanced(100) == eaters for role in report.roles)


def test_a_reflected_ship_is_followed_to_a_far_part():
    (role,) = report_on("snark").roles
    snark = role.collision & role.collision.advanced(400)
    ship = role.collision.advanced(900) - snark
    eaters = (lp.load("eater-1").rotated(turns) for turns in range(4))
    (eater,) = (one for one in eaters if lp.identify(one).roles[0].direction == lp.identify(ship).shift)
    incoming = lp.identify(eater).roles[0].collision - eater
    ship = next(later for k in range(4) if (later := ship.advanced(k)).normalized() == incoming.normalized())
    eater = eater.shifted([own - its for own, its in zip(ship.bounds.min, incoming.bounds.min, strict=True)])
    assert {one.kind for one in lp.identify(snark | eater).roles if one.direction == role.direction} == {"eater"}


@pytest.mark.parametrize(
    ("source", "ending"),
    [
        ("2o$o!", "a still life"),
        ("3o$bo!", "a cycle of period 2"),
        ("bo$2bo$3o9$9bo!", "a spaceship of period 4"),
        ("b2o$2o$bo!", "ash and escaping ships"),
    ],
)
def test_an_ending_is_told_truly_where_its_objects_were_not_listed(source, ending):
    assert f"into {ending}" in str(replace(lp.identify(lp.parse(source)), objects=None))


def test_equal_reports_hash_alike():
    assert len({lp.identify(lp.load(name)) for name in ("glider", "block", "gosper-glider-gun") * 2}) == 3


def test_a_note_says_when_the_ending_is_proved_but_its_objects_are_not_named(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("lifeplus.identification.classes.object_of", lambda *_: None)
    monkeypatch.setattr("lifeplus.identification.classes._objects", exhausted)
    with notes_collected() as notes:
        report = lp.identify(lp.load("pulsar"))
    assert (report.kind, report.period, report.apgcode) == ("oscillator", 3, None)
    assert "before its objects were named" in notes[0]


@pytest.mark.parametrize(
    ("cell", "rule", "copies"),
    [("o!", "Replicator", True), ("o!", "W4", False), ("o!", "B1e/S012345678", False), ("C!", "Langtons-Ant", False)],
)
def test_not_all_that_grows_from_one_cell_is_copies_of_it(cell, rule, copies):
    assert (replication_period(lp.Universe(lp.parse(cell), rule).pattern) is not None) == copies
