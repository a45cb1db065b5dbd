"""Following a Herschel that comes with a still life or oscillator, to see whether another comes out."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifeplus.engines.sparse import stepped
from lifeplus.identification.herschels import FIRST_GLIDERS_EATER, Herschel, Release, herschels_among, release_in
from lifeplus.identification.repeat_times import Passage, repeat_time, without
from lifeplus.identification.roles import HERSCHEL, Role, angle_between, lane_of
from lifeplus.identification.standing import standing_part
from lifeplus.objects import Ash, PlacedObject, ash_of, periodic_object
from lifeplus.objects.graphs import groups_of_boxes
from lifeplus.objects.history import successors
from lifeplus.objects.splitting import BRIEF_PERIOD
from lifeplus.pattern import Pattern
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells, pattern_cells
from lifeplus.simulation import advanced
from lifeplus.storage import CellList, Listing, algebra
from lifeplus.storage.cells import Points
from lifeplus.storage.points import among
from lifeplus.world import World
from lifeplus.world.grids import SQUARES, block

_OLDEST_ANCESTOR = 3  # a dependent conduit is shown with a Herschel's great-grandparent
_LIFE_OF_A_GHOST = 16  # the dying marks that show where outputs appear
_LONGEST_STAGE = 512  # generations from one Herschel to the next, and from the last until all is quiet
_MOST_ACTIVE_CELLS = 400
_RUN_OUT = 32


class _Input(NamedTuple):
    herschel: Herschel
    cells: Points
    """What the pattern has: the Herschel or its ancestor."""
    lead: int
    """The generations until those are the Herschel."""


class _Output(NamedTuple):
    herschel: Herschel
    body: Points
    handover: int
    """When the output's first glider is free, and its `body` is taken off."""
    scenes: list[CellList]
    """Every generation until only ships are left."""
    ash: Ash
    """The last of the scenes."""

    def _ash_at(self, generation: int) -> CellList:
        return self.ash.at(generation - len(self.scenes) + 1)

    @property
    def quiet_since(self) -> int:
        since = len(self.scenes) - 1
        while since > self.handover and algebra.equal(self.scenes[since - 1], self._ash_at(since - 1)):
            since -= 1
        return since

    def passage(self, target: PlacedObject) -> Passage:
        def scene(generation: int) -> CellList:
            return self.scenes[generation] if generation < len(self.scenes) else self._ash_at(generation)

        return Passage(target.at, scene, len(self.scenes) + _RUN_OUT, handover=(self.handover, self.body))


def conduits_in(start: Position) -> list[Role]:
    """One for each Herschel that comes out again, the soonest to be ready for another first."""
    world, rule = start.world, start.world.rule
    if rule.planes > 1 or rule.grid != SQUARES:
        return []
    cells = CellList(*engine_cells(start).listed())
    for inputs in filter(None, _inputs(world, cells)):
        rest = without(cells, np.concatenate([one.cells for one in inputs]))
        if not rest or not rest.population or not (release := release_in(world)):
            continue
        bare = replace(start, storage=pattern_cells(rest, rule), frame=None)
        if target := standing_part(bare, advanced(bare, _LIFE_OF_A_GHOST)):
            outputs = ((one, _followed(world, target, one, release)) for one in inputs)
            roles = [_role(start, target, one, output, release) for one, output in outputs if output]
            return sorted(roles, key=lambda role: role.repeat_time or math.inf)
    return []


def _inputs(world: World, cells: CellList) -> Iterator[list[_Input]]:
    """Guesses at which clumps of cells are signals: ever more of those round the places where Herschels soon form."""
    later = loose = _loose(world, cells)
    if not loose.population:
        return
    clumps = groups_of_boxes(loose.points, loose.points, 1)
    for lead in range(_OLDEST_ANCESTOR + 1):
        found = [one for one in herschels_among(world.rule, later.points) if _is_apart(one.placed(), later)]
        places = [one.placed() for one in found]
        for _ in range(lead + 1 if found else 0):
            own = [loose.points[np.isin(clumps, clumps[among(loose.points, place)])] for place in places]
            yield [_Input(one, points, lead) for one, points in zip(found, own, strict=True) if len(points)]
            places = [_around(place) for place in places]
        later = stepped(world, later)


def _loose(world: World, cells: CellList) -> CellList:
    """Without the clumps that are still when alone, which may be catalysts that act before the Herschel has formed."""
    clumps = groups_of_boxes(cells.points, cells.points, 1)
    apart = cells.points - cells.points[clumps] + np.outer(clumps, (0, 2 * cells.population + 4))
    stays = among(apart, stepped(world, CellList.from_unsorted(apart, cells.states)).points)
    changing = np.isin(clumps, clumps[~stays])
    return CellList(cells.points[changing], cells.states[changing])


def _around(points: Points) -> Points:
    return np.asarray((points[:, np.newaxis] + np.array(block(2), np.int64)).reshape(-1, 2))


def _is_apart(points: Points, cells: CellList) -> bool:
    """They are all alive, and touch no other cell."""
    return bool(among(points, cells.points).all() and among(cells.points, _around(points)).sum() == len(points))


def _with(target: PlacedObject, points: Points) -> CellList:
    return CellList.union(target.at(), Listing(points, np.ones(len(points), np.uint8)))


def _followed(world: World, target: PlacedObject, signal: _Input, release: Release) -> _Output | None:
    """The last Herschel that can be taken off to leave the target whole, so that a chain counts as one conduit."""
    scenes, last = [_with(target, signal.cells)], None
    due: dict[int, list[Herschel]] = defaultdict(list)
    while (now := len(scenes)) < _LONGEST_STAGE + (last.handover if last else 0):
        scenes.append(cells := stepped(world, scenes[-1]))
        for herschel in due.pop(now, ()):
            last = _taken_off(world, target, scenes, herschel, herschel.placed(release.body)) or last
        if not 0 < np.count_nonzero(~among(cells.points, target.at(now).points)) <= _MOST_ACTIVE_CELLS:
            break
        if now > signal.lead:
            due[now + release.age] += herschels_among(world.rule, cells.points)
    return last


def _taken_off(
    world: World, target: PlacedObject, scenes: Sequence[CellList], herschel: Herschel, body: Points
) -> _Output | None:
    if not _is_apart(body, scenes[-1]) or not (rest := without(scenes[-1], body)):
        return None
    played = [*scenes[:-1], rest]
    ash = _quietened(world, target, played)
    return _Output(herschel, body, len(scenes) - 1, played, ash) if ash else None


def _quietened(world: World, target: PlacedObject, scenes: list[CellList]) -> Ash | None:
    """Adds to the scenes until they show the target, and nothing else but ships that have left it."""
    for now in range(len(scenes), len(scenes) + _LONGEST_STAGE):
        scenes.append(stepped(world, scenes[-1]))
        if now % math.lcm(8, target.periodic.period) or not (rest := without(scenes[-1], target.at().points)):
            continue
        if rest.population > _MOST_ACTIVE_CELLS:
            break
        if not rest.population:
            return Ash(world, [target])
        ships = ash_of(world, rest, (BRIEF_PERIOD,), ())
        if not ships or not all(any(one.periodic.shift) for one in ships.objects):
            continue
        if not (ash := Ash(world, [target, *ships.objects])).any_may_meet():
            return ash
    return None


def _repeat_time(world: World, target: PlacedObject, signal: _Input, output: _Output) -> int | None:
    """In a circuit the next conduit eats its Herschel's first glider, where there is room for the usual eater."""
    times = [repeat_time(world, output.passage(target), target.periodic.period)]
    cells = _with(target, output.herschel.placed(FIRST_GLIDERS_EATER)).listed()
    if periodic := periodic_object(world.rule, cells, target.periodic.period):
        fitted = PlacedObject(periodic, tuple(cells.points[0].tolist()))
        scenes = [_with(fitted, signal.cells)]
        scenes += successors(world, scenes[0], output.handover)
        if eaten := _taken_off(world, fitted, scenes, output.herschel, output.body):
            times.append(repeat_time(world, eaten.passage(fitted), periodic.period))
    return min(filter(None, times), default=None)


def _role(start: Position, target: PlacedObject, signal: _Input, output: _Output, release: Release) -> Role:
    world = start.world
    heading, new_heading = (tuple(one.herschel.matrix[0].tolist()) for one in (signal, output))
    return Role(
        kind="conduit",
        direction=heading,
        lane=lane_of(signal.cells, heading),
        phase=0,
        recovery=output.quiet_since - signal.lead,
        angle=angle_between(heading, new_heading, world.rule),
        collision=Pattern.of(start, storage=pattern_cells(output.scenes[0], world.rule), frame=None),
        signal=HERSCHEL,
        repeat_time=_repeat_time(world, target, signal, output),
        delay=output.handover - release.age - signal.lead,
        orientation=output.herschel.orientation_from(signal.herschel),
    )
