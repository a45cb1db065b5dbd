"""Measuring a game for `auto`, and handing it from one engine to another."""

from collections.abc import Iterator

import numpy as np

from lifeplus.base import clock, work
from lifeplus.engines import ENGINES, Bytes, Dense, Engine, Forecast, Sparse, Workload
from lifeplus.engines.auto.hashlife_trial import Trend
from lifeplus.engines.auto.planning import FARTHEST_HORIZON, Measurements, Plan, PlannerState, next_plan
from lifeplus.engines.auto.stand_ins import StandIn
from lifeplus.engines.cuda import Cuda, DeviceError
from lifeplus.engines.driver import Driver, Snapshot
from lifeplus.engines.tiles.engine import Tiles
from lifeplus.storage import BitPlanes, Cells, bits
from lifeplus.world import World

_STEPPING_PER_REVIEW = 25  # between two reviews, the game is stepped for this many times the cost of a review
_STEPPING_PER_EARLY_REVIEW = 6  # the same ratio while the game is young and changes fast
_LEAST_SECONDS_PER_REVIEW = 0.004
_FIRST_RUN, _LEAST_RUN = 8, 32  # the generations in an engine's first call, which is not timed, and in later calls
_BLOCK = 32, 24  # the size of the blocks in which activity is measured, along x and along the other axes


class AutoDriver(Driver):
    """Times the engine in use by the thread's clock, and now and then reviews the choice of engine with `next_plan`.

    While `_stand_in` is set, the engine plays in that smaller world. A review must then take place at the latest in
    generation `_edges_matter_at`, when a cell might first notice the difference.
    """

    def __init__(self, world: World, start: Snapshot, threads: int, engine: type[Engine] | None = None) -> None:
        super().__init__(world, start, threads, engine or (Bytes if Sparse.refusal(world) else Sparse))
        self._first_generation = self._goal = start.generation
        self._played_earlier = 0  # the generations that were stepped before the present goal was set
        self._review_after = _LEAST_SECONDS_PER_REVIEW if engine else 0.0
        self._seconds, self._generations = 0.0, 0  # since the last review
        self._pace = 0.0  # in seconds for each generation, or 0 until it is measured
        self._warm = False  # whether the engine has had its first call, which may compile and so is not timed
        self._stand_in: StandIn | None = None
        self._edges_matter_at: int | None = None
        self._last_tried = type(self.engine)  # the engine to blame if memory runs out, even while it is being made
        self._given_up: set[type[Engine]] = set()  # the engines that failed, and are not tried again in this game
        self._state = PlannerState(Trend(start.cells.population))

    @property
    def gains_from_repeats(self) -> bool:
        return all(engine.refusal(self.world) for engine in ENGINES.values() if engine.jumps)

    def restarted(self, start: Snapshot) -> Driver:
        # A whole board costs the same at any generation, so the new driver can start with the same engine.
        whole_board = isinstance(self.engine, Dense | Bytes) and self.world.space.board and not self._stand_in
        other = AutoDriver(self.world, start, self.threads, type(self.engine) if whole_board else None)
        other.engine_name, other._given_up = self.engine_name, self._given_up
        return other

    def _cells(self) -> Cells:
        cells = self.engine.view()
        return self._stand_in.real_cells(cells) if self._stand_in else cells

    def advance(self, most: int) -> None:
        goal = self.generation + most
        if goal != self._goal:
            self._goal, self._played_earlier = goal, self.generation - self._first_generation
        try:
            self._advance_towards(goal)
        except DeviceError:
            self._given_up.add(Cuda)
            self._review_after = 0
            self._advance_towards(goal)

    def _advance_towards(self, goal: int) -> None:
        try:
            if self._is_review_due(goal - self.generation) or self.generation == self._edges_matter_at:
                self._review(goal - self.generation)
            self._step_until_review(goal - self.generation)
        except MemoryError as error:
            others = {plan: cost for plan, cost in self._forecasts(None) if plan.engine is not self._last_tried}
            if not others or isinstance(error, DeviceError):
                raise
            self._adopt(min(others, key=lambda plan: others[plan].generation or 0))
            self._step_until_review(goal - self.generation)

    def _is_review_due(self, most: int) -> bool:
        """A review can hardly pay if the run is about to end, so it then waits twice as long."""
        horizon = min(max(most + self.expected, self._played_earlier), FARTHEST_HORIZON)
        return self._seconds >= self._review_after * (2 if horizon * self._pace < self._review_after else 1)

    def _step_until_review(self, most: int) -> None:
        if not (self.engine.jumps or isinstance(self.engine, Sparse)):  # these two return soon, however far the goal is
            due = int(self._review_after / self._pace) if self._pace else 0
            most = min(most, due - due % _LEAST_RUN + _LEAST_RUN if self._warm else _FIRST_RUN)
        if self._edges_matter_at is not None:
            most = min(most, self._edges_matter_at - self.generation)
        if most:
            started, before = clock.now(), self.generation
            super().advance(most)
            if self._warm or self.engine.jumps:
                self._seconds += clock.now() - started
                self._generations += min(self.generation - before, FARTHEST_HORIZON)
                self._pace = self._seconds / max(self._generations, 1)
            self._warm = True

    def _review(self, most: int) -> None:
        started = clock.now()
        trend = self._state.trend.seen(self.generation - self._first_generation, self.now().cells.population)
        self._state = self._state._replace(trend=trend)  # the forecasts depend on it
        forecasts = dict(self._forecasts(self._active_area(most)))
        if self._warm:
            cost = clock.now() - started
            early = max(2 * self._seconds, _STEPPING_PER_EARLY_REVIEW * cost)
            self._review_after = min(early, _STEPPING_PER_REVIEW * cost)
        self._review_after = max(self._review_after, _LEAST_SECONDS_PER_REVIEW)
        current = Plan(type(self.engine), self._stand_in)
        measured = Measurements(
            current,
            self._seconds,
            self._generations,
            self._pace,
            age=self.generation - self._first_generation,
            played_earlier=self._played_earlier,
            wanted=most + self.expected,
            population=self.now().cells.population,
            forecasts=forecasts,
            unfinished_jump=min(self.engine.unfinished_jump, FARTHEST_HORIZON),
        )
        plan, self._state = next_plan(measured, self._state)
        self._seconds, self._generations = 0.0, 0
        # If no plan is possible, an engine in the real world goes on until it raises the error that says why.
        self._adopt(plan or (Plan(Sparse) if self._stand_in else current))

    def _forecasts(self, active_area: int | None) -> Iterator[tuple[Plan, Forecast]]:
        """Yield each plan that is possible now, in the real world or in a stand-in, with its forecast."""
        cells = self.now().cells
        if not (cells.population or Sparse.refusal(self.world)):
            yield Plan(Sparse), Forecast(0, 1e-9)
            return
        yield from self._forecasts_in(None, cells, active_area)
        is_kept = self._stand_in and self._stand_in.is_worth_keeping(cells)
        if stand_in := self._stand_in if is_kept else StandIn.around(self.world, cells):
            yield from self._forecasts_in(stand_in, stand_in.cells_from_real(cells), active_area)

    def _forecasts_in(
        self, stand_in: StandIn | None, cells: Cells, active_area: int | None
    ) -> Iterator[tuple[Plan, Forecast]]:
        world = stand_in.world if stand_in else self.world
        threads = min(self.threads, clock.current().most_threads)
        workload = Workload(world, cells, active_area, threads, self._state.trend.is_growing)
        for engine in ENGINES.values():
            too_far = not engine.jumps and cells.bounds and not cells.bounds.is_near
            if too_far or engine in self._given_up or engine.refusal(world) or (engine is Sparse and stand_in):
                continue
            clock.spend(work.PER_FORECAST)
            if forecast := engine.forecast(workload):
                # Forecasts are for one thread. Until the processor is timed, a GPU must pay against all its threads.
                loading = engine.loading() * (threads if engine is Cuda and not self._pace else 1)
                yield Plan(engine, stand_in), forecast._replace(start=forecast.start + loading)

    def _adopt(self, plan: Plan) -> None:
        """Hand the game to the plan's engine, unless that plan is already in use."""
        world, cells, edges_matter_at = self.world, self.now().cells, None
        if stand_in := plan.stand_in:
            world, cells = stand_in.world, stand_in.cells_from_real(cells)
            edges_matter_at = self.generation + stand_in.generations_left(cells)
        self._last_tried = plan.engine
        if plan != (type(self.engine), self._stand_in):
            engine = plan.engine(world, cells, self.generation, self.threads)
            self.engine, self._stand_in, self._edges_matter_at = engine, stand_in, edges_matter_at
            self._seconds, self._generations, self._pace, self._warm = 0.0, 0, 0.0, False
            clock.current().loaded(plan.engine.name)
        self._edges_matter_at = edges_matter_at
        if self.now().cells.population:
            self.engine_name = plan.engine.name

    def _active_area(self, most: int) -> int | None:
        """Return the area of the blocks in which a cell changes, which tells how many tiles would be awake.

        In unbounded space, the dense engine finds out by stepping four generations, if `most` allows. The tiles engine
        is asked only in a game that grows, since its measured pace is enough in others. Otherwise the result is None.
        """
        if isinstance(self.engine, Tiles) and self._state.trend.is_growing:
            return self.engine.active_area()
        before = self.now().cells
        if any(self.world.space.sizes) or not isinstance(self.engine, Dense) or not self._warm or most < 4:
            return None
        assert isinstance(before, BitPlanes)
        before, goal = before.detached(), self.generation + 4
        while self.generation < goal:
            super().advance(goal - self.generation)
        after = self.now().cells
        if not isinstance(after, BitPlanes) or after.box != before.box:
            after = BitPlanes.window(after, before.box, before.planes)
        changed = bits.occupied(before.words ^ after.words)
        for axis in range(changed.ndim - 1):
            changed = np.bitwise_or.reduceat(changed, np.arange(0, changed.shape[axis], _BLOCK[1]), axis=axis)
        return int(np.count_nonzero(changed.view(np.uint32)) * _BLOCK[0] * _BLOCK[1] ** (changed.ndim - 1))
