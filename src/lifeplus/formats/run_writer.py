"""Writing the body of RLE and RLE3."""

import re
from collections.abc import Iterator

import numpy as np

from lifeplus.base.box import Point
from lifeplus.storage import Cells, Tree
from lifeplus.storage.runs import Integers, Runs

_LINE = re.compile(rb".{0,69}[^0-9p-y]")  # at most 70 characters, ending with a whole run
_POWERS_OF_TEN = 10 ** np.arange(19)


def write_body(cells: Cells, corner: Point, top_state: int, empty_rows: int = 0) -> Iterator[str]:
    """Yield the runs, which start at `corner`. States are `b` and `o` if there are two, and otherwise `.`, `A`, `B`...

    `empty_rows` says how many to write below the last cell.
    """
    lettered = max(top_state, cells.planes) > 1
    if isinstance(cells, Tree):  # a tree may lie too far from the origin to be listed
        cells, corner = cells.shifted(tuple(-at for at in corner)), (0,) * len(corner)
    cursor, unfinished = list(corner), b""
    for runs in Runs.batches(cells):
        *lines, unfinished = _LINE.findall(unfinished + _spelled(*_tokens(runs, cursor, corner, lettered)))
        yield b"\n".join([*lines, b""]).decode()
        cursor = runs.end
    ending = {0: b"!", 1: b"$!"}.get(empty_rows, b"%d$!" % empty_rows)
    yield b"\n".join([*_LINE.findall(unfinished + ending), b""]).decode()


def _tokens(runs: Runs, cursor: list[int], corner: Point, lettered: bool) -> tuple[Integers, np.ndarray]:
    """The counts, and the tags as two bytes: a prefix or 0, and a letter. Each run follows its moves in z, y and x."""
    dimensions = len(corner)
    counts = np.empty((len(runs.lengths), dimensions + 1), np.int64)
    restarts = np.zeros(len(runs.lengths), np.bool_)
    for column, axis in enumerate(reversed(range(dimensions))):
        ends = runs.starts[axis] + runs.lengths if axis == 0 else runs.starts[axis]
        counts[:, column] = moves = runs.starts[axis] - np.where(restarts, corner[axis], np.r_[cursor[axis], ends[:-1]])
        restarts |= moves > 0
    counts[:, -1] = runs.lengths
    tags = np.empty(counts.shape, np.uint16)
    tags[:] = list((b"/$.A" if lettered else b"/$bo")[-dimensions - 1 :])
    if lettered:
        group, letter = np.divmod(runs.states.astype(np.uint16) - 1, 24)
        tags[:, -1] = np.where(group, group + ord("o") << 8, 0) + letter + ord("A")
    needed = np.flatnonzero(counts)
    return counts.ravel()[needed], tags.ravel()[needed]


def _spelled(counts: Integers, tags: np.ndarray) -> bytes:
    """The tokens as text. A count of 1 is left out."""
    prefixed = tags > 0xFF
    sizes = 1 + prefixed + (counts > 1)
    long = np.flatnonzero(counts > 9)
    sizes[long] += np.searchsorted(_POWERS_OF_TEN, counts[long], side="right") - 1
    lasts = np.cumsum(sizes) - 1
    text = np.empty(lasts[-1] + 1, np.uint8)
    text[lasts] = tags & 0xFF
    text[lasts[prefixed] - 1] = tags[prefixed] >> 8
    counted = np.flatnonzero(counts > 1)
    places, counts = (lasts - prefixed)[counted], counts[counted]
    while len(places):
        places = places - 1
        higher = counts // 10
        text[places] = counts - 10 * higher + ord("0")
        places, counts = places[higher > 0], higher[higher > 0]
    return text.tobytes()
