"""`step`, which steps boards that are given as a NumPy array."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeplus.base import memory, work
from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import LifeError, Message, RuleError
from lifeplus.base.quantities import whole_number
from lifeplus.compiler.step import has_circuit
from lifeplus.engines.jit.threads import run_together, thread_count
from lifeplus.position import Position
from lifeplus.position.arrangement import as_array, as_states
from lifeplus.simulation.simulation import WORTH_WATCHING, Simulation
from lifeplus.storage import BitPlanes, States
from lifeplus.world import Edge, Rule, Space, World, WorldChoice

Boards = NDArray[Any]
"""States of any numeric type, indexed [board, y, x] or [board, z, y, x]."""

_WORK_ALONE = 400e-6  # for putting one board into an engine of its own, and taking it out again
_CELLS_PER_THREAD = 1 << 22  # cells times generations; with fewer, waking a thread costs more than it saves
_PACKING_GENERATIONS = 10  # packing and unpacking a batch take about as long as this many generations


def step(
    boards: ArrayLike,
    generations: int = 1,
    rule: str | Rule | World = "B3/S23",
    edge: str = "wrap",
    history: bool = False,
    threads: int | None = None,
) -> NDArray[Any]:
    """Return the boards that many generations later, in a new array of the same shape and type.

    The last axes are [y, x], or [z, y, x] under a 3D rule. Any axes before them are a batch. `edge` is "wrap", "absorb"
    or "reflect". With `history`, the result has a new first axis, which runs from generation 0 to the last.
    """
    given = as_array(boards)
    generations = whole_number(generations, Message("the number of generations"))
    threads, world = thread_count(threads), _world_for(given, rule, edge)
    shape = (generations + 1, *given.shape) if history else given.shape
    memory.require(math.prod(shape) * given.itemsize, Message("a {} array", format_size(shape)))
    result = np.empty(shape, given.dtype)
    if result.size:
        start = given.reshape(-1, *given.shape[-world.rule.dimensions :])
        frames = result.reshape(-1, *start.shape)
        if given.dtype == np.bool_:
            start, frames = start.view(np.uint8), frames.view(np.uint8)
        _step_live_cells(world, start, frames[0], 0 if history else generations, threads)
        for before, after in pairwise(frames):
            _step_live_cells(world, before, after, 1, threads)
    return result


def _world_for(boards: NDArray[Any], rule_given: str | Rule | World, edge: str) -> World:
    """Return the world of one board. If the rule's text names a board, its edges replace the default."""
    said, chosen = WorldChoice.from_keywords(rule_given), WorldChoice.from_keywords(edge=edge)
    rule = WorldChoice(said.rule, colours=said.colours).resolved().rule
    size = boards.shape[: -rule.dimensions - 1 : -1]
    if len(size) < rule.dimensions or not all(size):
        raise LifeError(
            "under {}, the last {} axes of the array are a board; this array has shape {}",
            rule,
            rule.dimensions,
            boards.shape,
        )
    if said.sizes and said.sizes != size:
        raise LifeError("the rule names a {} board, but the boards are {}", format_size(said.sizes), format_size(size))
    if min(size) < rule.least_side:
        raise LifeError("under {}, each side of a board needs at least {} cells", rule, rule.least_side)
    if rule.top_state > 1 and (boards.dtype == np.bool_ or (boards.dtype == np.int8 and rule.top_state > 127)):
        raise LifeError("{} has states up to {}, which an array of {} cannot hold", rule, rule.top_state, boards.dtype)
    edges = said if said.edge and chosen.edge in (None, Edge.WRAP) else chosen
    return World(rule, Space(size, edges.edge or Edge.WRAP, edges.joined_edges))


def _states(boards: Boards, rule: Rule) -> States:
    states = as_states(boards)
    if (top := int(states.max())) > rule.top_state:
        raise LifeError("the array has cells in state {}, and {} has none above {}", top, rule, rule.top_state)
    return states


def _step_live_cells(world: World, start: Boards, end: Boards, generations: int, threads: int) -> None:
    """Under birth on 0, engines hold the cells that differ from the background, but an array holds the live cells.

    An array has no generation that could say what the background is. So nothing lives beyond a wall, either.
    """
    rule = world.rule
    if not ((counting := rule.counting) and counting.hides_background):
        return _step(world, start, end, generations, threads)
    if rule.top_state > 1:
        raise RuleError("an array cannot be stepped under a rule with both marks and birth on 0")
    margin = rule.reach if world.space.has_walls else 0
    shape = (len(start), *(side + 2 * margin for side in start.shape[1:]))
    memory.require(3 * math.prod(shape), Message("a {} array", format_size(shape)))
    torus = replace(world, space=Space(shape[:0:-1], Edge.WRAP)) if margin else world
    live = _states(start, rule)
    for count in (1 for _ in range(generations)) if margin else [generations]:
        cells = np.pad(live, [(0, 0), *[(margin, margin)] * rule.dimensions])
        cells ^= not rule.strobes
        _step(torus, cells, cells, count, threads)
        np.minimum(cells, 1, out=cells)
        cells ^= not rule.strobes or count % 2 == 1
        live = cells[:, *(slice(margin, margin + side) for side in start.shape[1:])]
    end[:] = live
    return None


def _step(world: World, start: Boards, end: Boards, generations: int, threads: int) -> None:
    """Step the boards in whichever way is quicker. `end` may be `start` itself."""
    if _is_quicker_together(world, len(start), generations):
        _step_together(world, start, end, generations, threads)
        return
    box = Box.centred(start.shape[:0:-1])
    for before, after in zip(start, end, strict=True):
        cells = BitPlanes.from_array(_states(before, world.rule), box.min)
        simulation = Simulation(Position(cells, world=world), threads=threads)
        simulation.step(generations)
        after[:] = simulation.position.to_array()


def _is_quicker_together(world: World, count: int, generations: int) -> bool:
    """A batch costs the same however few boards it holds, and it cannot jump when a game repeats."""
    if count == 1 or generations > WORTH_WATCHING or not has_circuit(world.rule):
        return False
    from lifeplus.engines.board_batch import BoardBatch  # imported late, so that one small board never loads LLVM

    together = BoardBatch.pace(world) * (generations + _PACKING_GENERATIONS)
    alone = _WORK_ALONE + generations * work.ENGINES.integers_call + together / BoardBatch.count
    return together < min(count, BoardBatch.count) * alone and memory.fits(BoardBatch.bytes_for(world))


def _step_together(world: World, start: Boards, end: Boards, generations: int, threads: int) -> None:
    from lifeplus.engines.board_batch import BoardBatch

    firsts = range(0, len(start), BoardBatch.count)
    threads = min(threads, len(firsts), 1 + start.size * (generations + 1) // _CELLS_PER_THREAD)
    while threads > 1 and not memory.fits(threads * BoardBatch.bytes_for(world)):
        threads //= 2

    def turns(batch: BoardBatch, own_firsts: range) -> Iterator[None]:
        for first in own_firsts:
            batch.load(_states(start[first : first + batch.count], world.rule))
            remaining = generations
            while remaining:
                remaining -= batch.advance(remaining)
                yield
            batch.store(end[first : first + batch.count])

    run_together([turns(BoardBatch(world), firsts[k::threads]) for k in range(threads)])
