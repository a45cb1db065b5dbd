"""The tiles engine moves lone ships by arithmetic, and that must change no game."""

from random import Random

import pytest

import lifeplus as lp
from lifeplus.engines.tiles.tile_grid import TileGrid
from tests.support.games import GLIDER, cells_of, pattern_of
from tests.support.oracle import Game

LIGHTWEIGHT_SHIP, R_PENTOMINO, BLOCK = "bo2bo$o$o3bo$4o!", "b2o$2o$bo!", "2o$2o!"
MOON, DOMINO = "b2o$o2bo!", "2o!"  # in B2/S, a ship and an explosion, which both move at the speed of light


def scattered(random, shapes, side):
    cells = {}
    for shape in shapes:
        left, top = random.randrange(-side, side), random.randrange(-side, side)
        across, down, is_turned = random.choice([1, -1]), random.choice([1, -1]), random.random() < 0.5
        for x, y in cells_of(lp.parse(shape)):
            x, y = (y, x) if is_turned else (x, y)
            cells[left + across * x, top + down * y] = 1
    return pattern_of(cells)


def after(pattern, rule, engine, generations):
    universe = lp.Universe(pattern, rule, engine=engine)
    universe.step(generations)
    return universe.pattern


@pytest.mark.parametrize(
    ("rule", "shapes", "side", "generations"),
    [
        ("B3/S23", [GLIDER] * 24 + [LIGHTWEIGHT_SHIP] * 6 + [BLOCK] * 6 + [R_PENTOMINO], 200, 801),
        ("B2/S", [MOON] * 20 + [DOMINO], 250, 170),
    ],
)
def test_ships_meet_each_other_and_whatever_is_in_their_way(rule, shapes, side, generations):
    for seed in range(12):
        pattern = scattered(Random(seed), shapes, side)
        assert after(pattern, rule, "tiles", generations) == after(pattern, rule, "dense", generations), seed


@pytest.mark.parametrize("lane", range(-8, 9, 2))
def test_two_gliders_that_were_far_apart_collide_or_pass(lane):
    glider = cells_of(lp.parse(GLIDER))
    cells = glider | {(90 + lane - x, 90 - y): 1 for x, y in glider}
    assert cells_of(after(pattern_of(cells), "B3/S23", "tiles", 240)) == Game().after(cells, 240)


def test_a_ship_flies_into_an_explosion_that_comes_at_the_speed_of_light():
    for distance in range(200, 232):
        pattern = lp.parse(DOMINO) | lp.parse(MOON).shifted(0, distance)
        assert after(pattern, "B2/S", "tiles", 140) == after(pattern, "B2/S", "dense", 140), distance


def test_a_lone_ship_needs_no_tiles_along_its_way(monkeypatch):
    grids, load = [], TileGrid.__init__
    monkeypatch.setattr(TileGrid, "__init__", lambda *arguments: grids.append(load(*arguments)))
    glider = lp.parse(GLIDER)
    assert after(glider, "B3/S23", "tiles", 400_000) == glider.shifted(100_000, 100_000)
    assert len(grids) == 1


@pytest.mark.parametrize("distance", [3000, 8192, 9000])
def test_a_ship_that_has_flown_far_from_every_tile_still_hits_a_block(distance):
    pattern, generations = lp.parse(GLIDER) | lp.parse(BLOCK).shifted(distance, distance), 4 * distance + 200
    last = after(pattern, "B3/S23", "tiles", generations)
    assert last == after(pattern, "B3/S23", "hashlife", generations)
    assert last.population != pattern.population
