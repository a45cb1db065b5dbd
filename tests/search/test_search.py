"""What a search counts."""

import csv
import hashlib
from collections import Counter

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.catalogue.soup_ids import SoupSpec, parse_soup_id
from lifeplus.objects import census, split
from lifeplus.objects.compiled import object_cache
from lifeplus.position.placing import engine_cells
from lifeplus.search.ash_census import AshCensus
from lifeplus.search.playing import play_soups
from lifeplus.search.tally import LIMIT, Tally
from lifeplus.world import parse_world
from tests.support import DATA
from tests.support.games import BAYS_GLIDER

GOING = np.zeros(1, np.uint8)
# apgsearch counts one boat of each of these soups as a glider. In soup 10087 it stops before a glider hits a block.
MISREAD = """
    171 885 913 1233 1892 2326 2685 3069 4567 4836 5145 5207 5463 5634 5743 6713 6721 6754 6883 8035 8317 8420 8628
    8808 9836 10305 10735 11371 11466 12053 12464 12894 13570 15290 16102 16486 16527 16595 16676 18043 18452 18793
    19401 19467 19556 19755
"""


def spec(world="B3/S23", seed="lifeplus", **options):
    return SoupSpec.of(parse_world(world), seed, **options)


def tally_of(spec, first, soups=1):
    return play_soups(spec, 0, range(first, first + soups), GOING)


def by_universe(spec, number):
    """The outcome and the objects, found the slow way."""
    universe = lp.Universe(spec.pattern(number), engine="dense" if spec.world.space.edge else "sparse")
    outcome = universe.run(LIMIT)
    return outcome, {} if spec.world.space.edge else census(
        split(universe.world, engine_cells(universe.pattern)).objects
    )


def test_the_census_is_apgsearchs_but_for_its_mistakes():
    with (DATA / "census-lifeplus-20000.csv").open() as table:
        expected = Counter({row["apgcode"]: int(row["count"]) for row in csv.DictReader(table)})
    misread = len(MISREAD.split())
    expected.update({"xs5_253": misread, "xq4_153": -misread - 1, "xs4_33": -1})
    assert tally_of(spec(), 0, 20_000).objects.totals == expected


@pytest.mark.parametrize("number", [2685, 5145, 15290, 10087])
def test_where_apgsearch_is_wrong_a_universe_agrees(number):
    assert tally_of(spec(), number).objects.totals == by_universe(spec(), number)[1]


GLIDER = "bo$2bo$3o!"


@pytest.mark.parametrize(
    "parts",
    [
        pytest.param([(GLIDER, 10, 10), ("2o$2o!", 230, 231)], id="a glider and a far block"),
        pytest.param([(GLIDER, 10, 10), ("3o$o$bo!", 230, 231)], id="two gliders head on"),
        pytest.param([(GLIDER, 130, 5), ("o2bo$4bo$o3bo$b4o!", 2, 130)], id="a faster ship behind"),
        pytest.param([(GLIDER, 10, 10), ("b2o$2o$bo!", 150, 140)], id="a glider into a growing fire"),
        pytest.param([("10o!", 0, 0), ("3o$3o$3o$3b3o$3b3o$3b3o!", 60, 0), (GLIDER, 90, 90)], id="periods 15 and 8"),
    ],
)
def test_games_that_look_settled_too_soon(parts, monkeypatch):
    cells = np.zeros((1, 240, 240), np.uint8)
    for text, x, y in parts:
        columns, rows = lp.parse(text).cells().T
        cells[0, rows + y, columns + x] = 1
    monkeypatch.setattr(SoupSpec, "soups", lambda *_: cells)
    tally, (outcome, objects) = tally_of(spec(size="240"), 0), by_universe(spec(size="240"), 0)
    assert (tally.objects.totals, tally.longest) == (objects, [(0, outcome.since)])


def test_a_soup_is_apgsearchs():
    digest = hashlib.sha256(b"lifeplus12").digest()
    rows = [int.from_bytes(digest[2 * y : 2 * y + 2], "big") for y in range(16)]
    assert lp.load("soup:lifeplus:12@B3/S23").to_array().tolist() == [[row >> x & 1 for x in range(16)] for row in rows]


@pytest.mark.parametrize(
    ("symmetry", "moves", "orbits"),
    [
        ("mirror", [np.fliplr], 18),
        ("mirrors", [np.fliplr, np.flipud], 9),
        ("diagonal", [np.transpose], 21),
        ("half-turn", [np.flip], 18),
        ("quarter-turn", [np.rot90], 9),
        ("all", [np.rot90, np.fliplr], 6),
    ],
)
def test_soups_have_their_symmetry_and_no_more(symmetry, moves, orbits):
    soups = spec(size="6", symmetry=symmetry).soups(range(40))
    assert all(np.array_equal(move(soup), soup) for soup in soups for move in moves)
    assert np.unique(soups.reshape(40, -1), axis=1).shape[1] == orbits


def test_density_and_colours():
    plain, coloured = (spec(world, size="64x48", density=0.2).soups(range(9)) for world in ("Life", "Life:colours=4"))
    assert plain.shape == (9, 48, 64)
    assert plain.mean() == pytest.approx(0.2, abs=0.01)
    assert np.array_equal(coloured > 0, plain)
    assert np.bincount(coloured.ravel())[1:] / plain.sum() == pytest.approx([0.25] * 4, abs=0.03)


@pytest.mark.parametrize(
    "made",
    [
        spec(seed="a:1,size=3@x %41 \n<ж>\udcff"),
        spec("4555:colours=2:R6,5,4", "", size="3x3x2", density=1e-5, symmetry="all"),
        spec("B2n3/S23-q:T0,20"),
    ],
)
def test_an_id_holds_everything(made):
    assert parse_soup_id(made.soup_id(7)) == (made, 7)
    assert lp.load(made.soup_id(7)).world == made.world


@pytest.mark.parametrize(
    ("world", "soups"),
    [
        ("Life", 6),
        ("HighLife", 3),
        ("Life:colours=2", 2),
        ("B2-a/S12", 4),
        ("B2/S34H", 4),
        ("12/34/3", 8),
        ("4555", 8),
        ("5766", 3),
    ],
)
def test_objects_and_lifespans_are_those_of_a_universe(world, soups):
    made, total = spec(world, size="10" if world != "4555" else None), Counter()
    for number in range(soups):
        tally, (outcome, objects) = tally_of(made, number), by_universe(made, number)
        assert dict(tally.objects.totals) == objects
        assert tally.longest == [(number, outcome.since)]
        total += objects
    assert total


@pytest.mark.parametrize(
    ("world", "size"),
    [
        ("B3/S23:T12,9", None),
        ("B3/S23:P63,7", "9x4"),
        ("B3/S23:T64,5", None),
        ("B3/S23:colours=4:R8,8", None),
        ("D3:B1/S-:colours=2:R4,4,4", None),
        ("345/2/4:T7,7", None),
        ("B3/S23:K8*,8", None),
    ],
)
def test_endings_are_those_of_a_universe(world, size):
    made = spec(world, size=size)
    outcomes = [by_universe(made, number)[0] for number in range(6)]
    tally = tally_of(made, 0, 6)
    assert tally.endings.totals == Counter(f"period {o.period}" if o.kind == "periodic" else o.kind for o in outcomes)
    assert dict(tally.longest) == {number: outcome.since for number, outcome in enumerate(outcomes)}
    assert not tally.objects.totals


def test_bays_glider_is_found_again():
    glider = BAYS_GLIDER
    made = spec("4555")
    (code,) = census(split(made.world, lp.Pattern.from_cells(glider).storage).objects)
    samples = tally_of(made, 0, 1500).objects.samples
    assert code.startswith("3xq4_")
    assert code in by_universe(made, samples[code][0])[1]


@pytest.mark.parametrize("world", ["Seeds", "D3:B1/S-", "Seeds:T64,64"])
def test_a_soup_that_never_settles_is_recorded(world):
    tally = tally_of(spec(world), 0, 2)
    assert (tally.endings.totals, tally.objects.totals, tally.longest) == ({"unsettled": 2}, {}, [])


def test_a_worker_that_has_to_forget_counts_the_same(monkeypatch):
    roomy, cramped, forgotten = Tally(), Tally(), []
    AshCensus(spec()).add(roomy, range(300), 0, GOING)
    monkeypatch.setattr(object_cache, "_MOST_GROUPS", 48)
    forget = object_cache.CacheMemory.forget
    monkeypatch.setattr(object_cache.CacheMemory, "forget", lambda full: forgotten.append(forget(full)))
    AshCensus(spec()).add(cramped, range(300), 0, GOING)
    assert forgotten
    assert cramped == roomy
