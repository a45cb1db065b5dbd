"""Following a Herschel that comes with a still life or oscillator, to see whether another Herschel comes out."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lifeplus.analysis.collisions import Passage, lane_of, repeat_time, without_all
from lifeplus.engines.sparse import stepped
from lifeplus.identification.herschels import (
    FIRST_GLIDERS_EATER,
    GliderRelease,
    Herschel,
    glider_release,
    herschels_among,
)
from lifeplus.identification.roles import Role, angle_between, standing_part
from lifeplus.objects import BRIEF_PERIOD, Ash, PlacedObject, ash_of, groups_of_boxes, periodic_object, successors
from lifeplus.pattern import Pattern
from lifeplus.position import Position, engine_list, with_engine_cells
from lifeplus.simulation import advanced
from lifeplus.storage import CellList, Listing, Points, algebra, among
from lifeplus.world import SQUARES, World, block

_OLDEST_ANCESTOR = 3  # a dependent conduit is shown with a Herschel's great-grandparent
_LIFE_OF_A_GHOST = 16  # a ghost is a few dying cells that show where an output appears
_LONGEST_STAGE = 512  # the most generations from one Herschel to the next, and from the last until all is quiet
_MOST_ACTIVE_CELLS = 400
_RUN_OUT = 32  # the generations that ships are given to get well on their way


class _Input(NamedTuple):
    herschel: Herschel
    cells: Points
    """The cells that the pattern has for this input: the Herschel, or an ancestor of it."""
    lead: int
    """The generations that those cells take to become the Herschel."""


class _Output(NamedTuple):
    herschel: Herschel
    body: Points
    handover: int
    """The generation at which this Herschel's first glider is free, and its `body` is taken off the board."""
    scenes: list[CellList]
    """Every generation from the start until only the conduit and ships are left."""
    ash: Ash
    """The objects of the last scene."""

    def _ash_at(self, generation: int) -> CellList:
        return self.ash.at(generation - len(self.scenes) + 1)

    @property
    def quiet_since(self) -> int:
        """The first generation, from the handover on, that is only the conduit and ships."""
        since = len(self.scenes) - 1
        while since > self.handover and algebra.equal(self.scenes[since - 1], self._ash_at(since - 1)):
            since -= 1
        return since

    def repeat_time(self, target: PlacedObject) -> int | None:
        def scene(generation: int) -> CellList:
            return self.scenes[generation] if generation < len(self.scenes) else self._ash_at(generation)

        passage = Passage(target.at, scene, len(self.scenes) + _RUN_OUT, handover=(self.handover, self.body))
        return repeat_time(self.ash.world, passage, target.periodic.period)


def conduits_in(start: Position) -> list[Role]:
    """Return a role for each Herschel that comes out again, with the shortest repeat time first."""
    world, rule, cells = start.world, start.rule, engine_list(start)
    if rule.planes > 1 or rule.grid != SQUARES:
        return []
    for inputs in filter(None, _possible_inputs(world, cells)):
        rest = without_all(cells, np.concatenate([one.cells for one in inputs]))
        if not rest or not rest.population or not (release := glider_release(world)):
            continue
        bare = with_engine_cells(start, rest)
        if target := standing_part(bare, advanced(bare, _LIFE_OF_A_GHOST)):
            outputs = ((one, _last_output(world, target, one, release)) for one in inputs)
            roles = [_role(start, target, one, output, release) for one, output in outputs if output]
            return sorted(roles, key=lambda role: role.repeat_time or math.inf)
    return []


def _possible_inputs(world: World, cells: CellList) -> Iterator[list[_Input]]:
    """Yield guesses at which cells are the inputs.

    The changing cells are played for a few generations. Where a Herschel forms, the first guess is the clusters that
    lie in that place. Each further guess takes in the clusters that lie one cell farther out.
    """
    later = changing = _changing_clusters(world, cells)
    if not changing.population:
        return
    clusters = groups_of_boxes(changing.points, changing.points, 1)
    for lead in range(_OLDEST_ANCESTOR + 1):
        found = [one for one in herschels_among(world.rule, later.points) if _is_isolated(one.placed(), later)]
        places = [one.placed() for one in found]
        for _ in range(lead + 1 if found else 0):
            own = [changing.points[np.isin(clusters, clusters[among(changing.points, place)])] for place in places]
            yield [_Input(one, points, lead) for one, points in zip(found, own, strict=True) if len(points)]
            places = [_with_neighbours(place) for place in places]
        later = stepped(world, later)


def _changing_clusters(world: World, cells: CellList) -> CellList:
    """Leave out the clusters that keep their cells when alone. They may be catalysts, which would act too soon."""
    clusters = groups_of_boxes(cells.points, cells.points, 1)
    spread_out = cells.points - cells.points[clusters] + np.outer(clusters, (0, 2 * cells.population + 4))
    survives = among(spread_out, stepped(world, CellList.from_unsorted(spread_out, cells.states)).points)
    changes = np.isin(clusters, clusters[~survives])
    return CellList(cells.points[changes], cells.states[changes])


def _with_neighbours(points: Points) -> Points:
    return np.asarray((points[:, np.newaxis] + np.array(block(2), np.int64)).reshape(-1, 2))


def _is_isolated(points: Points, cells: CellList) -> bool:
    """Whether all the points are among the cells, and touch no other cell."""
    are_alive = among(points, cells.points).all()
    return bool(are_alive and among(cells.points, _with_neighbours(points)).sum() == len(points))


def _target_with(target: PlacedObject, points: Points) -> CellList:
    return CellList.union(target.at(), Listing(points, np.ones(len(points), np.uint8)))


def _last_output(world: World, target: PlacedObject, signal: _Input, release: GliderRelease) -> _Output | None:
    """Find the last Herschel that can be taken off to leave the target whole. So a chain counts as one conduit."""
    scenes, last = [_target_with(target, signal.cells)], None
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
    """Take a Herschel's body off the last scene, and play on. Return None unless only the target and ships are left."""
    if not _is_isolated(body, scenes[-1]) or not (rest := without_all(scenes[-1], body)):
        return None
    played = [*scenes[:-1], rest]
    for now in range(len(scenes), len(scenes) + _LONGEST_STAGE):
        played.append(stepped(world, played[-1]))
        if now % math.lcm(8, target.periodic.period) or not (others := without_all(played[-1], target.at().points)):
            continue
        if others.population > _MOST_ACTIVE_CELLS:
            break
        if ash := _target_and_ships(world, target, others):
            return _Output(herschel, body, len(scenes) - 1, played, ash)
    return None


def _target_and_ships(world: World, target: PlacedObject, others: CellList) -> Ash | None:
    """Return the target and the other cells as ash, provided that those cells are ships that will hit nothing."""
    if not others.population:
        return Ash(world, [target])
    ships = ash_of(world, others, (BRIEF_PERIOD,), ())
    if not ships or not all(any(one.periodic.shift) for one in ships.objects):
        return None
    ash = Ash(world, [target, *ships.objects])
    return None if ash.any_may_meet() else ash


def _repeat_time(world: World, target: PlacedObject, signal: _Input, output: _Output) -> int | None:
    """Return the lesser of the repeat times without and with an eater for the output's first glider.

    In a circuit the next conduit eats that glider, if there is room for the usual eater.
    """
    times = [output.repeat_time(target)]
    cells = _target_with(target, output.herschel.placed(FIRST_GLIDERS_EATER)).listed()
    if periodic := periodic_object(world.rule, cells, target.periodic.period):
        with_eater = PlacedObject(periodic, tuple(cells.points[0].tolist()))
        scenes = [_target_with(with_eater, signal.cells)]
        scenes += successors(world, scenes[0], output.handover)
        if eaten := _taken_off(world, with_eater, scenes, output.herschel, output.body):
            times.append(eaten.repeat_time(with_eater))
    return min(filter(None, times), default=None)


def _role(start: Position, target: PlacedObject, signal: _Input, output: _Output, release: GliderRelease) -> Role:
    heading, new_heading = (tuple(one.herschel.matrix[0].tolist()) for one in (signal, output))
    return Role(
        kind="conduit",
        direction=heading,
        lane=lane_of(signal.cells[0].tolist(), heading),
        phase=0,
        recovery=output.quiet_since - signal.lead,
        angle=angle_between(heading, new_heading, start.rule),
        collision=Pattern.of(with_engine_cells(start, output.scenes[0])),
        signal="herschel",
        repeat_time=_repeat_time(start.world, target, signal, output),
        delay=output.handover - release.age - signal.lead,
        orientation=output.herschel.orientation_from(signal.herschel),
    )
