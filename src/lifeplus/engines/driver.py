"""`Driver`, through which a game is stepped and read whichever engine holds it."""

from typing import NamedTuple

from lifeplus.base import clock, work
from lifeplus.engines import Engine
from lifeplus.position import Position, engine_cells
from lifeplus.storage import Cells
from lifeplus.world import World


def work_to_read(cells: Cells) -> float:
    """Return the work of counting, bounding or comparing the cells."""
    return work.PER_VIEW + cells.nbytes * work.PER_BYTE_READ


class Snapshot(NamedTuple):
    """The cells of one generation, in the states that engines use."""

    generation: int
    cells: Cells

    @classmethod
    def of(cls, pattern: Position) -> "Snapshot":
        return cls(pattern.generation, engine_cells(pattern))


class Driver:
    """Steps one game with one engine."""

    def __init__(self, world: World, start: Snapshot, threads: int, engine: type[Engine]) -> None:
        self.world, self.threads = world, threads
        self.engine = engine(world, start.cells, start.generation, threads)
        self.engine_name = engine.name
        """The name of the engine that last did any work."""
        self.expected = 0
        """How many generations will probably be wanted after those that are asked for."""
        self._view: Snapshot | None = start

    @property
    def gains_from_repeats(self) -> bool:
        """Whether a far generation is best reached by watching for a repeat. An engine chosen by name just steps."""
        return False

    @property
    def generation(self) -> int:
        return self.engine.generation

    def now(self) -> Snapshot:
        """Return the current generation. The next step may overwrite its cells."""
        if self._view is None:
            self._view = Snapshot(self.generation, self._cells())
            clock.spend(work_to_read(self._view.cells))
        return self._view

    def _cells(self) -> Cells:
        return self.engine.view()

    def kept(self) -> Snapshot:
        """Return the current generation, in memory that later steps leave alone."""
        return Snapshot(self.generation, self.now().cells.detached())

    def advance(self, most: int) -> None:
        """Work for a fraction of a second on stepping at most `most` generations."""
        view, self._view = self._view, None
        self.engine.advance(most)
        self._view = view if view and view.generation == self.generation else None

    def step_to(self, generation: int) -> None:
        while self.generation < generation:
            self.advance(generation - self.generation)

    def restarted(self, start: Snapshot) -> "Driver":
        """Return a new driver for the same game, which starts from another of its generations."""
        return Driver(self.world, start, self.threads, type(self.engine))

    def later(self, start: Snapshot, generations: int) -> Snapshot:
        """Return what `start` becomes after that many generations. This driver does not move."""
        if not generations:
            return start
        other = self.restarted(start)
        other.step_to(start.generation + generations)
        return other.now()
