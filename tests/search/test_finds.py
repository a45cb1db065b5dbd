"""The finds in docs/reference/ships-3d.md, confirmed by the oracle."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate, combinations, combinations_with_replacement, permutations, product
from math import gcd
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus import find
from lifeplus.formats.apgcode import period_of
from lifeplus.world.rules import parse_rule
from tests.support.oracle import Game, difference

PAGE = (Path(__file__).parents[2] / "docs/reference/ships-3d.md").read_text("utf-8")
ROW = r"`(3xq\S+)` \| `(\S+)` \| ([^|]+) \| (\d+) \| `?([^|`]+)`? \|"
SHIPS, CALM = re.findall(ROW, PAGE), re.findall(r"png\) " + ROW, PAGE)
SOUGHT = [(code, rule, origin) for code, rule, *_, origin in SHIPS if not origin.isdigit()]
LISTED = re.findall(r"(?m)^(\w+) (\S+) (\S+)$", (Path(lp.__file__).parent / "objects/ships_3d.txt").read_text("utf-8"))
SOUP = "soup:survey:{},size=7x7x7,density=0.4,symmetry=mixed@{}"


def game_of(rule):
    parsed = parse_rule(rule)
    return Game(parsed.birth, parsed.survival, (None,) * 3, orders=frozenset({1, 2, 3}))


def cells_of(source):
    pattern = lp.load(source) if source.startswith("soup:") else lp.parse(source)
    return dict.fromkeys(map(tuple, pattern.cells().tolist()), 1)


def phases(code, rule):
    found, game = [cells_of(code)], game_of(rule)
    while len(found) < period_of(code):
        found.append(game.after(found[-1], 1))
    return found


def shape(cells):
    return frozenset(difference(cell, min(cells)) for cell in cells)


def shapes(cells):
    """In all 48 turns and mirrorings."""
    return {
        shape([tuple(sign * cell[axis] for axis, sign in zip(axes, signs, strict=True)) for cell in cells])
        for axes in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    }


def clusters(cells, reach):
    left, found = set(cells), []
    while left:
        found.append(cluster := [left.pop()])
        for cell in cluster:
            near = {other for other in left if max(map(abs, difference(cell, other))) <= reach}
            cluster += near
            left -= near
    return found


def keywords_of(options):
    return {name: int(value) if value.isdigit() else value for name, value in re.findall(r"--(\w+) (\S+)", options)}


@cache
def collected_shapes():
    ships = [(rule, code) for source, rule, code in LISTED if source == "xlockmore"]
    assert len(ships) == 67
    return {shape(phase) for rule, code in ships for phase in phases(code, rule)}


def test_the_ships_that_are_named_as_listed_in_the_manual_are_those_of_the_page():
    listed = {(code, rule) for source, rule, code in LISTED if source == "manual"}
    assert listed == set(re.findall(r"`(3xq\S+)` \| `(D3\S+)`", PAGE))


@pytest.mark.parametrize(
    ("code", "rule", "name"),
    [
        ("3xq2_66-f66", "D3:B5/S8/N123", "a ship listed in xlockmore"),
        ("3xq2_032-3e3-23", "D3:B5,11,14/S6,7,9,11/N123", "a ship listed in the manual"),
        ("3xq4_66-996", "4555", "Bays 4555 glider"),
    ],
)
def test_a_listed_ship_is_named(code, rule, name):
    assert lp.identify(lp.parse(code), rule=rule).name == name


def test_ten_ships_are_in_rules_whose_large_soups_settle():
    assert len({code for code, *_ in CALM}) >= 10
    for rule, density in product({rule for _, rule, *_ in CALM}, (0.2, 0.3)):
        assert lp.Universe(lp.Pattern.random("40x40x40", density, 1), rule).run(300, None).kind != "limit"


@pytest.mark.parametrize(("code", "rule", "speed", "population", "origin"), SHIPS, ids=[code for code, *_ in SHIPS])
def test_a_ship(code, rule, speed, population, origin):
    game, every, period = game_of(rule), phases(code, rule), period_of(code)
    *ending, shift = game.ending(every[0], period)
    assert (ending, min(map(len, every))) == (["moving", 0, period], int(population))
    (step, *others) = (abs(along) for along in shift if along)
    above, below = step // gcd(step, period), period // gcd(step, period)
    ways = "orthogonal", "diagonal", "space-diagonal"
    assert set(others) <= {step}
    assert speed == f"{above}c/{below} ".removeprefix("1").replace("/1 ", " ") + ways[len(others)]

    own = set().union(*map(shapes, every))
    assert not own & collected_shapes()

    # Two ships side by side would be apart in every phase, and each would go on alone.
    parts = min((clusters(phase, 1) for phase in every), key=len)
    for chosen in (chosen for size in range(1, len(parts)) for chosen in combinations(parts, size)):
        halves = chosen, [part for part in parts if part not in chosen]
        alone = [{cell: 1 for part in half for cell in part} for half in halves]
        assert not all(shape(game.after(half, period) or [(0, 0, 0)]) == shape(half) for half in alone)

    if origin.isdigit():
        later = accumulate([5] * 40, game.after, initial=cells_of(SOUP.format(origin, rule)))
        assert any(shape(cluster) in own for cells in later for cluster in clusters(cells, 4))


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "options"), sorted({(rule, options) for _, rule, options in SOUGHT}))
def test_a_directed_search_finds_its_ships(rule, options):
    found = find.ship(rule=rule, all=True, workers=1, **keywords_of(options))
    codes = {code for code, *search in SOUGHT if search == [rule, options]}
    assert codes <= {one.details["apgcode"] for one in found.results}


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "column"), [("4555", 4), ("5766", 5)])
def test_the_small_ships_with_a_mirror_are_all_listed(rule, column):
    """The page's other rows take minutes."""
    for row in (line.split("|") for line in PAGE.splitlines() if "`Cs` or" in line):
        size, last, found = row[1].strip(), int(row[3].split()[-1]), set()
        for period in range(1, last + 1):
            for shift in filter(any, combinations_with_replacement(range(period + 1), 3)):
                fits = ["Cs"] * (0 in shift) + ["Cs_d"] * (len(set(shift)) < 3)
                searches = [find.ship(period, shift, size, rule=rule, symmetry=one, all=True) for one in fits]
                found |= {one.details["apgcode"] for search in searches for one in search.results}
        assert found == set(re.findall("`(.*?)`", row[column]))
        for code in found:
            assert game_of(rule).ending(cells_of(code), period_of(code))[:3] == ("moving", 0, period_of(code))


def test_the_gun():
    rule = "D3:B5,8,10/S8/N123"
    game, ships = game_of(rule), set().union(*map(shapes, phases("3xq3_6ff6--9669", rule)))
    cells = gun = game.after(cells_of(SOUP.format(7152, rule)), 2)
    assert len(gun) == 24
    for fired in range(1, 5):
        cells = game.after(cells, 7)
        assert cells.keys() >= gun.keys()
        rest = clusters(cells.keys() - gun.keys(), 2)
        assert (len(rest), all(shape(cluster) in ships for cluster in rest)) == (2 * fired, True)


def test_the_puffer():
    rule = "D3:B5,8/S1,2,8/N123"
    game = game_of(rule)
    earlier = game.after(cells_of(SOUP.format(370, rule)), 66)
    later = game.after(earlier, 6)
    behind = {cell: 1 for cell in earlier if cell[2] < 45}
    moved = {(x, y, z + 6): 1 for x, y, z in earlier if z >= 45}
    left = dict.fromkeys(later.keys() - moved.keys() - behind.keys(), 1)
    assert later == behind | left | moved
    assert ([len(cluster) for cluster in clusters(left, 1)], game.after(left, 1)) == ([2] * 4, left)


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "column"), [("4555", 1), ("5766", 3)])
def test_what_two_gliders_make(rule, column):
    section = PAGE.partition("## What two gliders make")[2].partition("##")[0]
    rows = [line.split("|")[column : column + 2] for line in section.splitlines() if line.startswith("|")][2:]
    listed = {tuple(sorted(re.findall("`(.*?)`", codes))): int(ways) for codes, ways in rows if ways.strip()}
    found = lp.collisions(*[lp.load(f"bays-{rule}-glider")] * 2)
    assert listed == Counter(tuple(sorted(Counter(one.outcome.objects).elements())) for one in found)
    assert f" {len(found)}" in section
    for one in (found[first] for first, *_ in found.by_result()):
        end = game_of(rule).after(dict.fromkeys(one.pattern, 1), one.outcome.since + 12)
        pieces = lp.Pattern.from_cells(end).advanced(0, rule).objects() if end else []
        assert Counter(piece.apgcode for piece in pieces) == one.outcome.objects
