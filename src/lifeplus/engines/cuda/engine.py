"""Stepping on the device."""

import os
from typing import ClassVar

from lifeplus.base import clock, memory
from lifeplus.base.box import format_size
from lifeplus.base.errors import Message
from lifeplus.compiler import circuit_for
from lifeplus.compiler.cuda import step_source
from lifeplus.compiler.lookups import lookup_count
from lifeplus.engines.cuda.cells import DeviceBoard, DeviceCells, device_copy
from lifeplus.engines.cuda.device import LANES, DeviceKernel, Speed, device, has_cupy, is_open
from lifeplus.engines.cuda.replay import Replay
from lifeplus.engines.engine import Engine, Forecast, Workload, circuit_of
from lifeplus.engines.jit.threads import uninterrupted
from lifeplus.storage import Cells
from lifeplus.world import Edge, Rule, World

_WRITING_LANES = LANES - 2  # as in step.cu
_LEAST_BAND, _MOST_BAND = 4, 1 << 20  # rows
_INSTRUCTIONS_PER_CALL = 10**12
_LAUNCHES_PER_CALL = 1000
_HOST_BOARDS = 4  # to take over, the processor needs two boards to step, one to replay from, and one fetched
_STEPPING_PER_FETCH = 50  # stepping takes this many times as long as the copies for replaying
_LEAST_SECONDS_PER_FETCH = 1

# These are estimates. Every device is taken to reach the same shares of its own peak speeds.
_SECONDS_TO_OPEN, _SECONDS_TO_COMPILE = 2.0, 0.6
_SECONDS_PER_LOAD, _SECONDS_PER_CALL, _SECONDS_PER_LAUNCH = 300e-6, 200e-6, 20e-6
_SECONDS_PER_BYTE_SENT, _SECONDS_PER_BYTE_FETCHED = 1e-9, 0.4e-9
_INSTRUCTIONS_PER_GATE = 0.8
_SHARE_OF_BANDWIDTH = 0.5
_USUAL_GENERATIONS = 4  # in one launch, in 2D
_MODEST_DEVICE = Speed(instructions=3e12, bytes=200e9)  # assumed until the device is open


class Cuda(Engine):
    """Two buffers take turns to hold the cells."""

    name = "cuda"
    _compiled: ClassVar[set[tuple[Rule, Edge | None]]] = set()

    def _load(self, cells: Cells) -> None:
        world = self.world
        assert world.space.board
        self._box, self._wraps = world.space.board, world.space.edge is Edge.WRAP
        self._board = DeviceBoard.of(self._box, world.rule.planes)
        with device().allocating(2 * self._board.nbytes, Message("stepping a {} board", format_size(self._box.size))):
            spare = device().zeros(self._board.nbytes // 4)
            self._buffers = [device_copy(cells, self._box, self._board.planes), spare]
            self._record = device().record(self._board)
        self._source = step_source(circuit_of(world, lookup_count), self._wraps)
        self._replay = self._replay_of(cells), self.generation  # with the generation that it leads to
        self._pace = _pace(world, self._board)

    def _replay_of(self, cells: Cells) -> Replay:
        if not isinstance(cells, DeviceCells):
            return Replay(self.world, cells)
        is_same_game = (cells.replay.world, cells.box) == (self.world, self._box)
        return cells.replay if is_same_game else Replay(self.world, cells.on_host)

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        if not world.space.board:
            return Message("it needs a size along every axis")
        if joined := world.space.joined_edges:
            return Message("it cannot join the edges of a {}", joined.name)
        return None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        """`auto` is offered the GPU only if the user allows it, since this engine has not been checked on one.

        Work that is held to one thread stays on the processor, as does a board too large to come back to it.
        """
        world, cells = workload.world, workload.cells
        if os.environ.get("LIFEPLUS_GPU") != "1" or workload.threads == 1 or not has_cupy():
            return None
        assert world.space.board
        board = DeviceBoard.of(world.space.board, world.rule.planes)
        if not memory.fits(_HOST_BOARDS * board.nbytes):
            return None
        start = _SECONDS_PER_LOAD + _seconds_per_pass(board)
        if not isinstance(cells, DeviceCells):
            start += board.nbytes * _SECONDS_PER_BYTE_SENT
        if (world.rule, world.space.edge) not in cls._compiled:
            start += _SECONDS_TO_COMPILE
        return Forecast(start, _pace(world, board), _SECONDS_PER_CALL + _seconds_per_pass(board))

    @classmethod
    def loading(cls) -> float:
        return 0 if is_open() else _SECONDS_TO_OPEN

    def advance(self, most: int) -> None:
        before = self.generation
        with device().working():
            self._step(most)
        self._compiled.add((self.world.rule, self.world.space.edge))
        self._shorten_replay()
        clock.spend(_SECONDS_PER_CALL + (self.generation - before) * self._pace)

    def _step(self, most: int) -> None:
        source, board = self._source, self._board
        name, together = ("step_many", source.generations) if most >= source.generations else ("step_once", 1)
        step, wrap_ghosts = (device().kernel(source.text, kernel) for kernel in (name, "wrap_ghosts"))
        band, threads = self._band_and_threads(step)
        work = board.depth * board.height * board.stride * source.instructions * together
        with uninterrupted():
            for _ in range(min(most // together, _LAUNCHES_PER_CALL, 1 + _INSTRUCTIONS_PER_CALL // work)):
                if self._wraps:
                    wrap_ghosts.launch(board.rows, self._record, self._buffers[0], together)
                step.launch(threads, self._record, *self._buffers, band)
                self._buffers.reverse()
                self.generation += together
            device().wait()

    def _shorten_replay(self) -> None:
        """Fetch the cells now and then, so that a failure of the device loses only its last few seconds of work."""
        due = max(_LEAST_SECONDS_PER_FETCH, _STEPPING_PER_FETCH * self._board.nbytes * _SECONDS_PER_BYTE_FETCHED)
        cells = self.view()
        if cells.replay.generations * self._pace > due and memory.fits(_HOST_BOARDS * cells.nbytes):
            self._replay = Replay(self.world, cells.on_host), self.generation

    def _band_and_threads(self, step: DeviceKernel) -> tuple[int, int]:
        """Return the number of rows in a band, and the number of threads to launch.

        Each band steps some rows of its neighbours again, so there are only enough bands to fill the device once.
        """
        walks_per_band = self._board.stride // self._source.words * self._board.depth
        bands = max(1, step.resident_threads // LANES * _WRITING_LANES // walks_per_band)
        band = min(max(-(-self._board.height // bands), _LEAST_BAND), _MOST_BAND)
        walks = walks_per_band * -(-self._board.height // band)
        return band, -(-walks // _WRITING_LANES) * LANES

    def view(self) -> DeviceCells:
        replay, leads_to = self._replay
        replay = replay._replace(generations=replay.generations + self.generation - leads_to)
        return DeviceCells(self._buffers[0], self._box, self._board.planes, replay)


def _speed() -> Speed:
    return device().speed if is_open() else _MODEST_DEVICE


def _seconds_per_pass(board: DeviceBoard) -> float:
    """Return the time to read the board and write it again."""
    return 2 * board.nbytes / (_SHARE_OF_BANDWIDTH * _speed().bytes)


def _pace(world: World, board: DeviceBoard) -> float:
    """Return the seconds for a generation. The slowest of the gates, the memory and the launches sets them."""
    instructions = board.depth * board.height * board.stride * circuit_for(world.rule).gates * _INSTRUCTIONS_PER_GATE
    together = _USUAL_GENERATIONS if world.space.dimensions == 2 else 1
    return max(instructions / _speed().instructions, max(_seconds_per_pass(board), _SECONDS_PER_LAUNCH) / together)
