"""The opponent's compiled search: negamax with alpha-beta pruning, which steps each position with the rule's kernel.

A position is a dense board's buffer with the word before it. White's chips are its first plane, and black's its second.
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


class Table(NamedTuple):
    kernel: int
    layout: int
    task: Longs
    """Steps the whole board."""
    plane: int
    """The words from white's plane to black's."""
    rows: Longs
    """The word that holds each row of white's plane."""
    row_mask: int
    ghosts: Longs
    """[ghost]: its word and bit, and those of the cell that it copies."""
    squares: Longs
    """[move]: the word and the bit of its square."""
    positions: Longs
    """[ply, word]. The last is where a move is made before the step."""
    orders: Longs
    """[ply]: the moves, likeliest first."""
    scores: Longs
    stack: Longs
    """[ply]: ALPHA, BETA, and the place in the order of the NEXT move."""


@inner
def _play(table: Table, ply: int, move: int, player: int, is_last: bool) -> tuple[int, bool]:
    """Fill in the next ply's position. Returns its score for the mover, and whether the game is over."""
    before, moved, after = table.positions[ply], table.positions[-1], table.positions[ply + 1]
    for k in range(len(moved)):
        moved[k] = 0
    for row in table.rows:
        moved[row], moved[row + table.plane] = before[row] & table.row_mask, before[row + table.plane] & table.row_mask
    word, bit = table.squares[move, 0], 1 << table.squares[move, 1]
    if (moved[word] | moved[word + table.plane]) & bit:
        moved[word] &= ~bit
        moved[word + table.plane] &= ~bit
    else:
        moved[word + player * table.plane] |= bit
    for k in range(len(table.ghosts)):
        for start in 0, table.plane:
            cell = moved[start + table.ghosts[k, 2]] >> table.ghosts[k, 3] & 1
            moved[start + table.ghosts[k, 0]] |= cell << table.ghosts[k, 1]
    addresses = np.int64(moved[1:].ctypes.data), np.int64(after[1:].ctypes.data), np.int64(table.task.ctypes.data)
    call(table.kernel, (table.layout, *addresses, np.int64(1), np.int64(1)))

    own = other = 0
    for row in table.rows:
        own += bit_count(after[row + player * table.plane] & table.row_mask)
        other += bit_count(after[row + (1 - player) * table.plane] & table.row_mask)
    if is_last or not (own and other):
        return (WON - ply) * ((own > other) - (own < other)), True
    return _WHOLE_SHARE * (own - other) // (own + other), False


@inner
def _sort_moves(table: Table, ply: int, player: int, is_last: bool) -> None:
    """By what each leads to at once. Equal ones keep their order."""
    order, scores = table.orders[ply], table.scores
    for k in range(len(order)):
        move = order[k]
        score, _ = _play(table, ply, move, player, is_last)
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
def search(table: Table, player: int, depth: int, moves_left: int, steps: int) -> int:
    """Bring the best move to the front of the first order, and return how many of the `steps` are left.

    If they run out, the front is the best of those that were searched, among which is the move that was there before.
    """
    stack, count, ply = table.stack, table.orders.shape[1], 0
    stack[0, ALPHA], stack[0, BETA], stack[0, NEXT] = -2 * WON, 2 * WON, 0
    while steps > 0:
        if stack[ply, NEXT] < count and stack[ply, ALPHA] < stack[ply, BETA]:
            steps -= 1
            score, is_over = _play(
                table, ply, table.orders[ply, stack[ply, NEXT]], player ^ ply & 1, ply + 1 == moves_left
            )
            if not is_over and ply + 1 < depth:
                ply += 1
                stack[ply, ALPHA], stack[ply, BETA], stack[ply, NEXT] = -stack[ply - 1, BETA], -stack[ply - 1, ALPHA], 0
                if ply + 1 < depth:
                    _sort_moves(table, ply, player ^ ply & 1, ply + 1 == moves_left)
                    steps -= count
                continue
        elif ply:
            score, ply = -stack[ply, ALPHA], ply - 1
        else:
            break
        if score > stack[ply, ALPHA]:
            stack[ply, ALPHA] = score
            _to_front(table.orders[ply], stack[ply, NEXT])
        stack[ply, NEXT] += 1
    return steps
