"""Judging a game with marks by its live cells alone, since a ship's trail would keep it from ever ending."""

from collections.abc import Sequence
from dataclasses import replace

from lifeplus.engines.auto.driver import AutoDriver
from lifeplus.engines.driver import Driver, Snapshot
from lifeplus.position.conversion import counterparts
from lifeplus.simulation.checkpoints import Checkpoints
from lifeplus.simulation.cycle_detection import CycleDetector, Ending
from lifeplus.simulation.outcome import Outcome
from lifeplus.storage import algebra
from lifeplus.world import World


class LiveCellDetector(CycleDetector):
    """Watches the same game under a rule that leaves no trails, and keeps checkpoints that have the marks."""

    def __init__(self, world: World, start: Snapshot, earlier: Sequence[Snapshot] = ()) -> None:
        self._marked = Checkpoints((*earlier, start))
        first_states = self._marked.snapshots[0].cells.state_counts()
        self._world = replace(world, rule=world.rule.simplest_for(first_states))
        self._changes = counterparts(world.rule, self._world.rule)
        super().__init__(self._world, self._simplified(start), [*map(self._simplified, earlier)])

    def look(self, driver: Driver) -> Ending | None:
        self._marked = self._marked.including(driver.now())
        return self._with_marks(super().look(self._unmarked_driver(driver)))

    def last_look(self, driver: Driver, tries_settling: bool) -> Ending | None:
        return self._with_marks(super().last_look(self._unmarked_driver(driver), tries_settling))

    @property
    def checkpoints(self) -> Checkpoints:
        return self._marked

    def _simplified(self, snapshot: Snapshot) -> Snapshot:
        return Snapshot(snapshot.generation, algebra.with_states_changed(snapshot.cells, self._changes))

    def _unmarked_driver(self, driver: Driver) -> Driver:
        return AutoDriver(self._world, self._simplified(driver.now()), driver.threads)

    def _with_marks(self, ending: Ending | None) -> Ending | None:
        """Attach the marked checkpoints to an ending. A game with only boundary cells left counts as extinct."""
        if ending is None:
            return None
        outcome, meanings = ending.outcome, self._world.rule.meanings
        if outcome.kind == "still" and all(meanings[state].is_dead for state in ending.stop.cells.state_counts()):
            stop = Snapshot(ending.stop.generation - 1, ending.stop.cells)
            ending = Ending(Outcome("extinct", stop.generation), stop)
        return ending._replace(with_marks=self._marked)
