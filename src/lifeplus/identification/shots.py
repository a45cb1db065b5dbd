"""Firing a ship at a still life or oscillator, along every lane and in every phase."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from lifeplus.base.box import Point
from lifeplus.engines.sparse import stepped
from lifeplus.identification.repeat_times import Passage, repeat_time
from lifeplus.objects import Ash, PeriodicObject, PlacedObject, bounded_object, periodic_object
from lifeplus.objects.history import successors
from lifeplus.objects.periodic import symmetries
from lifeplus.position import Arrangement
from lifeplus.position.placing import pattern_cells
from lifeplus.simulation import Simulation
from lifeplus.storage import CellList, Listing, algebra
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among
from lifeplus.world import World

_GAP = 3  # from the target's box to the ship's, at the start
_LONGEST_REACTION = 240
_SHOTS_AT_ONCE = 400


class Shot(NamedTuple):
    ship: PeriodicObject
    place: Points
    phase: int

    def cells(self, generation: int = 0) -> Listing:
        points, states = self.ship.at(generation)
        return Listing(points + self.place, states)

    def shifted(self, offset: Point) -> "Shot":
        return self._replace(place=self.place + offset)


class Reaction(NamedTuple):
    shot: Shot
    recovery: int
    leaving: Shot | None
    """The ship that comes out, if one does."""
    repeat_time: int | None


def extent(target: PeriodicObject, ship: PeriodicObject) -> tuple[int, int]:
    """The cells that a ship has to cross, and the generations for which a shot is played."""
    across, crossing = _crossing(target, ship)
    return across, -(-(2 * crossing + _LONGEST_REACTION) // target.period) * target.period


def _crossing(target: PeriodicObject, ship: PeriodicObject) -> tuple[int, int]:
    """In cells, and in generations."""
    envelope = np.concatenate([phase.points for phase in target.phases])
    across = int(np.ptp(envelope, axis=0).max() + np.ptp(ship.phases[0].points, axis=0).max()) + 2 * _GAP
    return across, math.ceil(across * ship.period / max(map(abs, ship.shift)))


def reactions_of(world: World, target: PeriodicObject, ship: PeriodicObject) -> Iterator[Reaction]:
    """Shots are played many at a time, far apart on one plane, and the likely ones then alone."""
    across, generations = extent(target, ship)
    shots = _shots(np.concatenate([phase.points for phase in target.phases]), ship, target.period)
    while batch := list(islice(shots, _SHOTS_AT_ONCE)):
        for shot in _likely(world, target, batch, generations, 2 * across + generations):
            if reaction := tried(world, target, shot, generations):
                yield reaction


def _orientations(ship: PeriodicObject) -> list[PeriodicObject]:
    """A mirror image that is one of the ship's own phases is no new orientation."""
    found: dict[bytes, PeriodicObject] = {}
    for matrix in symmetries(ship.rule):
        cells = CellList.from_unsorted(ship.phases[0].points @ matrix, ship.phases[0].states)
        if turned := bounded_object(ship.rule, cells.listed(), ship.period):
            found.setdefault(
                min((points - points[0]).tobytes() + states.tobytes() for points, states in turned.phases), turned
            )
    return list(found.values())


def _shots(envelope: Points, ship: PeriodicObject, period: int) -> Iterator[Shot]:
    for turned in _orientations(ship):
        shift, body = np.array(turned.shift), np.concatenate([phase.points for phase in turned.phases])
        along = int(np.argmax(np.abs(shift)))
        sign, aside = int(np.sign(shift[along])), 1 - along
        nearest = int((sign * envelope[:, along]).min() - (sign * body[:, along]).max()) - _GAP
        for back in range(abs(shift[along])):
            line = sign * (nearest - back)
            # Where on the starting line each cell of the target lies, seen along the ship's way.
            seen = [
                cells[:, aside] - (cells[:, along] - at) * shift[aside] / shift[along]
                for cells, at in ((envelope, line), (body, 0))
            ]
            lanes = range(math.floor(seen[0].min() - seen[1].max()) - 4, math.ceil(seen[0].max() - seen[1].min()) + 5)
            for lane, phase in product(lanes, range(0, period, ship.rule.background_period)):
                yield Shot(turned, np.array([line, lane] if along == 0 else [lane, line]), phase)


def _likely(
    world: World, target: PeriodicObject, shots: Sequence[Shot], generations: int, pitch: int
) -> Iterator[Shot]:
    """Those after which the target is whole, with about a ship beside it at most, and not the ship that missed."""
    side = math.isqrt(len(shots)) + 1
    sites = np.stack(np.divmod(np.arange(len(shots)), side), axis=1) * pitch

    def laid_out(parts: Sequence[Listing]) -> Listing:
        sizes = [len(part.points) for part in parts]
        points, states = map(np.concatenate, zip(*parts, strict=True))
        return Listing(points + np.repeat(sites, sizes, axis=0), states)

    def site_of(points: Points) -> Points:
        return np.asarray(np.clip((points + pitch // 2) // pitch, 0, side - 1) @ (side, 1))

    def missing(expected: Listing) -> Points:
        return np.bincount(site_of(expected.points[~among(expected.points, after)]), minlength=side**2)

    targets = laid_out([target.at(shot.phase) for shot in shots])
    cells = CellList.union(targets, laid_out([shot.cells() for shot in shots]))
    simulation = Simulation(Arrangement(pattern_cells(cells, world.rule), world=world))
    simulation.step(generations)
    after = simulation.position.cells()
    extra = np.bincount(site_of(after[~among(after, targets.points)]), minlength=side**2)
    damaged, diverted = missing(targets), missing(laid_out([shot.cells(generations) for shot in shots]))
    sizes = {0, *(len(phase.points) for phase in shots[0].ship.phases)}
    return (shot for k, shot in enumerate(shots) if not damaged[k] and diverted[k] and extra[k] in sizes)


def _is_clear(world: World, target: PeriodicObject, leaving: Shot, flown: int) -> bool:
    place = leaving.place + np.multiply(flown // leaving.ship.period, leaving.ship.shift)
    return not Ash(
        world, [PlacedObject(target, (0, 0)), PlacedObject(leaving.ship, tuple(place.tolist()))]
    ).any_may_meet()


def tried(world: World, target: PeriodicObject, shot: Shot, generations: int) -> Reaction | None:
    cells, touched = CellList.union(target.at(shot.phase), shot.cells()), None
    sizes = {len(phase.points) for phase in shot.ship.phases}
    debris_age = 0  # generations for which something of the ship's size has stood beside the target
    free: tuple[int, Shot] | None = None  # since when a ship has been flying away, and that ship
    for now in range(1, generations + 1):
        cells, own = stepped(world, cells), target.at(shot.phase + now)
        if touched is None:
            touched = None if algebra.equal(cells, CellList.union(own, shot.cells(now))) else now - 1
        if touched is None:
            continue
        if free and algebra.equal(cells, CellList.union(own, free[1].cells(now - free[0]))):
            if now % 8 == 0 and _is_clear(world, target, free[1], now - free[0]):
                break
            continue
        free, extra = None, cells.population - len(own.points)
        if extra == 0 and algebra.equal(cells, CellList(*own)):
            return _reaction(world, target, shot, range(touched, now), None)
        others = ~among(cells.points, own.points)
        if extra in sizes and others.sum() == extra:
            ship = periodic_object(world.rule, Listing(cells.points[others], cells.states[others]), shot.ship.period)
            if ship and not any(ship.shift):
                if (debris_age := debris_age + 1) > target.period:
                    return None
                continue
            free = (now, Shot(ship, cells.points[others][0], 0)) if ship and ship.apgcode == shot.ship.apgcode else None
    if free is None or touched is None:
        return None
    return _reaction(world, target, shot, range(touched, free[0]), free[1])


def _reaction(world: World, target: PeriodicObject, shot: Shot, span: range, leaving: Shot | None) -> Reaction:
    """`span` runs from the last generation before the touch to the last before the recovery."""
    crossing = _crossing(target, shot.ship)[1]  # a ship that leaves may cross the way in anywhere over the target
    first = span.start - crossing
    reacting = [CellList.union(target.at(shot.phase + span.start), shot.cells(span.start))]
    reacting += successors(world, reacting[0], len(span) - 1)

    def standing(generation: int) -> Listing:
        return target.at(shot.phase + first + generation)

    def scene(generation: int) -> CellList:
        if (now := first + generation) in span:
            return reacting[now - span.start]
        ships = [shot.cells(now)] if now < span.start else [leaving.cells(now - span.stop)] if leaving else []
        return CellList.union(standing(generation), *ships)

    passage = Passage(standing, scene, span.stop - first + (crossing if leaving else target.period), crossing)
    return Reaction(shot, len(span), leaving, repeat_time(world, passage, target.period))
