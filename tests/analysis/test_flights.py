"""Ships on their paths, the streams of guns, and aiming."""

import pytest

import lifeplus as lp
from lifeplus.analysis.collisions import GLIDER, ships_among, shots_at
from lifeplus.analysis.growth import emitter_in
from lifeplus.logic.parts import GOSPER_GUN
from lifeplus.logic.waypoints import Waypoint
from lifeplus.objects import periodic_object, split
from lifeplus.position import Arrangement
from lifeplus.simulation import Simulation, advanced
from lifeplus.storage import CellList
from lifeplus.world.rules import LIFE
from tests.support.oracle import Game


def flight_of(pattern):
    start = Simulation(pattern).position
    (flight,) = ships_among(start.world, start.storage)
    return flight


def points(listing):
    return set(map(tuple, listing.points.tolist()))


def test_the_gliders_direction_lane_and_phase():
    """The phase is the age of the oldest generation whose front has reached x = 0."""
    flight = flight_of(GLIDER)
    fronts = {age: max(x for x, _ in points(flight.at(-age))) for age in range(20)}
    assert flight.phase == max(age for age, front in fronts.items() if front >= 0)
    cells, covered = dict.fromkeys(points(flight.at()), 1), set()
    for _ in range(4):
        covered |= (cells := Game().after(cells, 1)).keys()
    assert (flight.direction, flight.lane) == ((1, 1), min(y - x for x, y in covered))


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("name", ["glider", "lwss"])
def test_a_ship_keeps_its_lane_and_its_phase_counts_generations(name, turns):
    ship = lp.load(name).rotated(turns).shifted(-7, 5)
    first = flight_of(ship)
    for age in range(1, 6):
        later = flight_of(ship.advanced(age))
        assert (later.direction, later.lane, later.phase) == (first.direction, first.lane, first.phase + age)
        assert points(first.at(age)) == points(later.at())
    sideways = (0, 1) if first.direction[0] else (1, 0)
    assert abs(flight_of(ship.shifted(sideways)).lane - first.lane) == 1


@pytest.mark.parametrize("heading", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_a_guns_stream_is_where_the_logic_compiler_aimed_it(heading):
    aim = Waypoint((40, -13), heading, 17)
    start = Simulation(Arrangement.from_cells(GOSPER_GUN.on(aim))).position
    now = advanced(start, 307)
    gun = emitter_in(start, now)
    (stream,) = gun.streams(split(now.world, now.storage).objects)
    assert (gun.period, gun.products) == (30, {"xq4_153": 1})
    assert (stream.ship.direction, stream.ship.lane) == (heading, aim.flight.lane)
    assert (stream.ship.phase - aim.flight.phase) % 30 == (307 - aim.arrival) % 30
    assert all(points(stream.made_earlier(periods)) <= points(now.storage.listed()) for periods in range(1, 6))


def test_shots_cover_every_lane_that_disturbs_a_block():
    """A glider that heads one way can hit a block on 12 lanes."""
    block = periodic_object(LIFE, lp.parse("2o$2o!").storage.listed())
    shots = list(shots_at(block, flight_of(GLIDER).periodic))
    assert {shot.ship.direction for shot in shots} == {(1, 1), (-1, 1), (1, -1), (-1, -1)}
    hits = []
    for ship in (shot.ship for shot in shots if shot.ship.direction == (1, 1)):
        cells = dict.fromkeys(points(CellList.union(block.at(0), ship.at())), 1)
        if Game().after(cells, 32).keys() != points(block.at(0)) | points(ship.at(32)):
            hits.append(ship.lane)
    assert hits == list(range(hits[0], hits[0] + 12))
