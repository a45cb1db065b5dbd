"""Stepping for the lab, a frame's worth at a time."""

import math
from collections.abc import Callable
from time import perf_counter
from typing import Literal, NamedTuple

from lifeplus.base.quantities import MAX_COUNT
from lifeplus.lab.workbench.segment import Segment
from lifeplus.position import Position, engine_cells
from lifeplus.simulation import Outcome
from lifeplus.simulation.live import LiveSimulation
from lifeplus.simulation.walls import WallBirths, wall_births
from lifeplus.universe import Step
from lifeplus.world import squares

Speed = float | Literal["max", "doubling"]
"""Generations a second; "max" for as many as possible; or "doubling" to double the generation at each frame."""

_FRAME_SECONDS = 1 / 62  # a little quicker than the screen, which must never find that nothing is new
_DOUBLING_SECONDS = 0.25
_DOUBLINGS_EXPECTED = 4
_SECONDS_BETWEEN_PREVIEWS = 1.0
_FASTEST_SMOOTH = 16_000  # generations a second
_LONGEST_STRIDE = 1 << 20
_WATCHED_SEEK = 1000  # generations; the ending is looked for on the way to a goal no farther than this


class UnwantedError(Exception):
    """The lab dropped the runner while it was working on a frame."""


class Advance(NamedTuple):
    """What a runner hands over after stepping for one frame."""

    pattern: Position
    outcome: Outcome | None
    engine: str
    step: Step | None
    """The step's line in the game record, which is kept only on boards that chess notation covers."""
    births: WallBirths | None


def _goes_by_ticks(speed: Speed, tick: int) -> bool:
    """Whether a clocked machine is too fast to follow. It is then shown only at ticks, when its registers hold."""
    return speed == "max" if isinstance(speed, str) else speed > _FASTEST_SMOOTH and speed >= tick


def interval(speed: Speed, tick: int | None = None) -> float:
    """Return the seconds from one frame to the next."""
    if isinstance(speed, str):
        return _DOUBLING_SECONDS if speed == "doubling" else _FRAME_SECONDS
    if tick and _goes_by_ticks(speed, tick):
        return max(tick / speed, _FRAME_SECONDS)
    return max(1, round(speed * _FRAME_SECONDS)) / speed if speed != 60 else _FRAME_SECONDS


class Runner:
    """Steps a copy of the game, so that the workbench can drop the runner at any moment without waiting for it."""

    def __init__(self, segment: Segment, generation: int, wanted: Callable[[], bool]) -> None:
        """Start from the last checkpoint at or before `generation`. `wanted` says whether to go on working."""
        self._segment, self._wanted = segment, wanted
        self._simulation = LiveSimulation(segment.checkpoints_up_to(generation))
        self._stride = self._jump = 1
        self._seconds_to_hand_over, self._was_slow = 0.0, False
        self.goal = self._simulation.generation
        """The generation that the frame in progress is meant to reach."""

    @property
    def reached(self) -> int:
        """The generation that the frame in progress has roughly reached. Any thread may read this."""
        return self._simulation.progress

    def played(self, speed: Speed, tick: int | None = None) -> Advance:
        now, started = self._simulation.generation, perf_counter()
        if tick and _goes_by_ticks(speed, tick):
            return self._frame(now + tick - now % tick, watched=False, then=tick << _DOUBLINGS_EXPECTED)
        if speed == "doubling":
            return self._frame(min(now + max(1, now), MAX_COUNT), watched=False, then=now << _DOUBLINGS_EXPECTED)
        stride = self._stride if speed == "max" else max(1, round(speed * _FRAME_SECONDS))
        seconds = max(0.7 * _FRAME_SECONDS, 2 * self._seconds_to_hand_over)
        frame = self._frame(now + stride, watched=True, seconds=seconds if speed == "max" else 6 * seconds)
        took = perf_counter() - started
        is_slow = took > 1.2 * seconds
        slow, self._was_slow = self._was_slow and is_slow, is_slow  # one slow frame may be chance
        self._stride = max(1, stride // 2) if slow else min(stride << (took < 0.6 * seconds), _LONGEST_STRIDE)
        return frame

    def sought(self, goal: int, replaying: bool) -> Advance:
        """Step part of the way to `goal`. A replay goes half the way, which leaves checkpoints for going back again."""
        now = self._simulation.generation
        if replaying:
            return self._frame(now + (goal - now + 1) // 2, watched=False)
        if goal - now <= _WATCHED_SEEK:
            return self._frame(goal, watched=True, seconds=6 * _FRAME_SECONDS)
        started, target = perf_counter(), self.goal if self.goal > now else now + self._jump
        patience = max(_SECONDS_BETWEEN_PREVIEWS, 10 * self._seconds_to_hand_over)
        frame = self._frame(min(goal, target), watched=False, deadline=started + patience)
        quick = perf_counter() - started < max(6 * _FRAME_SECONDS, 4 * self._seconds_to_hand_over)
        self._jump *= max(2, math.isqrt(self._jump)) if quick else 1
        return frame

    def _frame(
        self, goal: int, watched: bool, seconds: float = 0, deadline: float = math.inf, then: int = 0
    ) -> Advance:
        """Step towards `goal`, looking for the game's ending on the way if `watched`.

        A watched frame may stop after `seconds`, and any other after `deadline`. `self.goal` stays, so that the next
        frame can finish the same jump, which HashLife needs. `then` is a later goal that the choice of engine allows
        for.
        """
        simulation, now = self._simulation, self._simulation.generation
        simulation.expect(then)
        stop = self._segment.stop
        if watched and stop is not None and now < stop:
            goal = min(goal, stop)
        self.goal = goal
        before = simulation.position if squares.covers(simulation.space.board) else None
        if watched and stop is None:
            simulation.play(goal, seconds)
        else:
            simulation.go_to(
                goal, lambda: self._wanted() and (simulation.generation == now or perf_counter() < deadline)
            )
        if not self._wanted():
            raise UnwantedError  # a copy of a large pattern would take seconds and gigabytes
        started = perf_counter()
        pattern = simulation.position
        _ = pattern.population, pattern.bounds  # cached here, so that no answer to the page waits for them
        self._seconds_to_hand_over = perf_counter() - started
        step, births = last_step(before, pattern) if before else (None, None)
        return Advance(pattern, simulation.outcome, simulation.engine, step, births)


def last_step(before: Position, after: Position) -> tuple[Step | None, WallBirths | None]:
    """Return the step that led to `after`. Its births at the walls are known only if `before` was one step earlier."""
    if after.generation == before.generation:
        return None, None
    if after.generation > before.generation + 1 or not (after.world and after.world.space.has_walls):
        return Step(after), None
    births = wall_births(after.world, engine_cells(before))
    return Step(after, *map(len, births)), births
