"""Tiles, by themselves and beside one another. What holds here holds in every machine."""

import hashlib
from itertools import product

import pytest

import lifeplus as lp
from lifeplus.logic import machine, parts, tiles
from lifeplus.logic.shapes import shape_of, union_of
from lifeplus.logic.tiles import PERIOD, site
from lifeplus.logic.waypoints import HERE
from tests.support.oracle import Game


def after(shape, generations):
    universe = lp.Universe(lp.Pattern.from_cells(shape), engine="hashlife", threads=1)
    universe.step(generations)
    return shape_of(universe.pattern)


def glider(waypoint, generation):
    return waypoint.glider(generation - waypoint.arrival)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("name", ["SNARK", "BOUNCER", "BUMPER", "SPLITTER"])
def test_a_part_sends_a_glider_to_its_exits_and_recovers(name, mirrored):
    part = getattr(parts, name).mirrored if mirrored else getattr(parts, name)
    waypoint = HERE.later(61)
    cells, generations = dict.fromkeys(part.on(waypoint) | glider(waypoint, 0), 1), 336 if name == "SPLITTER" else 136
    for _ in range(generations):
        cells, *_ = Game().step(cells)
    assert cells.keys() == part.on(waypoint) | union_of(glider(waypoint.then(exit), generations) for exit in part.exits)


def test_the_gun_fires_once_in_a_period():
    waypoint = HERE.later(100)
    assert after(tiles.GUN.on(waypoint), PERIOD) == tiles.GUN.on(waypoint) | glider(waypoint, PERIOD)


def test_a_read_passes_on_any_gliders_and_shoots_down_just_their_probes():
    here = site(0, 0).later(PERIOD)
    probe, end = here.then(tiles.PROBE), 8 * PERIOD
    for row, probes in product(product((0, 1), repeat=2), repeat=2):
        board = tiles.read(here).union(
            *(glider(here, -slot * PERIOD) for slot in (0, 1) if row[slot]),
            *(glider(probe, -slot * PERIOD) for slot in (0, 1) if probes[slot]),
        )
        assert after(board, end) == tiles.read(here).union(
            *(glider(here, end - tiles.READ_DELAY - slot * PERIOD) for slot in (0, 1) if row[slot]),
            *(glider(probe, end - slot * PERIOD) for slot in (0, 1) if probes[slot] and not row[slot]),
        )


@pytest.mark.parametrize("rows_up", [0, 1, 3])
def test_a_probe_turns_into_a_row_in_phase(rows_up):
    bottom, row = site(1, 0), site(1, -rows_up)
    turns, end = tiles.u_turn(bottom) | tiles.turn_into_row(row), 12 * PERIOD
    out = row.later(tiles.TURN_DELAY + rows_up * PERIOD)
    assert after(turns | glider(bottom.then(tiles.PROBE), 0), end) == turns | glider(out, end)


def test_every_two_neighbouring_tiles_keep_their_distance():
    """Their cells in all phases, that is. Passing gliders are left to the machines' own tests."""

    def reach(shape):
        cells = union_of(shape_of(step.pattern) for step in lp.Universe(lp.Pattern.from_cells(shape)).trace(200))
        return {(x + dx, y + dy) for x, y in cells for dx, dy in product((-1, 0, 1), repeat=2)}

    kinds = tiles.read, tiles.last_read, tiles.probe_gun, tiles.u_turn, tiles.turn_into_row
    reaches = {kind: reach(kind(HERE)) for kind in kinds}
    in_a_row = {tiles.read, tiles.last_read, tiles.turn_into_row}
    for a, b, columns, rows in product(kinds, kinds, (0, 1), (-1, 0, 1)):
        if columns == rows == 0 and (a is b or {a, b} <= in_a_row):
            continue
        upper, lower = (a, b) if rows > 0 else (b, a)
        if columns == 0 and rows and lower is tiles.probe_gun and upper is not tiles.turn_into_row:
            continue  # a gun is above all of its column's reads
        if columns == 0 and rows and upper is tiles.u_turn:
            continue  # and the U-turn is below everything
        assert not reaches[a] & site(columns, rows).placed(reaches[b]), (a, b, columns, rows)


@pytest.mark.parametrize("stages", [5, 6, 7, 8, 13])
def test_clocks_side_by_side_fire_once_in_a_tick(stages):
    tick, first = PERIOD << stages, tiles.CLOCK_DELAY
    sites = [site(column, 0) for column in range(3)]
    clocks = union_of(tiles.clock(at, tick, first) for at in sites)
    end = first + tick + 2 * PERIOD
    pulses = union_of(glider(at.later(first + n * tick).then(tiles.PROBE), end) for at in sites for n in (0, 1))
    assert {(x, y) for x, y in after(clocks, end) if y > x} == pulses


def test_the_longest_clock_fires_on_time():
    """No layout within the limits needs so long a tick."""
    at, end = site(0, 0), tiles.CLOCK_DELAY + 2 * PERIOD
    board = after(tiles.clock(at, 2**36, tiles.CLOCK_DELAY), end)
    assert {(x, y) for x, y in board if y > x} == glider(at.later(tiles.CLOCK_DELAY).then(tiles.PROBE), end)


@pytest.mark.parametrize("bit", [False, True])
@pytest.mark.parametrize("column", [0, 1])
def test_a_register_holds_its_bit_until_a_pulse(bit, column):
    at, toggler = site(column, 0), site(3, 0)
    board = tiles.register(at, bit) | tiles.row_end(at) | tiles.track(toggler, 3 - column, 3 * tiles.ROW_PITCH)
    assert bool(tiles.watched(at).gliders(board)) == bit
    steady = after(board, 4 * PERIOD)
    assert after(steady, PERIOD) == steady
    pulse = glider(toggler.then(tiles.PROBE), 0)
    once = after(steady | pulse, 32 * PERIOD)
    assert [bool(tiles.watched(at).gliders(one)) for one in (steady, once)] == [bit, not bit]
    assert after(once | pulse, 32 * PERIOD) == steady


@pytest.mark.parametrize(
    ("name", "delay", "digest"),
    [
        ("not-gate", 159, "72a97c1abbde"),
        ("and-gate", 243, "300741b4c0b9"),
        ("or-gate", 327, "e3cacad97aa5"),
        ("binary-counter", 164, "b8df8b734f92"),
    ],
)
def test_the_released_machines_keep_their_cells_and_delays(name, delay, digest):
    cells = str(machine(name).pattern().cells().tolist())
    assert (machine(name).delay, hashlib.sha256(cells.encode()).hexdigest()[:12]) == (delay, digest)
