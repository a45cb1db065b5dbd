"""Stepping on the device."""

from lifeplus.base.box import format_size
from lifeplus.compiler.cuda import step_source
from lifeplus.compiler.lookups import lookup_count
from lifeplus.engines.cuda.cells import Board, DeviceCells
from lifeplus.engines.cuda.device import LANES, Kernel, device
from lifeplus.engines.engine import Engine, Forecast, Workload, circuit_of
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import Cells
from lifeplus.world import World
from lifeplus.world.space import Edge

_WRITING_LANES = LANES - 2  # as in step.cu
_LEAST_BAND, _MOST_BAND = 4, 1 << 20  # rows
_INSTRUCTIONS_PER_CALL = 10**12
_LAUNCHES_PER_CALL = 1000


class Cuda(Engine):
    """Two buffers take turns to hold the cells."""

    name = "cuda"

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        super().__init__(world, cells, generation, threads)
        assert world.space.board
        self._box, self._wraps = world.space.board, world.space.edge is Edge.WRAP
        self._board = Board.of(self._box, world.rule.planes)
        with device().allocating(2 * self._board.nbytes, f"stepping a {format_size(self._box.size)} board"):
            spare = device().zeros(self._board.nbytes // 4)
            self._buffers = [DeviceCells.of(cells, self._box, self._board.planes).buffer, spare]
            self._record = device().record(self._board)
        self._source = step_source(circuit_of(world, lookup_count), self._wraps)

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        if not world.space.board:
            return "it needs a size along every axis"
        return f"it cannot join the edges of a {world.space.joined_edges.name}" if world.space.joined_edges else None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        """Its pace has not been measured on any device, so `auto` leaves it alone."""
        return None

    def advance(self, most: int) -> None:
        source, board = self._source, self._board
        name, together = ("step_many", source.generations) if most >= source.generations else ("step_once", 1)
        step, wrap_ghosts = (device().kernel(source.text, kernel) for kernel in (name, "wrap_ghosts"))
        band, threads = self._shares(step)
        work = board.depth * board.height * board.stride * source.instructions * together
        with uninterrupted():
            for _ in range(min(most // together, _LAUNCHES_PER_CALL, 1 + _INSTRUCTIONS_PER_CALL // work)):
                if self._wraps:
                    wrap_ghosts.launch(board.rows, self._record, self._buffers[0], together)
                step.launch(threads, self._record, *self._buffers, band)
                self._buffers.reverse()
                self.generation += together
            device().wait()

    def _shares(self, step: Kernel) -> tuple[int, int]:
        """The rows in a band, and the threads to launch.

        Each band steps some rows of its neighbours again, so there are only as many as fill the device once.
        """
        walks_per_band = self._board.stride // self._source.words * self._board.depth
        bands = max(1, step.resident_threads // LANES * _WRITING_LANES // walks_per_band)
        band = min(max(-(-self._board.height // bands), _LEAST_BAND), _MOST_BAND)
        walks = walks_per_band * -(-self._board.height // band)
        return band, -(-walks // _WRITING_LANES) * LANES

    def view(self) -> Cells:
        return DeviceCells(self._buffers[0], self._box, self._board.planes)
