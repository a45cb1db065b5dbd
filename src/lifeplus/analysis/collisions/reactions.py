"""Finding the shots that a still life or oscillator survives, by eating the ship or by reflecting it."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

import numpy as np

from lifeplus.analysis.collisions.flights import Flight
from lifeplus.analysis.collisions.repeat_times import Passage, repeat_time
from lifeplus.analysis.collisions.shots import Shot, crossing, generations_to_play, shots_at
from lifeplus.engines.sparse import stepped
from lifeplus.objects import (
    Ash,
    PeriodicObject,
    PlacedObject,
    bounded_object,
    groups_of_boxes,
    periodic_object,
    shape_key,
    successors,
)
from lifeplus.objects.paths import Paths
from lifeplus.objects.splitting import places_by_object
from lifeplus.position import Arrangement, pattern_cells
from lifeplus.simulation import advanced
from lifeplus.storage import CellList, Listing, Points, algebra, among, distinct
from lifeplus.world import World

_SHOTS_AT_ONCE = 400
_BLOCK_LEVEL = 5  # parts are far apart if two empty blocks, each 2 to this power across, lie between them


class Reaction(NamedTuple):
    """A shot after which the target is exactly as it would have been without the ship."""

    shot: Shot
    recovery: int
    """The generations from the first touch until only the target, and any outgoing ship, are left."""
    leaving: Flight | None
    """The ship that comes out, as it is at the end of the recovery. None if the target eats the ship."""
    repeat_time: int | None


def reactions_of(world: World, target: PeriodicObject, ship: PeriodicObject) -> Iterator[Reaction]:
    """Yield every reaction of the target to this ship.

    Parts of the target that lie far apart are tried alone, and each kind of part only once. A shot is dropped if
    another part blocks its way in, and is played again on the whole target if one may block its way out.
    """
    parts, known = _far_parts(target), dict[PeriodicObject, Iterator[Reaction]]()
    for part in parts:
        kind, others = part.periodic, [other for other in parts if other is not part]
        known[kind], reactions = tee(known.get(kind) or _reactions_of_part(world, kind, ship))
        for reaction in reactions:
            shot = reaction.shot._replace(ship=reaction.shot.ship.shifted(part.place))
            leaving = reaction.leaving and reaction.leaving.shifted(part.place)
            if _may_meet(others, shot.ship, backwards=True):
                continue
            if not (leaving and _may_meet(others, leaving)):
                yield reaction._replace(shot=shot, leaving=leaving)
            elif replayed := reaction_to(world, target, shot, generations_to_play(target, ship)):
                yield replayed


def _far_parts(target: PeriodicObject) -> list[PlacedObject]:
    """Divide the target into parts that lie far apart. Equal parts share one `PeriodicObject`."""
    first, blocks = target.phases[0], target.envelope >> _BLOCK_LEVEL
    kept, block_of_cell = distinct(blocks)
    labels = groups_of_boxes(blocks[kept], blocks[kept], 2)[block_of_cell[: len(first.points)]]
    if not labels.any():
        return [PlacedObject(target, (0, 0))]
    kinds: dict[bytes, PeriodicObject | None] = {}
    parts = []
    for label in np.unique(labels):
        cells = Listing(first.points[labels == label], first.states[labels == label])
        key = shape_key(cells)
        kind = kinds[key] = kinds.get(key) or bounded_object(target.rule, cells, target.period)
        assert kind  # no other part ever comes near this one
        parts.append(PlacedObject(kind, tuple(cells.points[0].tolist())))
    return parts


def _may_meet(parts: Sequence[PlacedObject], ship: Flight, backwards: bool = False) -> bool:
    """Whether the ship will come within reach of any of the parts, or with `backwards`, whether it has done so."""
    if not parts:
        return False
    path, *others = Paths.of_each_object(places_by_object([ship, *parts]))
    path = path._replace(velocity=-path.velocity) if backwards else path
    return bool(Paths.concatenated(others).meet(path.row(0)).any())


def _reactions_of_part(world: World, target: PeriodicObject, ship: PeriodicObject) -> Iterator[Reaction]:
    """Screen the shots in batches, and then play each promising shot alone."""
    shots, generations = shots_at(target, ship), generations_to_play(target, ship)
    while batch := list(islice(shots, _SHOTS_AT_ONCE)):
        promising = _promising(world, target, batch, generations, 2 * crossing(target, ship)[0] + generations)
        yield from filter(None, (reaction_to(world, target, shot, generations) for shot in promising))


def _promising(
    world: World, target: PeriodicObject, shots: Sequence[Shot], generations: int, pitch: int
) -> Iterator[Shot]:
    """Play the shots together, at sites `pitch` cells apart on one plane, and return those that may be reactions.

    After such a shot the target is whole, the ship has not simply flown past, and the other cells could be one ship.
    """
    side = math.isqrt(len(shots)) + 1
    sites = np.stack(np.divmod(np.arange(len(shots)), side), axis=1) * pitch

    def laid_out(parts: Sequence[Listing]) -> Listing:
        points, states = map(np.concatenate, zip(*parts, strict=True))
        return Listing(points + np.repeat(sites, [len(part.points) for part in parts], axis=0), states)

    def lacking(points: Points, others: Points) -> Points:
        """Count, for each site, the points that are not among the others."""
        rows_and_columns = np.clip((points[~among(points, others)] + pitch // 2) // pitch, 0, side - 1)
        return np.bincount(rows_and_columns @ (side, 1), minlength=side**2)

    targets = laid_out([target.at(shot.target_phase) for shot in shots])
    cells = CellList.union(targets, laid_out([shot.ship.at() for shot in shots]))
    after = advanced(Arrangement(pattern_cells(cells, world.rule), world=world), generations).cells()
    extra, damaged = lacking(after, targets.points), lacking(targets.points, after)
    diverted = lacking(laid_out([shot.ship.at(generations) for shot in shots]).points, after)
    sizes = {0, *(len(phase.points) for phase in shots[0].ship.periodic.phases)}
    return (shot for k, shot in enumerate(shots) if not damaged[k] and diverted[k] and extra[k] in sizes)


def reaction_to(world: World, target: PeriodicObject, shot: Shot, generations: int) -> Reaction | None:
    """Play one shot for at most so many generations. Return None unless the target eats or reflects the ship."""
    ship, cells = shot.ship.periodic, CellList.union(target.at(shot.target_phase), shot.ship.at())
    sizes = {len(phase.points) for phase in ship.phases}
    touched: int | None = None  # the last generation before the ship disturbs the target
    leaving: Flight | None = None  # a ship that has been flying away since the generation `recovered`
    recovered = debris_age = 0  # debris here is an object of the ship's size that stands beside the target
    for now in range(1, generations + 1):
        cells, own = stepped(world, cells), target.at(shot.target_phase + now)
        if touched is None:
            if algebra.equal(cells, CellList.union(own, shot.ship.at(now))):
                continue
            touched = now - 1
        if leaving and algebra.equal(cells, CellList.union(own, leaving.at(now - recovered))):
            if now % 8 == 0 and _has_escaped(world, target, leaving, now - recovered):
                break
            continue
        leaving, extra = None, cells.population - len(own.points)
        if extra == 0 and algebra.equal(cells, CellList(*own)):
            return _timed_reaction(world, target, shot, range(touched, now), None)
        others = ~among(cells.points, own.points)
        if extra in sizes and others.sum() == extra:
            found = periodic_object(world.rule, Listing(cells.points[others], cells.states[others]), ship.period)
            if found and not any(found.shift):
                if (debris_age := debris_age + 1) > target.period:
                    return None
            elif found and found.apgcode == ship.apgcode:
                recovered, leaving = now, Flight(found, tuple(cells.points[others][0].tolist()))
    if leaving is None or touched is None:
        return None
    return _timed_reaction(world, target, shot, range(touched, recovered), leaving)


def _has_escaped(world: World, target: PeriodicObject, ship: Flight, generations: int) -> bool:
    """Whether, after flying for so many generations, the ship can no longer come within reach of the target."""
    periods = generations // ship.periodic.period
    later = ship.shifted([periods * distance for distance in ship.direction])
    return not Ash(world, [PlacedObject(target, (0, 0)), later]).any_may_meet()


def _timed_reaction(world: World, target: PeriodicObject, shot: Shot, span: range, leaving: Flight | None) -> Reaction:
    """Add the repeat time. `span` runs from the last generation before the touch to the last before the recovery."""
    # A leaving ship may cross the way in anywhere over the target, so the passage starts a whole crossing early.
    run_up = crossing(target, shot.ship.periodic)[1]
    first = span.start - run_up
    reacting = [CellList.union(target.at(shot.target_phase + span.start), shot.ship.at(span.start))]
    reacting += successors(world, reacting[0], len(span) - 1)

    def without_signal(generation: int) -> Listing:
        return target.at(shot.target_phase + first + generation)

    def with_signal(generation: int) -> CellList:
        if (now := first + generation) in span:
            return reacting[now - span.start]
        ships = [shot.ship.at(now)] if now < span.start else [leaving.at(now - span.stop)] if leaving else []
        return CellList.union(without_signal(generation), *ships)

    passage = Passage(without_signal, with_signal, span.stop - first + (run_up if leaving else target.period), run_up)
    return Reaction(shot, len(span), leaving, repeat_time(world, passage, target.period))
