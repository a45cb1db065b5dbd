"""The computer's choice of a move. A level is a fixed amount of work, so a seed always gives the same move."""

from random import Random

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lifeplus.base.box import Point
from lifeplus.engines.dense.board import BitBoard
from lifeplus.engines.halo import ghost_ring
from lifeplus.game import alpha_beta
from lifeplus.game.alpha_beta import ALPHA, MOST_DEPTH, WON, Longs, SearchMemory
from lifeplus.position import Position
from lifeplus.storage import BitPlanes
from lifeplus.world import World

LEVELS = {1: (6, 1, 0), 2: (64, 2, 5000), 3: (96, MOST_DEPTH, 1_000_000)}
"""For each level: how many squares are considered, how many moves ahead it looks, and how many steps it may make.

The steps are for a board of up to 16 rows. A larger board gets fewer.
"""
_NEAR = 2  # cells; a chip farther from all others has no neighbour in common with them


def best_square(position: Position, player: int, moves_left: int | None, level: int, seed: int | None) -> Point:
    """Return the square on which to place or remove a chip. `player` is 0 for white and 1 for black."""
    most_squares, most_depth, steps = LEVELS[level]
    squares = _candidates(position, Random(seed))[:most_squares]
    _owner, memory = _memory_for(position, squares)
    steps = max(steps * 16 // max(len(memory.rows), 16), 2 * len(squares))
    for depth in range(1, min(most_depth, moves_left or most_depth) + 1):
        steps = alpha_beta.search(memory, player, depth, moves_left or 0, steps)
        if steps <= 0 or abs(memory.stack[0, ALPHA]) > WON // 2:
            break
    return tuple(squares[memory.orders[0, 0]].tolist())


def _candidates(position: Position, random: Random) -> Longs:
    """Return every square in a random order, except that the squares near a chip come first."""
    board = position.space.board
    assert board
    near = BitPlanes.window(position.storage, board.grown(_NEAR)).to_array().T > 0
    for axis in range(near.ndim):
        near = np.asarray(sliding_window_view(near, 2 * _NEAR + 1, axis).any(axis=-1))
    squares = np.argwhere(np.ones_like(near))
    order = np.array(random.sample(range(len(squares)), len(squares)))
    return np.asarray(squares[order[np.argsort(~near.ravel()[order], kind="stable")]] + board.min)


def _memory_for(position: Position, squares: Longs) -> tuple[object, SearchMemory]:
    """Return an owner and the search's memory. Keep the owner while searching, since that memory has its addresses."""
    world = position.world
    inner = world.space.board
    assert inner
    box = inner.grown(1) if world.space.joined_edges else inner
    board = BitBoard(world.without_edges if world.space.joined_edges else world, box.size)
    buffer = board.new_buffers()[0]
    position.storage.paint(board.cells_of(buffer), box)
    positions = np.zeros((MOST_DEPTH + 2, buffer.size + 1), np.int64)
    positions[0] = board.with_leading_word(buffer).view(np.int64)
    rows = np.unique(_places(board, np.argwhere(np.ones(inner.size)) + inner.min - box.min)[:, 0])
    kernel = board.kernel()
    return (board, kernel), SearchMemory(
        kernel=kernel.address,
        layout=board.layout_address,
        task=np.array([0, 0, box.size[-1]], np.int64),
        plane=buffer[0].size,
        rows=rows,
        row_mask=(1 << inner.size[0]) - 1 << inner.min[0] - box.min[0],
        ghosts=_ghosts(world, board, rows),
        squares=_places(board, squares - box.min),
        positions=positions,
        orders=np.tile(np.arange(len(squares), dtype=np.int64), (MOST_DEPTH, 1)),
        scores=np.zeros(len(squares), np.int64),
        stack=np.zeros((MOST_DEPTH, 3), np.int64),
    )


def _places(board: BitBoard, cells: Longs) -> Longs:
    """Return the word and the bit that hold each cell. No row of the game's boards is longer than a word."""
    _, _, rows, row_stride = board.shape
    row = cells[:, 1] + (cells[:, 2] * rows if cells.shape[1] == 3 else 0)
    return np.column_stack([1 + row * row_stride, cells[:, 0]]).astype(np.int64)


def _ghosts(world: World, board: BitBoard, rows: Longs) -> Longs:
    """Return `SearchMemory.ghosts`. On a plain torus only the ends of each row need them."""
    if world.space.joined_edges:
        return np.column_stack([_places(board, cells) for cells in ghost_ring(world.space)])
    wrapping = rows.tolist() if world.space.wraps(0) else []
    both_ends = [[(row, board.width, row, 0), (row - 1, 63, row, board.width - 1)] for row in wrapping]
    return np.array(both_ends, np.int64).reshape(-1, 4)
