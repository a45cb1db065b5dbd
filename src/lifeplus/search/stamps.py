"""Stamp collections: many patterns side by side in one, each under a number that is drawn in still lifes.

Each part gets a tile that holds all that it does until it has settled. The tiles fill rows in reading order. A place is
skipped if a ship that escapes from one tile would ever come near another tile, or near another such ship.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from lifeplus.base.box import Box, hull
from lifeplus.base.errors import LifeError, Message, listed, note
from lifeplus.base.quantities import counted
from lifeplus.formats import parse
from lifeplus.objects import PeriodicObject, PlacedObject, ash_of, bounded_object, periodic_object
from lifeplus.objects.limits import REACH
from lifeplus.objects.paths import Paths
from lifeplus.objects.splitting import places_by_object
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, Position, engine_list, moved_into, without_trails
from lifeplus.search.common_world import in_common_world
from lifeplus.search.endings import checked_patterns, outcomes
from lifeplus.simulation import Outcome, Simulation
from lifeplus.storage import CellList, Listing, Points, box_around
from lifeplus.world import Rule, World

MOST_PARTS = 1000
_ROOM_TO_GROW = 100  # generations, for a part that never settles
_MOST_SAMPLES = 64  # of a part's box, over its life
_GAP, _TILE_GAP = 6, 18  # cells between a part and its number, and between tiles
_DIGITS = "75557", "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757", "75717"  # rows of three bits
_DOTS = "o!", "2o!", "o$bo!", "2o$o!", "2o$2o!", "bo$obo$bo!", "b2o$o2bo$b2o!"
_STANDING = "xs", "xp", "3xs", "3xp"  # how the apgcodes of still lifes and oscillators begin
_DOTS_FROM_ASH, _LONGEST_DOT_PERIOD = 8, 8


def stamp(
    patterns: Iterable[Arrangement], labels: Iterable[str] | None = None, rule: str | Rule | World | None = None
) -> Pattern:
    """Lay the patterns out as one, in which they never disturb each other. Each is numbered, from 1.

    The comments give each number's place and label. The default labels are the patterns' names.
    """
    given = checked_patterns(patterns)
    if not 0 < len(given) <= MOST_PARTS:
        raise LifeError("a stamp collection holds from 1 to {:,} patterns, not {:,}", MOST_PARTS, len(given))
    texts = [one.name or "" for one in given] if labels is None else [*map(str, labels)]
    if len(texts) != len(given):
        raise LifeError("each pattern needs one label, and there are {:,} for {:,}", len(texts), len(given))
    starts = in_common_world(given, rule)
    return sheet_of(starts[0].world, starts, outcomes(starts), texts)


def sheet_of(world: World, starts: Sequence[Position], endings: Sequence[Outcome], labels: Sequence[str]) -> Pattern:
    """Return the stamp collection of positions in one world, whose outcomes are known."""
    if not starts:
        return Pattern(CellList.empty(world.rule.dimensions), world=world)
    parts = [_studied(*pair) for pair in zip(starts, endings, strict=True)]
    dot, sheet = _dot_for(world, endings), _Sheet(world, parts)
    tiles = [sheet.tile_of(part, _number(number, dot) if dot else None) for number, part in enumerate(parts, 1)]
    offsets = list(sheet.places_for(tiles))
    moved = (
        Listing(points + offset, states)
        for start, tile, offset in zip(starts, tiles, offsets, strict=True)
        for points, states in (start.storage.listed(), *tile.number)
    )
    comments = [
        f"{number} at {tuple((offset + (start.bounds or part.box).min).tolist())}: {' '.join(label.split())}".rstrip(
            ": "
        )
        for number, start, part, offset, label in zip(count(1), starts, parts, offsets, labels)
    ]
    warnings = [] if dot else [Message("No still life of this rule is known, so the numbers are only in the comments.")]
    if unending := [str(number) for number, part in enumerate(parts, 1) if part.since is None]:
        room = counted(_ROOM_TO_GROW, "generation")
        warnings.append(Message("These parts never settle, and have room for {}: {}.", room, listed(unending)))
    for warning in warnings:
        note(warning)
    return Pattern(CellList.union(*moved), world=world, comments=(*map(str, warnings), *comments))


class _Part(NamedTuple):
    box: Box
    """It holds every cell for ever, except the ships after generation `since`."""
    since: int | None
    """None if the part never settles."""
    ships: Sequence[PlacedObject] = ()
    """The ships that escape, as they are at generation `since`."""


def _studied(start: Position, outcome: Outcome) -> _Part:
    game = Simulation(without_trails(start))
    first = start.bounds or Box.at([0] * start.dimensions, [1] * start.dimensions)
    if outcome.since is None:
        return _Part(first.grown(_ROOM_TO_GROW), None)
    box, objects = hull(first, _box_while(game, outcome.since)), list[PlacedObject]()
    if outcome.kind in ("moving", "settled"):
        cells = engine_list(game.position)
        if outcome.period and (whole := bounded_object(game.rule, cells.listed(), outcome.period)):
            objects = [PlacedObject(whole, tuple(cells.points[0].tolist()))]
        elif ash := ash_of(game.world, cells):
            objects = list(ash.objects)
        else:
            return _Part(first.grown(_ROOM_TO_GROW), None)
    period = max((one.periodic.period for one in objects), default=outcome.period or 0)
    box = hull(box, _box_while(game, period))
    assert box
    return _Part(box, outcome.since, [one for one in objects if any(one.periodic.shift)])


def _box_while(game: Simulation, generations: int) -> Box | None:
    """Step the game, and return a box that holds it all the while. It is measured only now and then."""
    stride, box = 1 + generations // _MOST_SAMPLES, game.bounds
    for done in range(0, generations, stride):
        game.step(min(stride, generations - done))
        box = hull(box, game.bounds)
    return box and box.grown(stride - 1)  # Between two samples, cells spread by at most one cell a generation.


def _dot_for(world: World, endings: Sequence[Outcome]) -> PeriodicObject | None:
    """Return a small still life to draw numbers with, or else an oscillator. The parts' own ash is tried too."""
    left = {code for outcome in endings for code in outcome.objects or () if code.startswith(_STANDING)}
    codes = sorted(left, key=lambda code: (len(code), code))[:_DOTS_FROM_ASH]
    plain = replace(world, rule=world.rule.unmarked)
    shapes = [parse(text).storage.listed().points for text in _DOTS]
    if world.rule.dimensions == 3:
        shapes = [np.array([(x, y, z) for z in range(depth) for x, y in one]) for one in shapes for depth in (1, 2)]
    tried = [Listing(points, np.ones(len(points), np.uint8)) for points in shapes]
    tried += [moved_into(parse(code), plain).storage.listed() for code in codes if world.rule is plain.rule]
    found = (periodic_object(plain.rule, cells, _LONGEST_DOT_PERIOD) for cells in tried)
    dots = [dot for dot in found if dot and not any(dot.shift)]
    return min(dots, key=lambda dot: (dot.period, np.ptp(dot.envelope, axis=0).max(), -dot.size), default=None)


def _number(number: int, dot: PeriodicObject) -> tuple[Listing, Box]:
    """Return the cells that show the number, and the box that they stay in. No two dots share a neighbour."""
    pitch, (points, states) = np.ptp(dot.envelope, axis=0)[:2].max() + 1 + REACH, dot.phases[0]
    spots = [
        (4 * place + x, y, 0)[: dot.rule.dimensions]
        for place, digit in enumerate(str(number))
        for y, row in enumerate(_DIGITS[int(digit)])
        for x in range(3)
        if int(row) & 4 >> x
    ]
    places = pitch * np.array(spots)[:, np.newaxis]
    box = box_around(np.concatenate(places + dot.envelope))
    assert box
    return Listing(np.concatenate(places + points), np.tile(states, len(spots))), box


class _Tile(NamedTuple):
    box: Box
    number: list[Listing]
    """The cells of the part's number, if it can be drawn."""
    leaving: Paths
    """The paths of its ships from when the part has settled."""
    flying: Paths
    """The same paths from generation 0, so that the ships of two parts can be compared."""


class _Sheet:
    """The paths of all that has been placed. Every path is measured in the same fractions of a cell."""

    def __init__(self, world: World, parts: Sequence[_Part]) -> None:
        self._dimensions = world.rule.dimensions
        self._units = math.lcm(*(ship.periodic.period for part in parts for ship in part.ships))
        self._boxes = self._leaving = self._flying = self._paths_of([])

    def _paths_of(self, ships: Sequence[PlacedObject]) -> Paths:
        nothing = np.zeros((0, self._dimensions), np.int64)
        paths = Paths.of_each_object(places_by_object(ships), self._units) if ships else []
        return Paths.concatenated([Paths(nothing, nothing, nothing, REACH * self._units), *paths])

    def _standing(self, box: Box) -> Paths:
        low, high = (self._in_units([corner]) for corner in box)
        return Paths(low, high, np.zeros_like(low), REACH * self._units)

    def _in_units(self, cells: Sequence[Sequence[int]] | Points) -> Points:
        return np.asarray(np.array(cells, np.int64 if self._units < 1 << 12 else object) * self._units)

    def tile_of(self, part: _Part, number: tuple[Listing, Box] | None) -> _Tile:
        """Put the number above the part, as near to its top left corner as the part's own ships allow."""
        leaving = self._paths_of(part.ships)
        flying = _moved(leaving, -leaving.velocity * (part.since or 0))
        if not number:
            return _Tile(part.box, [], leaving, flying)
        (points, states), box = number
        corner = np.subtract(part.box.min, box.min) - self._flat(0, box.size[1] + _GAP)
        tried = (corner + _GAP * self._flat(x, abs(x) - far) for far in count() for x in range(far, -far - 1, -1))
        offset = next(one for one in tried if not _meet(self._standing(box.shifted(one.tolist())), leaving))
        whole = part.box.hull(box.shifted(offset.tolist()))
        return _Tile(whole, [Listing(points + offset, states)], leaving, flying)

    def _flat(self, x: int, y: int) -> Points:
        return np.array((x, y, 0)[: self._dimensions])

    def places_for(self, tiles: Sequence[_Tile]) -> Iterator[Points]:
        """Yield the offset of each tile. Tiles start at multiples of a pitch, so that they line up in columns."""
        sizes = np.array([tile.box.size[:2] for tile in tiles]) + _TILE_GAP
        pitch = np.sort(sizes, axis=0)[3 * len(tiles) // 4]
        spans = -(-sizes // pitch)
        columns = math.ceil(math.sqrt(1.5 * spans.prod(axis=1).sum() * pitch[1] / pitch[0]))
        column = row = rows_used = 0
        for tile, (width, height) in zip(tiles, spans.tolist(), strict=True):
            while True:
                if column and column + width > columns:
                    columns += not rows_used  # Ships block the whole row, so the next row is longer.
                    column, row, rows_used = 0, row + max(rows_used, 1), 0
                offset = self._flat(*pitch * (column, row)) - tile.box.min
                if self._is_added(tile, offset):
                    break
                column += 1
            column, rows_used = column + width, max(rows_used, height)
            yield offset

    def _is_added(self, tile: _Tile, offset: Points) -> bool:
        """Add the tile at that offset, unless some ship would then come too near. Return whether it was added."""
        box = self._standing(tile.box.shifted(offset.tolist()))
        leaving, flying = (_moved(paths, self._in_units(offset)) for paths in (tile.leaving, tile.flying))
        if _meet(self._leaving, box) or _meet(self._boxes, leaving) or _meet(self._flying, flying):
            return False
        self._boxes = Paths.concatenated([self._boxes, box])
        self._leaving = Paths.concatenated([self._leaving, leaving])
        self._flying = Paths.concatenated([self._flying, flying])
        return True


def _moved(paths: Paths, by: Points) -> Paths:
    return paths._replace(low=paths.low + by, high=paths.high + by)


def _meet(many: Paths, few: Paths) -> bool:
    return any(many.meet(few.row(k)).any() for k in range(len(few.low)))
