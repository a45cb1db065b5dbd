"""Every way in which a ship can meet another object, in 2D or 3D.

Two objects interact when some cell that sees both does otherwise than it would beside either alone. Each pair of
cells that would do so gives a place for the ship. Places that are whole joint periods apart are on the same flight, and
the earliest of them is the ship's first contact. So nothing is played, and no near miss is listed.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, memory, work
from lifeplus.base.errors import Message
from lifeplus.engines.sparse import local_rule, seen_around
from lifeplus.objects import PeriodicObject, shape_key, symmetries
from lifeplus.objects.limits import REACH
from lifeplus.storage import CellList, Listing, Points, States, distinct
from lifeplus.world import Space, World


class Encounters(NamedTuple):
    """The flights of a ship in one orientation that meet a target, whose first cell is at the origin in its phase 0."""

    ship: PeriodicObject
    target_phase: int
    """The target's phase while the ship is in its phase 0. That moment is generation 0."""
    places: Points
    """For each flight, where the ship's first cell would be at generation 0 if nothing had disturbed it."""
    contacts: NDArray[np.int64]
    """For each flight, the last generation at which both objects are undisturbed. It is within one joint period."""


class _Sights(NamedTuple):
    """What the cells in and around one phase of an object see."""

    places: Points
    kinds: NDArray[np.intp]
    """For each place, its column in `seen`."""
    seen: States
    """The distinct neighbourhoods, indexed [offset, kind]."""
    next_states: States
    """What the middle of each neighbourhood becomes."""


def closing_shift(target: PeriodicObject, ship: PeriodicObject) -> tuple[int, Points]:
    """Return the joint period, and how far the ship moves in that time as the target sees it."""
    period = math.lcm(target.period, ship.period)
    return period, np.multiply(ship.shift, period // ship.period) - np.multiply(target.shift, period // target.period)


def encounters(target: PeriodicObject, ship: PeriodicObject) -> Iterator[Encounters]:
    """Yield each flight that meets the target exactly once, for every orientation of the ship. The target may move."""
    world = World(ship.rule, Space.unbounded(ship.rule.dimensions))

    sights = partial(_sights_of_phase, world)

    def places_at(generation: int, turned: PeriodicObject, target_phase: int) -> Points:
        (own_periods, own), (periods, phase) = (
            divmod(generation, turned.period),
            divmod(target_phase + generation, target.period),
        )
        moved = np.multiply(periods, target.shift) - np.multiply(own_periods, turned.shift)
        return np.asarray(_interacting_offsets(world, sights(target, phase), sights(turned, own)) + moved)

    phases = range(0, math.gcd(target.period, ship.period), ship.rule.background_period)
    for turned, phase in product(orientations(ship), phases):
        period, closing = closing_shift(target, turned)
        if closing.any():
            places = [places_at(generation, turned, phase) for generation in range(period)]
            contacts = np.repeat(np.arange(period), [*map(len, places)])
            yield Encounters(turned, phase, *_earliest(np.concatenate(places), contacts, closing))


class Course:
    """Successive generations of any reaction, which a further object may run into."""

    def __init__(self, world: World, generations: Sequence[Listing]) -> None:
        """The generations are laid side by side along x, so that the sights of all are found at once."""
        self._world, (points, states) = world, map(np.concatenate, zip(*generations, strict=True))
        left, pitch = int(points[:, 0].min()) - REACH, int(np.ptp(points[:, 0])) + 2 * REACH
        points[:, 0] += pitch * np.repeat(np.arange(len(generations)), [len(one.points) for one in generations])
        self._sights = _sights(world, Listing(points, states))
        times = (self._sights.places[:, 0] - left) // pitch
        self._rows = np.column_stack([self._sights.places, self._sights.kinds, times])[np.argsort(times, kind="stable")]
        """For each cell that sees the reaction, in order of time: its place, its kind of sight, and the generation."""
        self._rows[:, 0] -= pitch * self._rows[:, -1]

    @cached_property
    def _new_rows(self) -> Points:
        """The rows at which a place has a sight for the first time. A still life can first be touched only there."""
        return self._rows[distinct(self._rows[:, :-1])[0]]

    def first_contacts(self, other: PeriodicObject) -> tuple[Points, NDArray[np.int64], NDArray[np.int64]]:
        """Return each way in which the object can meet the reaction, earliest first, as three arrays.

        They hold an offset, an age and a contact. The object's cells at generation g are `other.at(age + g)` plus the
        offset. The contact is the first generation whose step is not that of the two apart.
        """
        rows = self._rows if other.period > 1 or any(other.shift) else self._new_rows
        places, kinds, times = rows[:, :-2], rows[:, -2], rows[:, -1]
        # `contacts` has a slot for every age and offset. A slot's number is linear in the offset.
        travel = np.abs(other.shift) * (times.max() // other.period + 2)
        margin = np.abs(other.envelope).max(axis=0) + REACH + travel
        low, sides = places.min(axis=0) - margin, (np.ptp(places, axis=0) + 2 * margin + 1).tolist()
        strides, never = np.cumprod([1, *sides]), np.iinfo(np.int32).max
        memory.require(5 * other.period * math.prod(sides), Message("listing the ways to meet a reaction"))
        contacts, slots = np.full(other.period * strides[-1], never, np.int32), (places - low) @ strides[:-1]
        for phase in range(other.period):
            own = _sights_of_phase(self._world, other, phase)
            periods, ages = np.divmod(phase - times, other.period)
            firsts = slots + periods * (other.shift @ strides[:-1]) + ages * strides[-1]
            interacts = _interacting_kinds(self._world, self._sights, own).take(own.kinds, 1).take(kinds, 0)
            theirs, mine = np.divmod(np.flatnonzero(interacts), len(own.kinds))
            np.minimum.at(contacts, firsts[theirs] - (own.places @ strides[:-1])[mine], times.astype(np.int32)[theirs])
        met = np.flatnonzero(contacts < never)
        met = met[np.argsort(contacts[met], kind="stable")]
        ages, *offsets = np.unravel_index(met, (other.period, *sides[::-1]))
        return np.column_stack(offsets[::-1]) + low, ages, contacts[met].astype(np.int64)


@lru_cache(maxsize=256)
def _sights_of_phase(world: World, periodic: PeriodicObject, phase: int) -> _Sights:
    return _sights(world, periodic.phases[phase])


def orientations(ship: PeriodicObject) -> list[PeriodicObject]:
    """Return the ship in each orientation. A mirror image that is one of the ship's own phases does not count again."""
    found, shapes = [], set[bytes]()
    for matrix in symmetries(ship.rule):
        if shape_key(_turned(ship.phases[0], matrix)) not in shapes:
            phases = [_turned(phase, matrix) for phase in ship.phases]
            at_origin = tuple(Listing(points - phases[0].points[0], states) for points, states in phases)
            found.append(PeriodicObject(ship.rule, at_origin, tuple((ship.shift @ matrix).tolist())))
            shapes.update(map(shape_key, phases))
    return found


def _turned(cells: Listing, matrix: Points) -> Listing:
    return CellList.from_unsorted(cells.points @ matrix, cells.states).listed()


def _sights(world: World, cells: Listing) -> _Sights:
    offsets, next_states = local_rule(world)
    places, seen = seen_around(cells, offsets)
    columns = np.ascontiguousarray(seen.T).view(f"V{len(offsets)}").ravel()
    _, firsts, kinds = np.unique(columns, return_index=True, return_inverse=True)
    return _Sights(places, kinds, seen[:, firsts], next_states(places[firsts], seen[:, firsts]))


def _interacting_offsets(world: World, target: _Sights, ship: _Sights) -> Points:
    """Return the offsets of the ship at which the two do not take their next step as they would alone."""
    clock.spend(work.ENGINES.sparse_step + len(target.places) * len(ship.places) * work.ENGINES.sparse_reading)
    of_target, of_ship = _interacting_kinds(world, target, ship)[np.ix_(target.kinds, ship.kinds)].nonzero()
    return np.asarray(target.places[of_target] - ship.places[of_ship])


def _interacting_kinds(world: World, target: _Sights, ship: _Sights) -> NDArray[np.bool_]:
    """Return a table that says, for a kind of sight of each, whether a cell with both does otherwise than with one."""
    both = (target.seen[:, :, np.newaxis] | ship.seen[:, np.newaxis]).reshape(len(ship.seen), -1)
    anywhere = np.broadcast_to(target.places[0], (both.shape[1], world.rule.dimensions))
    apart = np.add.outer(target.next_states.astype(np.int16), ship.next_states)
    interacts = local_rule(world)[1](anywhere, both).reshape(apart.shape) != apart
    return np.asarray(interacts | np.logical_and.outer(target.next_states, ship.next_states))


def _earliest(places: Points, contacts: NDArray[np.int64], closing: Points) -> tuple[Points, NDArray[np.int64]]:
    """Keep each flight's earliest contact. A place that is one `closing` farther on comes a joint period later."""
    along = int(np.argmax(np.abs(closing)))
    periods = places[:, along] // closing[along]
    order = np.lexsort([contacts, periods])
    firsts, _ = distinct((places - np.outer(periods, closing))[order])
    return places[order[firsts]], contacts[order[firsts]]


def distinct_encounters(target: PeriodicObject, ship: PeriodicObject) -> Iterator[Encounters]:
    """Like `encounters`, but leave out a flight whose first contact is a turned or mirrored copy of an earlier one."""
    matrices, numbers, known = symmetries(ship.rule), dict[bytes, int](), set[tuple[int, ...]]()

    @cache
    def images(periodic: PeriodicObject, phase: int) -> tuple[list[int], Points]:
        """Return, for each symmetry, a number for the shape that the phase takes, and its first cell."""
        turned = [_turned(periodic.phases[phase], matrix) for matrix in matrices]
        shapes = [numbers.setdefault(shape_key(image), len(numbers)) for image in turned]
        return shapes, np.array([image.points[0] for image in turned])

    def keys(found: Encounters, contact: int) -> list[tuple[int, ...]]:
        """Return a key for each flight with that contact: two shapes and their offset, least over the symmetries."""
        periods, phase = divmod(found.target_phase + contact, target.period)
        own_periods, own = divmod(contact, ship.period)
        moved = np.multiply(own_periods, found.ship.shift) - np.multiply(periods, target.shift)
        (hit, hit_firsts), (fired, fired_firsts) = images(target, phase), images(found.ship, own)
        forms = [(pair, k, 1) for k, pair in enumerate(zip(hit, fired, strict=True))]
        forms += [(pair[::-1], k, -1) for pair, k, _ in forms]  # two like ships may change roles
        least, places = min(forms)[0], found.places[found.contacts == contact] + moved
        offsets = (
            sign * (places @ matrices[k] + fired_firsts[k] - hit_firsts[k]) for pair, k, sign in forms if pair == least
        )
        return [(*least, *min(choices)) for choices in zip(*(one.tolist() for one in offsets), strict=True)]

    for found in encounters(target, ship):
        is_new = np.zeros(len(found.places), np.bool_)
        for contact in np.unique(found.contacts).tolist():
            for row, key in zip(np.flatnonzero(found.contacts == contact), keys(found, contact), strict=True):
                is_new[row] = key not in known
                known.add(key)
        yield found._replace(places=found.places[is_new], contacts=found.contacts[is_new])
