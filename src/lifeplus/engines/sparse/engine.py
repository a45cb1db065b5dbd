"""Stepping a list of cells."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, memory
from lifeplus.compiler.circuit import Op
from lifeplus.compiler.interpreter import program_for
from lifeplus.engines.engine import Engine, Forecast, Workload, circuit_of
from lifeplus.engines.halo import with_halo
from lifeplus.storage import CellList, Cells
from lifeplus.storage.cells import Points, States
from lifeplus.storage.points import distinct
from lifeplus.world import World
from lifeplus.world.space import Edge

_BYTES_PER_READING = 100
_SECONDS_PER_READING = 70e-9
_SECONDS_PER_STEP = 50e-6


class Sparse(Engine):
    name = "sparse"

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        self.world, self.threads = world, threads
        self._now = generation, cells  # one value, so that an interrupt cannot part them

    @property
    def generation(self) -> int:  # type: ignore[override]
        return self._now[0]

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        readings = workload.cells.population * (len(workload.world.rule.neighbourhood) + 1)
        if not memory.fits(readings * _BYTES_PER_READING):
            return None
        return Forecast(0, _SECONDS_PER_STEP + readings * _SECONDS_PER_READING)

    def advance(self, most: int) -> None:
        generation, cells = self._now
        self._now = (generation + 1, stepped(self.world, cells)) if cells.population else (generation + most, cells)

    def view(self) -> Cells:
        return self._now[1]


def stepped(world: World, cells: Cells) -> CellList:
    return _stepper(world).stepped(cells)


class _Stepper:
    """Works out every cell that has a non-empty cell among its inputs; all others stay empty."""

    def __init__(self, world: World) -> None:
        self.space = world.space
        self.program = program_for(circuit_of(world))
        centre = (0,) * world.space.dimensions
        offsets = sorted({centre, *(reading.offset for reading in self.program.inputs)})
        self.offsets = np.array(offsets)[:, np.newaxis]
        self.rows = [offsets.index(reading.offset) for reading in self.program.inputs]
        self.plane_bits = (1 << np.arange(world.rule.planes, dtype=np.uint8)).reshape(-1, 1, 1)

    def stepped(self, cells: Cells) -> CellList:
        memory.require(
            cells.population * len(self.offsets) * _BYTES_PER_READING, f"stepping a list of {cells.population:,} cells"
        )
        clock.spend(_SECONDS_PER_STEP + cells.population * len(self.offsets) * _SECONDS_PER_READING)
        listing = with_halo(self.space, cells.listed()) if self.space.joined_edges else cells.listed()
        candidates, seen = self._surroundings(*listing)
        packed = np.packbits(seen & self.plane_bits, axis=-1, bitorder="little")
        inputs = [
            _as_int(packed[node.index, row] if node.op is Op.STATE else self._wall(candidates, node.index, node.sign))
            for (node, _), row in zip(self.program.inputs, self.rows, strict=True)
        ]
        states = np.zeros(len(candidates), np.uint8)
        for plane, value in enumerate(self.program.run(inputs)):
            octets = np.frombuffer(value.to_bytes(packed.shape[-1] + 1, "little", signed=True), np.uint8)
            states |= np.unpackbits(octets, count=len(states), bitorder="little") << plane
        if self.space.has_walls or self.space.joined_edges:
            for axis, (first, last) in self.space.limits.items():
                states[(candidates[:, axis] < first) | (candidates[:, axis] > last)] = 0
        live = states.nonzero()[0]
        return CellList(candidates[live], states[live])

    def _surroundings(self, points: Points, states: States) -> tuple[Points, States]:
        """The cells to work out, in reading order, and the state that each sees, indexed [offset, cell]."""
        reached = (points - self.offsets).reshape(-1, points.shape[1])
        if self.space.edge is Edge.WRAP and not self.space.joined_edges:
            for axis, (first, last) in self.space.limits.items():
                reached[:, axis] = (reached[:, axis] - first) % (last - first + 1) + first
        firsts, places = distinct(reached)
        seen = np.zeros((len(self.offsets), len(firsts)), np.uint8)
        seen[np.arange(len(seen))[:, np.newaxis], places.reshape(len(seen), -1)] = states
        return reached[firsts], seen

    def _wall(self, points: Points, axis: int, sign: int) -> NDArray[np.uint8]:
        first, last = self.space.limits[axis]
        return np.packbits(points[:, axis] == (first + 1 if sign < 0 else last - 1), bitorder="little")


_stepper = lru_cache(maxsize=16)(_Stepper)


def _as_int(octets: NDArray[np.uint8]) -> int:
    return int.from_bytes(octets.tobytes(), "little")
