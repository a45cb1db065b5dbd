"""The opponent's compiled search: negamax with alpha-beta pruning, which steps each position with the rule's kernel.

A position is one spare word followed by a dense board's buffer. The first plane has white's chips, the second black's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled, inner
from lifeplus.engines.jit.intrinsics import bit_count, call

Longs = NDArray[np.int64]

WON = 1 << 20
"""A win scores this, less the moves that it takes. Any other score is far smaller."""
MOST_DEPTH = 12
_WHOLE_SHARE = 1 << 16
ALPHA, BETA, NEXT = range(3)


class SearchMemory(NamedTuple):
    """All that the search reads and writes. A ply is one level of the search, which is one move by one player."""

    kernel: int
    layout: int
    task: Longs
    """The kernel's task, which is to step the whole board."""
    plane: int
    """The distance in words from white's plane to black's."""
    rows: Longs
    """The word that holds each row of white's plane."""
    row_mask: int
    ghosts: Longs
    """[ghost]: the word and bit of the ghost, and then those of the cell that it copies."""
    squares: Longs
    """[move]: the word and the bit of its square."""
    positions: Longs
    """[ply, word]. The last row is a spare position, in which a move is made before the board is stepped."""
    orders: Longs
    """[ply]: the moves in the order in which they are tried."""
    scores: Longs
    stack: Longs
    """[ply]: ALPHA, BETA, and the place in the order of the NEXT move."""


@inner
def _play(memory: SearchMemory, ply: int, move: int, player: int, is_last: bool) -> tuple[int, bool]:
    """Fill in the next ply's position. Return its score for the mover, and whether the game is over."""
    before, moved, after = memory.positions[ply], memory.positions[-1], memory.positions[ply + 1]
    for k in range(len(moved)):
        moved[k] = 0
    for row in memory.rows:
        moved[row], moved[row + memory.plane] = (
            before[row] & memory.row_mask,
            before[row + memory.plane] & memory.row_mask,
        )
    word, bit = memory.squares[move, 0], 1 << memory.squares[move, 1]
    if (moved[word] | moved[word + memory.plane]) & bit:
        moved[word] &= ~bit
        moved[word + memory.plane] &= ~bit
    else:
        moved[word + player * memory.plane] |= bit
    for k in range(len(memory.ghosts)):
        for start in 0, memory.plane:
            cell = moved[start + memory.ghosts[k, 2]] >> memory.ghosts[k, 3] & 1
            moved[start + memory.ghosts[k, 0]] |= cell << memory.ghosts[k, 1]
    addresses = np.int64(moved[1:].ctypes.data), np.int64(after[1:].ctypes.data), np.int64(memory.task.ctypes.data)
    call(memory.kernel, (memory.layout, *addresses, np.int64(1), np.int64(1)))

    own = other = 0
    for row in memory.rows:
        own += bit_count(after[row + player * memory.plane] & memory.row_mask)
        other += bit_count(after[row + (1 - player) * memory.plane] & memory.row_mask)
    if is_last or not (own and other):
        return (WON - ply) * ((own > other) - (own < other)), True
    return _WHOLE_SHARE * (own - other) // (own + other), False


@inner
def _sort_moves(memory: SearchMemory, ply: int, player: int, is_last: bool) -> None:
    """Sort a ply's moves by the score that each gives at once. Moves with equal scores keep their order."""
    order, scores = memory.orders[ply], memory.scores
    for k in range(len(order)):
        move = order[k]
        score, _ = _play(memory, ply, move, player, is_last)
        while k and scores[k - 1] < score:
            order[k], scores[k], k = order[k - 1], scores[k - 1], k - 1
        order[k], scores[k] = move, score


@inner
def _to_front(order: Longs, place: int) -> None:
    move = order[place]
    for k in range(place, 0, -1):
        order[k] = order[k - 1]
    order[0] = move


@compiled
def search(memory: SearchMemory, player: int, depth: int, moves_left: int, steps: int) -> int:
    """Bring the best move to the front of the first order, and return how many of the `steps` are left.

    If the steps run out, the front move is the best that was searched. The earlier front move is always searched first.
    """
    stack, count, ply = memory.stack, memory.orders.shape[1], 0
    stack[0, ALPHA], stack[0, BETA], stack[0, NEXT] = -2 * WON, 2 * WON, 0
    while steps > 0:
        if stack[ply, NEXT] < count and stack[ply, ALPHA] < stack[ply, BETA]:
            steps -= 1
            score, is_over = _play(
                memory, ply, memory.orders[ply, stack[ply, NEXT]], player ^ ply & 1, ply + 1 == moves_left
            )
            if not is_over and ply + 1 < depth:
                ply += 1
                stack[ply, ALPHA], stack[ply, BETA], stack[ply, NEXT] = -stack[ply - 1, BETA], -stack[ply - 1, ALPHA], 0
                if ply + 1 < depth:
                    _sort_moves(memory, ply, player ^ ply & 1, ply + 1 == moves_left)
                    steps -= count
                continue
        elif ply:
            score, ply = -stack[ply, ALPHA], ply - 1
        else:
            break
        if score > stack[ply, ALPHA]:
            stack[ply, ALPHA] = score
            _to_front(memory.orders[ply], stack[ply, NEXT])
        stack[ply, NEXT] += 1
    return steps
