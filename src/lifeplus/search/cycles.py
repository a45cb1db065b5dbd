"""Finding when, and with what period, a game on a board repeats, by Brent's method."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled, inner
from lifeplus.engines.jit.intrinsics import call

Longs = NDArray[np.int64]

EXTINCT, NO_REPEAT = 0, -1
"""In place of a period."""

ENDING = np.dtype([("since", np.int64), ("period", np.int64)])


class Boards(NamedTuple):
    """Two games, each in two buffers that take turns. A buffer is a board's, with the word before it."""

    kernel: int
    layout: int
    task: Longs
    """Steps the whole board."""
    buffers: Longs
    """[game, parity, word]"""
    cell_bits: Longs
    """The bits of a buffer that are cells of the board."""


@compiled
def play_boards(
    boards: Boards, starts: Longs, limit: int, endings: NDArray[np.void], cancelled: NDArray[np.uint8]
) -> None:
    """Each start is a buffer. An ending is found if since + period is within the limit."""
    for number in range(len(starts)):
        period = _period(boards, starts[number], limit, cancelled)
        since = 0 if period == NO_REPEAT else _since(boards, starts[number], period, cancelled)
        if period == 1 and not _any_cells(boards.buffers[0, since & 1], boards.cell_bits):
            period = EXTINCT
        endings[number]["since"], endings[number]["period"] = since, period if since + period <= limit else NO_REPEAT


@inner
def _copy(source: Longs, target: Longs) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@inner
def _step(boards: Boards, game: int, generation: int) -> None:
    source, target = boards.buffers[game, generation & 1, 1:], boards.buffers[game, ~generation & 1, 1:]
    addresses = np.int64(source.ctypes.data), np.int64(target.ctypes.data), np.int64(boards.task.ctypes.data)
    call(boards.kernel, (boards.layout, *addresses, np.int64(1), np.int64(1)))


@inner
def _differ(one: Longs, other: Longs, cell_bits: Longs) -> bool:
    k = 0
    while k < len(one) and not (one[k] ^ other[k]) & cell_bits[k]:
        k += 1
    return k < len(one)


@inner
def _any_cells(buffer: Longs, cell_bits: Longs) -> bool:
    seen = 0
    for k in range(len(buffer)):
        seen |= buffer[k] & cell_bits[k]
    return seen != 0


@inner
def _period(boards: Boards, start: Longs, limit: int, cancelled: NDArray[np.uint8]) -> int:
    """Each generation is compared with one that is kept, at doubling intervals, and last at the limit."""
    game, kept, kept_at = boards.buffers[0], boards.buffers[1, 0], 0
    _copy(start, game[0])
    _copy(start, kept)
    for generation in range(1, 2 * limit + 1):
        if cancelled[0]:
            break
        _step(boards, 0, generation - 1)
        if not _differ(game[generation & 1], kept, boards.cell_bits):
            return generation - kept_at
        if generation == min(2 * kept_at + 1, limit):
            _copy(game[generation & 1], kept)
            kept_at = generation
    return NO_REPEAT


@inner
def _since(boards: Boards, start: Longs, period: int, cancelled: NDArray[np.uint8]) -> int:
    """Game 1 runs a period ahead of game 0, until they agree."""
    behind, ahead, lead = boards.buffers[0], boards.buffers[1], 0
    _copy(start, behind[0])
    _copy(start, ahead[0])
    while not cancelled[0] and (lead < period or _differ(behind[lead - period & 1], ahead[lead & 1], boards.cell_bits)):
        if lead >= period:
            _step(boards, 0, lead - period)
        _step(boards, 1, lead)
        lead += 1
    return lead - period
