"""The `auto` engine: choosing an engine, and changing to another when that pays."""

from collections import defaultdict
from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

import numpy as np

from lifeplus.engines import ENGINES, Dense, Engine, Forecast, Sparse, Workload
from lifeplus.engines.auto.hashlife_trial import HashLifeTrial
from lifeplus.engines.auto.trend import Trend
from lifeplus.engines.driver import Driver, Snapshot
from lifeplus.storage import BitPlanes, bits
from lifeplus.world import World

_WORTH_CHANGING = 0.8  # another engine must promise at most this share of the time
_STEPPING_PER_REVIEW = 25  # reviews take about one part in so many of the time
_STEPPING_PER_EARLY_REVIEW = 6  # or in so many while the game is young, and changes fast
_LEAST_SECONDS_PER_REVIEW = 0.004
_FIRST_STRETCH, _LEAST_STRETCH = 8, 32  # generations; the first is not timed
_FARTHEST_HORIZON = 10**15
_LEAST_CLEARANCE = 32
_BLOCK = 32


class Plan(NamedTuple):
    engine: type[Engine]
    world: World
    """The game's own, or the same without edges while the pattern is far from them."""


class _Shortfall(NamedTuple):
    """How much slower than its forecast an engine was, when last in use."""

    factor: float = 1
    seconds: float = 0

    def corrected(self, pace: float) -> float:
        """It may have been a cost by the cell or by the call, so the engine gets the benefit of the doubt."""
        return min(pace * self.factor, pace + self.seconds)


class AutoDriver(Driver):
    """Now and then compares the measured pace with what each engine forecasts.

    A change must pay within the generations still wanted, or within as many again as have been played. So a short job
    never waits for a compiler, and a long one loses about what the change costs, at most.
    """

    def __init__(self, world: World, start: Snapshot, threads: int, engine: type[Engine] | None = None) -> None:
        super().__init__(world, start, threads, engine or Sparse)
        self._first_generation = start.generation
        self._review_after = _LEAST_SECONDS_PER_REVIEW if engine else 0.0
        self._seconds, self._generations = 0.0, 0  # since the last review
        self._pace = 0.0  # seconds a generation; 0 until measured
        self._warm = False  # an engine's first call may compile, and is not timed
        self._edges_matter_at: int | None = None
        self._trial, self._trend = HashLifeTrial(), Trend(start.cells.population)
        self._shortfalls: defaultdict[type[Engine], _Shortfall] = defaultdict(_Shortfall)

    @property
    def gains_from_repeats(self) -> bool:
        return all(engine.refusal(self.world) for engine in ENGINES.values() if engine.jumps)

    def restarted(self, start: Snapshot) -> Driver:
        # A whole board costs the same at any generation, so there is nothing to weigh.
        settled = isinstance(self.engine, Dense) and self.engine.world.space.board
        other = AutoDriver(self.world, start, self.threads, Dense if settled else None)
        other.engine_name = self.engine_name
        return other

    def advance(self, most: int) -> None:
        goal = self.generation + most
        try:
            if self._seconds >= self._review_after or self.generation == self._edges_matter_at:
                self._review(most)
            self._stretch(goal - self.generation)
        except MemoryError:
            others = {plan: cost for plan, cost in self._forecasts(None) if plan.engine is not type(self.engine)}
            if not others:
                raise
            self._adopt(min(others, key=lambda plan: others[plan].generation or 0))
            self._stretch(goal - self.generation)

    def _stretch(self, most: int) -> None:
        """Step until about the next review."""
        if not (self.engine.jumps or isinstance(self.engine, Sparse)):  # those take short turns, however far the goal
            due = int(self._review_after / self._pace) if self._pace else 0
            most = min(most, due - due % _LEAST_STRETCH + _LEAST_STRETCH if self._warm else _FIRST_STRETCH)
        if self._edges_matter_at is not None:
            most = min(most, self._edges_matter_at - self.generation)
        if most:
            started, before = perf_counter(), self.generation
            super().advance(most)
            if self._warm or self.engine.jumps:
                self._seconds += perf_counter() - started
                self._generations += min(self.generation - before, _FARTHEST_HORIZON)
                self._pace = self._seconds / max(self._generations, 1)
            self._warm = True

    def _review(self, most: int) -> None:
        started = perf_counter()
        forecasts = dict(self._forecasts(self._active_area() if most >= 4 else None))
        if self._warm:
            cost = perf_counter() - started
            early = max(2 * self._seconds, _STEPPING_PER_EARLY_REVIEW * cost)
            self._review_after = min(early, _STEPPING_PER_REVIEW * cost)
        self._review_after = max(self._review_after, _LEAST_SECONDS_PER_REVIEW)
        age = self.generation - self._first_generation
        horizon = min(max(most + self.expected, age), _FARTHEST_HORIZON)
        self._trend.record(age, self.now().cells.population)
        paces = {plan: forecast.generation for plan, forecast in forecasts.items() if forecast.generation}
        costs = {
            plan: forecasts[plan].start + horizon * self._shortfalls[plan.engine].corrected(pace)
            for plan, pace in paces.items()
        }
        current = Plan(type(self.engine), self.engine.world)
        if current in paces and self._pace:
            slower = max(self._pace, paces[current])
            self._shortfalls[current.engine] = _Shortfall(slower / paces[current], slower - paces[current])
            costs[current] = horizon * self._pace * _WORTH_CHANGING
        best = min(
            costs, key=costs.__getitem__, default=current if current.world == self.world else Plan(Sparse, self.world)
        )
        for plan in forecasts.keys() - paces.keys():
            if not costs or self._is_worth_trying(plan == current, forecasts[plan], costs[best], horizon):
                best = plan
                break
        self._seconds, self._generations = 0.0, 0
        self._adopt(best)

    def _is_worth_trying(self, in_use: bool, forecast: Forecast, rival_seconds: float, horizon: int) -> bool:
        if in_use:
            saved = rival_seconds * self._generations / horizon
            return self._trial.is_worth_keeping(self._seconds, saved, rival_seconds)
        start = forecast.start / self._trend.urgency(horizon)
        return self._trial.is_worth_making(self._seconds, rival_seconds, start)

    def _forecasts(self, active_area: int | None) -> Iterator[tuple[Plan, Forecast]]:
        cells = self.now().cells
        if not cells.population:
            yield Plan(Sparse, self.world), Forecast(0, 1e-9)
            return
        worlds = [self.world]
        crowded = (board := self.world.space.board) and cells.population > board.volume // 256
        if not crowded and self._clearance() >= _LEAST_CLEARANCE:
            worlds.append(self.world.without_edges)
        for world in worlds:
            for engine in ENGINES.values():
                too_far = not engine.jumps and cells.bounds and not cells.bounds.is_near
                if too_far or engine.refusal(world) or (engine is Sparse and world != self.world):
                    continue
                if forecast := engine.forecast(Workload(world, cells, active_area)):
                    yield Plan(engine, world), forecast

    def _clearance(self) -> int:
        """For how many generations no edge can matter."""
        bounds = self.world.space.edge and self.now().cells.bounds
        return self.world.space.clearance(bounds) or 0 if bounds else 0

    def _adopt(self, plan: Plan) -> None:
        edges_matter_at = None if plan.world == self.world else self.generation + self._clearance()
        if plan != (type(self.engine), self.engine.world):
            self.engine = plan.engine(plan.world, self.now().cells, self.generation, self.threads)
            self._seconds, self._generations, self._pace, self._warm = 0.0, 0, 0.0, False
        self._edges_matter_at = edges_matter_at
        if self.now().cells.population:
            self.engine_name = plan.engine.name

    def _active_area(self) -> int | None:
        """On a plane held as bits, step four generations and measure the blocks in which something differs."""
        before = self.now().cells
        if self.world.space.sizes != (None, None) or not isinstance(before, BitPlanes) or not self._warm:
            return None
        before, goal = before.detached(), self.generation + 4
        while self.generation < goal:
            super().advance(goal - self.generation)
        after = self.now().cells
        if not isinstance(after, BitPlanes) or after.box != before.box:
            after = BitPlanes.window(after, before.box, before.planes)
        changed = bits.occupied(before.words ^ after.words)
        bands = np.bitwise_or.reduceat(changed, np.arange(0, len(changed), _BLOCK))
        return int(np.count_nonzero(bands.view(np.uint32))) * _BLOCK**2
