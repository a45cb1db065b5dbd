"""Stepping a list of cells, in each of the ways that a rule may ask for.

A candidate is a cell that has a non-empty cell among its inputs. All other cells stay empty. A reading is one non-empty
cell as one candidate sees it, and time and memory are proportional to the number of readings.
"""

from abc import ABC, abstractmethod
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeplus.base import clock, memory, work
from lifeplus.base.errors import Message
from lifeplus.compiler.circuit import Op
from lifeplus.compiler.python import gathered_function
from lifeplus.compiler.tree_lookup import lookup_table
from lifeplus.engines.engine import circuit_of
from lifeplus.engines.halo import with_halo
from lifeplus.storage import CellList, Cells, Points, States, distinct
from lifeplus.world import World
from lifeplus.world.rules.stepping import DecisionTree, RunningSums, TransitionList

BYTES_PER_READING = 100


def stepped(world: World, cells: Cells) -> CellList:
    """Return the next generation of the cells."""
    return _stepper(world).stepped(cells)


class _Stepper(ABC):
    """Finds the candidates, and leaves their next states to a subclass."""

    def __init__(self, world: World, offsets: ArrayLike) -> None:
        """`offsets` lead from a cell to its inputs, of which one is the cell itself."""
        self.space, self.offsets = world.space, np.array(offsets)[:, np.newaxis]

    def stepped(self, cells: Cells) -> CellList:
        readings = cells.population * len(self.offsets)
        memory.require(readings * BYTES_PER_READING, Message("stepping a list of {:,} cells", cells.population))
        clock.spend(work.ENGINES.sparse_step + readings * work.ENGINES.sparse_reading)
        points, given = with_halo(self.space, cells.listed()) if self.space.joined_edges else cells.listed()
        reached = (points - self.offsets).reshape(-1, points.shape[1])
        if self.space.is_plain_torus:
            reached = self.space.wrapped(reached)
        firsts, readers = distinct(reached)
        candidates = reached[firsts]
        states = self._next_states(candidates, readers.reshape(len(self.offsets), -1), given)
        if self.space.has_walls or self.space.joined_edges:
            states[~self.space.holds(candidates)] = 0
        live = states.nonzero()[0]
        return CellList(candidates[live], states[live])

    @abstractmethod
    def _next_states(self, candidates: Points, readers: NDArray[np.intp], states: States) -> States:
        """Return the next state of each candidate.

        `readers[offset, k]` is the index of the candidate that sees cell k at that offset. Cell k is in `states[k]`.
        """


def _seen(candidates: Points, readers: NDArray[np.intp], states: States) -> States:
    """Return the states that the candidates see, indexed [offset, candidate]."""
    seen = np.zeros((len(readers), len(candidates)), np.uint8)
    seen[np.arange(len(seen))[:, np.newaxis], readers] = states
    return seen


class _CircuitStepper(_Stepper):
    """Runs the circuit on integers that have one bit for each candidate."""

    def __init__(self, world: World) -> None:
        self.inputs, self.function = gathered_function(circuit_of(world))
        offsets = sorted({(0,) * world.space.dimensions, *(offset for _, offset in self.inputs)})
        super().__init__(world, offsets)
        self.rows = [offsets.index(offset) for _, offset in self.inputs]
        self.plane_bits = (1 << np.arange(world.rule.planes, dtype=np.uint8)).reshape(-1, 1, 1)

    def _next_states(self, candidates: Points, readers: NDArray[np.intp], states: States) -> States:
        packed = np.packbits(_seen(candidates, readers, states) & self.plane_bits, axis=-1, bitorder="little")
        inputs = [
            _as_int(packed[node.index, row] if node.op is Op.STATE else self._wall(candidates, node.index, node.sign))
            for (node, _), row in zip(self.inputs, self.rows, strict=True)
        ]
        later = np.zeros(len(candidates), np.uint8)
        for plane, value in enumerate(self.function(inputs, (1 << len(later)) - 1)):
            octets = np.frombuffer(value.to_bytes(packed.shape[-1], "little"), np.uint8)
            later |= np.unpackbits(octets, count=len(later), bitorder="little") << plane
        return later

    def _wall(self, points: Points, axis: int, sign: int) -> NDArray[np.uint8]:
        """Return a bit for each point, which is set if births beyond that wall bounce to the point's layer."""
        return np.packbits(points[:, axis] == self.space.bounce_layer(axis, sign), bitorder="little")


def _as_int(octets: NDArray[np.uint8]) -> int:
    return int.from_bytes(octets.tobytes(), "little")


class _TreeStepper(_Stepper):
    def __init__(self, world: World, tree: DecisionTree) -> None:
        super().__init__(world, tree.offsets)
        self.table = lookup_table(tree)

    def _next_states(self, candidates: Points, readers: NDArray[np.intp], states: States) -> States:
        at = np.zeros(len(candidates), np.uint32)
        for seen in _seen(candidates, readers, states):
            at = self.table[at + seen]
        return at.astype(np.uint8)


class _ListStepper(_Stepper):
    def __init__(self, world: World, transitions: TransitionList) -> None:
        super().__init__(world, transitions.offsets)
        self.transitions = transitions

    def _next_states(self, candidates: Points, readers: NDArray[np.intp], states: States) -> States:
        return self.transitions.looked_up(_seen(candidates, readers, states))


class _SumsStepper(_Stepper):
    def __init__(self, world: World, sums: RunningSums) -> None:
        reach, is_read = world.rule.reach, np.any(sums.weights, axis=0)
        is_read[reach, reach] = True
        super().__init__(world, np.argwhere(is_read)[:, ::-1] - reach)
        self.sums, self.weights = sums, [weights[is_read, np.newaxis] for weights in sums.weights]
        self.centre = np.flatnonzero(~self.offsets.any(axis=(1, 2)))[0]

    def _next_states(self, candidates: Points, readers: NDArray[np.intp], states: States) -> States:
        values, own = np.take(self.sums.values, states), np.zeros(len(candidates), np.uint8)
        own[readers[self.centre]] = states
        totals = [np.bincount(readers.ravel(), (weights * values).ravel(), len(own)) for weights in self.weights]
        total = np.where((candidates.sum(axis=1) + self.space.parity) % 2, totals[-1], totals[0])
        later = np.zeros_like(own)
        if self.sums.has_dying_states:
            np.add(own, 1, out=later, where=(own > 0) & (own < len(self.sums.values) - 1))
        for state, listed, next_state in self.sums.transitions:
            ends = [end for sums in listed for end in (sums.start, sums.stop)]
            later[(own == state) & (np.searchsorted(ends, total, "right") % 2 == 1)] = next_state
        return later


@lru_cache(maxsize=16)
def _stepper(world: World) -> _Stepper:
    match world.rule.stepping:
        case DecisionTree() as tree:
            return _TreeStepper(world, tree)
        case TransitionList() as transitions:
            return _ListStepper(world, transitions)
        case RunningSums() as sums:
            return _SumsStepper(world, sums)
    return _CircuitStepper(world)
