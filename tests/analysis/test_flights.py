"""Ships on their paths, the streams of guns, and aiming."""

from collections import Counter
from itertools import product

import pytest

import lifeplus as lp
from lifeplus.analysis.collisions import GLIDER, ships_among, shots_at
from lifeplus.analysis.growth import emitter_in
from lifeplus.analysis.growth.emitters import change_of
from lifeplus.logic.parts import GOSPER_GUN
from lifeplus.logic.waypoints import Waypoint
from lifeplus.objects import Recurrence, periodic_object, split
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
    (stream,) = lp.identify(advanced(start, 7)).streams
    assert (stream.ship, stream.period, stream.direction, stream.lane) == ("xq4_153", 30, heading, aim.flight.lane)
    assert stream.phase == (aim.flight.phase + 7 - aim.arrival) % 30


def test_two_guns_are_aimed_at_each_other_from_their_streams_alone():
    """For collisions that leave nothing, the second gun is placed by arithmetic, and the two streams vanish."""
    gun = lp.load("gosper-glider-gun")
    (first,) = lp.identify(gun).streams
    turned = [gun.rotated(turns) for turns in (1, 2, 3)]
    guns = {stream.direction: (one, stream) for one in turned for stream in lp.identify(one).streams}
    found = lp.collisions(first.pattern, first.pattern.advanced(300))
    clean = [one for one in found if one.outcome.kind == "extinct" and one.outcome.since - one.contact < 12]
    assert len({one.direction for one in clean[::4]}) == 2
    for collision in clean[::4]:
        other, stream = guns[collision.direction]
        dx, dy = collision.direction
        ships = flight_of(stream.pattern)
        cells, wait = divmod(collision.phase - 300 - ships.phase, 4)
        aimed = other.shifted(dx * cells, dy * cells + dx * (collision.lane - stream.lane)).advanced(wait)
        (now,) = lp.identify(aimed).streams
        assert (now.lane, now.phase) == (collision.lane, (collision.phase - 300) % 30)
        later = (gun | aimed).advanced(600)
        assert later.advanced(30) == later


@pytest.mark.parametrize("name", ["simkin-glider-gun", "backrake", "plate-gun"])
def test_streams_are_the_ships_that_leave_and_no_others(name):
    """Each of these holds short-lived objects. Every ship of a stream must be there long afterwards."""
    start = lp.load(name).advanced(3).shifted([5] * lp.load(name).dimensions)
    report = lp.identify(start)
    assert Counter(stream.ship for stream in report.streams) == report.products
    later = start.advanced(12 * report.period)
    for stream, number in product(report.streams, range(3, 8)):
        shift = [number * distance for distance in report.shift or [0] * start.dimensions]
        ship = stream.pattern.advanced((12 - number) * report.period).shifted(shift)
        assert ship & later == ship


def test_a_puffers_streams_leave_out_what_its_engine_destroys():
    start = Simulation(lp.load("glider-producing-switch-engine")).position
    puffer = emitter_in(start, now := advanced(start, 4096))
    present, motion = split(now.world, now.storage), Recurrence(puffer.period, puffer.shift)
    change = change_of(present, present.objects, advanced(now, puffer.period).storage, motion)
    assert change.is_complete
    assert len(change.rows) > len(change.rows) - len(change.lost) == sum(puffer.products.values())
    assert Counter(row.newest.periodic.apgcode for row in puffer.streams(4096)) == puffer.products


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


def test_shots_and_lanes_in_3d():
    """Each shot disturbs the target, and no two like ships share a lane."""
    glider = flight_of(lp.load("bays-5766-glider")).periodic
    cube = periodic_object(glider.rule, lp.Pattern.from_cells(product((0, 1), repeat=3)).storage.listed())
    shots = list(shots_at(cube, glider))
    assert len({shot.ship.direction for shot in shots}) == 12
    assert len({(shot.ship.direction, shot.ship.lane) for shot in shots}) == len(shots)
    for ship in (shot.ship for shot in shots[::40]):
        assert ship.shifted(ship.direction).lane == ship.lane
        later = lp.Pattern.from_cells(points(cube.at(0)) | points(ship.at())).advanced(48, "5766")
        assert set(later) != points(cube.at(0)) | points(ship.at(48))
