"""The sparse engine, which holds a list of cells and steps it with NumPy. It has no compiled code to load.

A candidate is a cell that has a non-empty cell among its inputs. All other cells stay empty. A reading is one non-empty
cell as one candidate sees it, and time and memory are proportional to the number of readings.
"""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock, memory, work
from lifeplus.base.errors import Message
from lifeplus.compiler.circuit import Op
from lifeplus.compiler.python import gathered_function
from lifeplus.compiler.tree_lookup import lookup_table
from lifeplus.engines.engine import Engine, Forecast, Workload, circuit_of
from lifeplus.engines.halo import with_halo
from lifeplus.storage import CellList, Cells, Listing, Points, States, distinct
from lifeplus.world import World
from lifeplus.world.rules.ranges import MAX_RANGE
from lifeplus.world.rules.stepping import Conditions, DecisionTree, RunningSums, TransitionList

_BYTES_PER_READING = 100

_Method = tuple[Points, Callable[[Points, NDArray[np.intp], States], States]]
"""The offsets from a cell to its inputs, of which one is the cell itself, and a function for the next states.

The function takes `candidates`, `readers` and `states`, and returns the next state of each candidate.
`readers[offset, k]` is the index of the candidate that sees cell k at that offset, and cell k is in `states[k]`.
"""


class Sparse(Engine):
    name = "sparse"
    steppings, reach, needs_circuit = (Conditions, DecisionTree, TransitionList, RunningSums), MAX_RANGE, False

    def _load(self, cells: Cells) -> None:
        self._cells = cells

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return Message("the rule gives birth in empty space") if world.rule.stepping.fills_space else None

    @classmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        readings = workload.cells.population * (len(workload.world.rule.neighbourhood) + 1)
        if not memory.fits(readings * _BYTES_PER_READING):
            return None
        return Forecast(0, workload.prices.sparse_step + readings * workload.prices.sparse_reading)

    def advance(self, most: int) -> None:
        if self._cells.population:
            self.generation, self._cells = self.generation + 1, stepped(self.world, self._cells)
        else:
            self.generation += most

    def view(self) -> Cells:
        return self._cells


def stepped(world: World, cells: Cells) -> CellList:
    """Return the next generation of the cells."""
    space = world.space
    offsets, next_states = _method_for(world)
    readings = cells.population * len(offsets)
    memory.require(readings * _BYTES_PER_READING, Message("stepping a list of {:,} cells", cells.population))
    clock.spend(work_to_step(world, cells.population))
    points, given = with_halo(space, cells.listed()) if space.joined_edges else cells.listed()
    reached = (points - offsets[:, np.newaxis]).reshape(-1, points.shape[1])
    if space.is_plain_torus:
        reached = space.wrapped(reached)
    firsts, readers = distinct(reached)
    candidates = reached[firsts]
    states = next_states(candidates, readers.reshape(len(offsets), -1), given)
    if space.has_walls or space.joined_edges:
        states[~space.holds(candidates)] = 0
    live = states.nonzero()[0]
    return CellList(candidates[live], states[live])


def work_to_step(world: World, population: int) -> float:
    return work.ENGINES.sparse_step + population * len(_method_for(world)[0]) * work.ENGINES.sparse_reading


@lru_cache(maxsize=16)
def _method_for(world: World) -> _Method:
    if isinstance(world.rule.stepping, RunningSums):
        return _method_of_sums(world, world.rule.stepping)
    offsets, next_states = local_rule(world)
    return offsets, lambda candidates, readers, states: next_states(candidates, _seen(candidates, readers, states))


@lru_cache(maxsize=16)
def local_rule(world: World) -> tuple[Points, Callable[[Points, States], States]]:
    """Return the offsets from a cell to its inputs, and a function for the next states.

    The function takes some cells' places, and the states that those cells see, indexed [offset, cell].
    """
    match world.rule.stepping:
        case DecisionTree() as tree:
            return np.array(tree.offsets), partial(_by_tree, lookup_table(tree))
        case TransitionList() as transitions:
            return np.array(transitions.offsets), lambda _, seen: transitions.looked_up(seen)
        case RunningSums() as sums:
            offsets, from_readings = _method_of_sums(world, sums)
            return offsets, partial(_as_readings, from_readings)
    return _local_rule_of_circuit(world)


def seen_around(cells: Listing, offsets: Points) -> tuple[Points, States]:
    """Return the candidates in unbounded space, and the states that they see, indexed [offset, candidate]."""
    reached = (cells.points - offsets[:, np.newaxis]).reshape(-1, offsets.shape[1])
    firsts, readers = distinct(reached)
    return reached[firsts], _seen(firsts, readers.reshape(len(offsets), -1), cells.states)


def _seen(candidates: Points, readers: NDArray[np.intp], states: States) -> States:
    """Return the states that the candidates see, indexed [offset, candidate]."""
    seen = np.zeros((len(readers), len(candidates)), np.uint8)
    seen[np.arange(len(seen))[:, np.newaxis], readers] = states
    return seen


def _as_readings(next_states: Callable[..., States], candidates: Points, seen: States) -> States:
    """Give a method each state that is seen as a cell of its own. One spare candidate takes all its other readings."""
    offsets, columns = seen.nonzero()
    readers = np.full((len(seen), len(columns)), len(candidates))
    readers[offsets, np.arange(len(columns))] = columns
    return next_states(np.vstack([candidates, candidates[:1]]), readers, seen[offsets, columns])[:-1]


def _by_tree(table: NDArray[np.uint32], candidates: Points, seen: States) -> States:
    at = np.zeros(len(candidates), np.uint32)
    for states in seen:
        at = table[at + states]
    return at.astype(np.uint8)


def _local_rule_of_circuit(world: World) -> tuple[Points, Callable[[Points, States], States]]:
    """Run the circuit on integers that have one bit for each candidate."""
    inputs, generation = gathered_function(circuit_of(world))
    offsets = sorted({(0,) * world.space.dimensions, *(offset for _, offset in inputs)})
    rows = [(node, offsets.index(offset)) for node, offset in inputs]
    plane_bits = (1 << np.arange(world.rule.planes, dtype=np.uint8)).reshape(-1, 1, 1)

    def next_states(candidates: Points, seen: States) -> States:
        packed = np.packbits(seen & plane_bits, axis=-1, bitorder="little")
        gathered = [
            packed[node.index, row]
            if node.op is Op.STATE
            else np.packbits(
                candidates[:, node.index] == world.space.bounce_layer(node.index, node.sign), bitorder="little"
            )
            for node, row in rows
        ]
        values = [int.from_bytes(octets.tobytes(), "little") for octets in gathered]
        later = np.zeros(len(candidates), np.uint8)
        for plane, value in enumerate(generation(values, (1 << len(later)) - 1)):
            octets = np.frombuffer(value.to_bytes(packed.shape[-1], "little"), np.uint8)
            later |= np.unpackbits(octets, count=len(later), bitorder="little") << plane
        return later

    return np.array(offsets), next_states


def _method_of_sums(world: World, sums: RunningSums) -> _Method:
    reach, is_read = world.rule.reach, np.any(sums.weights, axis=0)
    is_read[reach, reach] = True
    offsets = np.argwhere(is_read)[:, ::-1] - reach
    weights_by_parity = [weights[is_read, np.newaxis] for weights in sums.weights]
    centre = np.flatnonzero(~offsets.any(axis=1))[0]

    def next_states(candidates: Points, readers: NDArray[np.intp], states: States) -> States:
        values, own = np.take(sums.values, states), np.zeros(len(candidates), np.uint8)
        own[readers[centre]] = states
        totals = [np.bincount(readers.ravel(), (weights * values).ravel(), len(own)) for weights in weights_by_parity]
        total = np.where((candidates.sum(axis=1) + world.space.parity) % 2, totals[-1], totals[0])
        later = np.zeros_like(own)
        if sums.has_dying_states:
            np.add(own, 1, out=later, where=(own > 0) & (own < len(sums.values) - 1))
        for state, ranges, next_state in sums.transitions:
            ends = [end for one in ranges for end in (one.start, one.stop)]
            later[(own == state) & (np.searchsorted(ends, total, "right") % 2 == 1)] = next_state
        return later

    return offsets, next_states
