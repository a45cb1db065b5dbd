"""What a still life or oscillator does to a signal, and its roles as an eater or a reflector of a ship."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from lifeplus.base.box import Point
from lifeplus.identification.shots import Reaction, Shot, extent, reactions_of, tried
from lifeplus.objects import PeriodicObject, PlacedObject, bounded_object
from lifeplus.objects.graphs import groups_of_boxes
from lifeplus.objects.paths import Paths
from lifeplus.objects.splitting import places_by_object
from lifeplus.pattern import Pattern
from lifeplus.position import Position
from lifeplus.position.placing import pattern_cells
from lifeplus.storage import CellList, Listing
from lifeplus.storage.cells import Points
from lifeplus.storage.points import distinct
from lifeplus.world.rules import Rule

HERSCHEL = "herschel"
_BLOCK_LEVEL = 5  # parts with two empty blocks of this level between them are far apart
_RUN_UP = 8  # periods of the ship, in the collision that is kept to be watched


@dataclass(frozen=True)
class Role:
    kind: str
    """`eater`, `reflector` or `conduit`. The pattern ends up exactly as it would have been without the signal."""
    direction: Point
    """The ship's shift in one period, or a step in the way that the Herschel faces; zero for any other signal."""
    lane: int
    """y * dx - x * dy for the ship's first cell in `collision`, where (dx, dy) is the direction in lowest terms."""
    phase: int
    """How many generations on the pattern is, in `collision`."""
    recovery: int
    """Generations from the first touch until only the pattern, and any outgoing ship, are left."""
    angle: int | None
    """By how many degrees the signal is turned."""
    collision: Pattern = field(repr=False, compare=False)
    """The pattern with the signal on its way."""
    signal: str | None = None
    """Its apgcode, or `herschel`."""
    repeat_time: int | None = None
    """The least gap between two signals from which on every gap works."""
    delay: int | None = None
    """A conduit's generations from one Herschel to the next."""
    orientation: str | None = None
    """Where a conduit's output faces: `F`orward, `R`ight, `L`eft or `B`ack, with an `x` if it is mirrored."""


def roles_of(start: Position, target: PeriodicObject, place: Point, ship: PeriodicObject) -> Iterator[Role]:
    """`target` stands at `place`. Parts of it that lie far apart are tried alone, and each kind of part only once."""
    world, parts = start.world.without_edges, _far_parts(target)
    known: dict[PeriodicObject, list[Reaction]] = {}
    for part in parts:
        if part.periodic not in known:
            known[part.periodic] = []
            found: Iterable[Reaction] = _kept(reactions_of(world, part.periodic, ship), known[part.periodic])
        else:
            found = known[part.periodic]
        for alone in found:
            shot, others = alone.shot.shifted(part.place), [other for other in parts if other is not part]
            reaction: Reaction | None = alone._replace(shot=shot)
            if others and _may_meet(others, shot, backwards=True):
                continue
            if others and alone.leaving and _may_meet(others, alone.leaving.shifted(part.place)):
                reaction = tried(world, target, shot, extent(target, ship)[1])
            if reaction:
                yield role_of(start, PlacedObject(target, place), reaction)


def _kept(reactions: Iterable[Reaction], store: list[Reaction]) -> Iterator[Reaction]:
    for reaction in reactions:
        store.append(reaction)
        yield reaction


def _far_parts(target: PeriodicObject) -> list[PlacedObject]:
    """Equal parts share one `PeriodicObject`."""
    first = target.phases[0]
    blocks = np.concatenate([phase.points for phase in target.phases]) >> _BLOCK_LEVEL
    kept, block_of_cell = distinct(blocks)
    labels = groups_of_boxes(blocks[kept], blocks[kept], 2)[block_of_cell[: len(first.points)]]
    if not labels.any():
        return [PlacedObject(target, (0, 0))]
    kinds: dict[bytes, PeriodicObject | None] = {}
    parts = []
    for label in np.unique(labels):
        points, states = first.points[labels == label], first.states[labels == label]
        if (key := (points - points[0]).tobytes() + states.tobytes()) not in kinds:
            kinds[key] = bounded_object(target.rule, Listing(points, states), target.period)
        kind = kinds[key]
        assert kind  # nothing else ever comes near it
        parts.append(PlacedObject(kind, tuple(points[0].tolist())))
    return parts


def _may_meet(parts: Sequence[PlacedObject], shot: Shot, backwards: bool = False) -> bool:
    places = {shot.ship: shot.place[np.newaxis]} | places_by_object(parts)
    ship, *others = Paths.of_each_object(places)
    ship = ship._replace(velocity=-ship.velocity) if backwards else ship
    return bool(Paths.concatenated(others).meet(ship.row(0)).any())


def role_of(start: Position, target: PlacedObject, reaction: Reaction) -> Role:
    (shot, recovery, leaving, repeat_time), period = reaction, target.periodic.period
    run_up = -(-_RUN_UP * shot.ship.period // period) * period
    ship = shot.shifted(target.place).cells(-run_up)
    scene = CellList.union(target.at(shot.phase), ship)
    collision = Pattern.of(start, storage=pattern_cells(scene, start.rule), frame=None)
    kind, direction = "reflector" if leaving else "eater", shot.ship.shift
    lane, angle = lane_of(ship.points, direction), leaving and angle_between(direction, leaving.ship.shift, start.rule)
    return Role(kind, direction, lane, shot.phase, recovery, angle, collision, shot.ship.apgcode, repeat_time)


def lane_of(signal: Points, direction: Point) -> int:
    (x, y), (dx, dy) = signal[0].tolist(), direction
    return int(y * dx - x * dy) // math.gcd(dx, dy)


def angle_between(one: Point, other: Point, rule: Rule) -> int:
    return round(abs(float(np.angle(rule.grid.drawn_at(other) / rule.grid.drawn_at(one), deg=True))))
