"""The body of RLE and RLE3: runs such as `3o`, `2b` and `pA`, with `$` between rows and `/` between sheets.

A token is a count, which may be left out, and then a tag: a state, `$` or `/`.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import MAX_COORDINATE, TOO_FAR, Point, hull
from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.formats.text import START_LIMIT, check_lines, error_at
from lifeplus.storage import Cells, Tree, algebra, bits
from lifeplus.storage.runs import Integers, Runs
from lifeplus.storage.tree import MOST_CELLS_LISTED

_MAX_DIGITS = 19
_CHUNK = 1 << 16
_BYTES_PER_LISTED_CELL = 50  # each cell is held twice while the pieces are joined
_NEW_ROW, _NEW_SHEET, _PREFIX = 256, 257, 258
_COMMENT = re.compile(r"#.*")
_ZERO_COUNT = re.compile(r"^[\db$]*b0[$b][\db$]*\Z", re.MULTILINE)

_MEANINGS = np.zeros(128, np.int16)
_MEANINGS[ord("A") : ord("X") + 1] = range(1, 25)
_MEANINGS[ord("p") : ord("y") + 1] = _PREFIX
_MEANINGS[[ord("o"), ord("z"), ord("$"), ord("/")]] = 1, 1, _NEW_ROW, _NEW_SHEET
_LINE = re.compile(rb".{0,69}[^0-9p-y]")  # at most 70 characters, ending with a whole run
_POWERS_OF_TEN = 10 ** np.arange(19)


class Body(NamedTuple):
    cells: Cells
    """The first row starts at the origin."""
    extent: Point
    """How far the runs reach along each axis, counting dead cells too."""
    rows: int
    """How many rows there are in 2D, counting any empty ones at the end."""


def end_mark(text: str, start: int) -> int:
    """Where the `!` is that ends the runs, or else the text's length."""
    end = text.find("!", start) % (len(text) + 1)
    if text.find("#", start, end) < 0:
        return end
    check_lines(text)
    return next((mark.start() for mark in re.compile("#.*|!").finditer(text, start) if mark[0] == "!"), len(text))


def read_runs(
    text: str,
    start: int = 0,
    dimensions: int = 2,
    promised: Point | None = None,
    take_comment: Callable[[str, int], None] | None = None,
) -> Body:
    """Read from `start` to the `!`. `promised` is the size that a header gave, by which a cut is noticed.

    `take_comment` is given each `#` comment among the runs, and its line's number.
    """
    end, line, position = end_mark(text, start), 1, 0
    if take_comment and text.find("#", start, end) >= 0:
        for comment in _COMMENT.finditer(text, start, end):
            line, position = line + text.count("\n", position, comment.start()), comment.start()
            take_comment(comment[0], line)
    _check_spelling(text, start, end, dimensions)
    if zero := _ZERO_COUNT.search(text, start, min(end, start + START_LIMIT)):
        raise error_at(
            text, zero.start(), Message("a count of 0 stands where a live cell should; that is the letter o")
        )

    reader = _ChunkReader(dimensions)
    cells = _joined((reader.read(chunk) for chunk in _chunks(text, start, end) if not chunk.isdigit()), dimensions)
    if end == len(text):
        _check_whole(text, start, reader.extent, promised)
    return Body(cells, tuple(reader.extent), reader.cursor[1] + 1)


def _joined(pieces: Iterator[Cells], dimensions: int) -> Cells:
    """The union of the pieces. Each of them fits in memory, but together they may not."""
    held, nbytes = [], 0
    for piece in pieces:
        held.append(piece)
        memory.require(nbytes := nbytes + piece.nbytes, Message("the pattern"))
    box, population = hull(*(piece.bounds for piece in held)), sum(piece.population for piece in held)
    if box and not bits.is_compact(box, population):
        memory.require(_BYTES_PER_LISTED_CELL * population, Message("a list of {:,} cells", population))
    return algebra.concatenated(held, dimensions)


def _check_spelling(text: str, start: int, end: int, dimensions: int) -> None:
    allowed = "0-9bo.$A-Xp-z" + "/" * (dimensions == 3)
    alphabet = bytes(code for code in range(128) if re.match(f"[{allowed}]", chr(code)))
    has_blanks = any(text.find(blank, start, end) >= 0 for blank in " \t")
    if has_blanks or any(chunk.translate(None, alphabet) for chunk in _chunks(text, start, end)):
        for match in re.compile(rf"#.*|([^{allowed} \t\n])|([0-9])[ \t]+(?=[^\s#])").finditer(text, start, end):
            if match[1]:
                raise error_at(text, match.start(), Message("{} cannot stand among the cells of RLE", quoted(match[1])))
            if match[2]:
                raise error_at(text, match.start(), Message("a blank parts a count from its cell"))


def _check_whole(text: str, start: int, extent: list[int], promised: Point | None) -> None:
    """Refuse runs that have no `!` if they are surely cut off, and otherwise give a note."""
    end = len(text.rstrip())
    if any(chunk.isdigit() for chunk in _chunks(text, start, end)):
        raise error_at(text, end, Message("the pattern is cut off: it ends in the middle of a run"))
    if promised and any(reached < side for reached, side in zip(extent, promised, strict=True)):
        raise error_at(text, end, Message("the pattern is cut off: it has no '!' and is smaller than its header says"))
    note("The pattern has no '!' at its end, so its last row may be cut off.")


def _chunks(text: str, start: int, end: int) -> Iterator[bytes]:
    """The runs without comments or blanks, in pieces that stay in cache. Only the last may end in a bare count."""
    unfinished = b""
    while start < end:
        stop = min(start + _CHUNK, end)
        if text.find("#", start, stop) >= 0:  # a comment is taken whole
            stop = text.find("\n", stop, end) % (end + 1)
        tokens = unfinished + _COMMENT.sub("", text[start:stop]).encode("ascii", "replace").translate(None, b" \t\n")
        if whole := (tokens[:-1] if b"p" <= tokens[-1:] <= b"y" else tokens).rstrip(b"0123456789"):
            yield whole
        start, unfinished = stop, tokens[len(whole) :][-2 * _MAX_DIGITS :]  # too long a count stays too long
    if unfinished:
        yield unfinished


class _ChunkReader:
    """Reads the chunks of one body in order, and remembers where each one ended."""

    def __init__(self, dimensions: int) -> None:
        self.cursor, self.extent, self.population = [0] * dimensions, [0] * dimensions, 0

    def read(self, chunk: bytes) -> Cells:
        meanings, counts = _tokens_in(np.frombuffer(chunk, np.uint8))
        is_run = meanings < _NEW_ROW
        moves = [is_run, meanings == _NEW_ROW, meanings == _NEW_SHEET]
        resets = [~is_run, moves[2], np.zeros_like(is_run)]
        ends = [self._positions(axis, counts * moves[axis], resets[axis]) for axis in range(len(self.cursor))]
        if is_run.any():
            reach = [int(ends[0].max()), *(int(axis[is_run].max()) + 1 for axis in ends[1:])]
            self.extent = list(map(max, self.extent, reach))
        live = np.flatnonzero(is_run & (meanings > 0))
        lengths = counts[live]
        self.population += int(lengths.sum(dtype=np.float64))
        if self.population > MOST_CELLS_LISTED:
            raise FormatError("its runs hold {:,} live cells or more, over the limit of 10^9", self.population)
        starts = [ends[0][live] - lengths, *(axis[live] for axis in ends[1:])]
        return Runs(starts, lengths, meanings[live].astype(np.uint8)).cells()

    def _positions(self, axis: int, moves: Integers, resets: np.ndarray) -> Integers:
        """The coordinate along one axis after each token. A token either moves along that axis, or resets it to 0."""
        moves[0] += self.cursor[axis] * (not resets[0])
        at = np.flatnonzero(resets)
        stretches = np.r_[0, at]
        if np.add.reduceat(moves, stretches, dtype=np.float64).max() > 2 * MAX_COORDINATE + 1:
            raise FormatError(TOO_FAR)
        moves[at] = -np.add.reduceat(moves, stretches)[:-1]
        positions = np.cumsum(moves)
        self.cursor[axis] = int(positions[-1])
        return positions


def _tokens_in(codes: np.ndarray) -> tuple[np.ndarray, Integers]:
    """The meaning of each token (a state, or one of the marks), and its count."""
    tags = np.flatnonzero(codes - np.uint8(ord("0")) > 9)
    digits = np.diff(tags, prepend=-1) - 1
    counts = np.zeros(len(tags), np.uint64)
    if digits.max() > _MAX_DIGITS:
        raise FormatError("a count has over {} digits; {}", _MAX_DIGITS, TOO_FAR)
    longer = np.flatnonzero(digits)
    for place in range(digits.max()):
        counts[longer] += (codes[tags[longer] - place - 1] - ord("0")) * np.uint64(10**place)
        longer = longer[digits[longer] > place + 1]
    counts = np.clip(counts, 1, 4 * MAX_COORDINATE)  # no count, or 0, is 1; too large stays too large
    meanings = _MEANINGS[codes[tags]]
    prefixes = np.flatnonzero(meanings == _PREFIX)
    if len(prefixes):
        following = np.r_[codes, 0][tags[prefixes] + 1]
        paired = prefixes[(following >= ord("A")) & (following <= ord("X"))]
        meanings[prefixes] = 1  # on its own it is a live cell: old files mark cells with x, y and z
        meanings[paired] = 24 * (codes[tags[paired]].astype(np.int16) - ord("o")) + meanings[paired + 1]
        if meanings[paired].max(initial=0) > 255:
            raise FormatError("a state is over the limit of 255")
        meanings, counts = np.delete(meanings, paired + 1), np.delete(counts, paired + 1)
    return meanings, counts.astype(np.int64)


def write_body(cells: Cells, corner: Point, top_state: int, empty_rows: int = 0) -> Iterator[str]:
    """Yield the runs, which start at `corner`. States are `b` and `o` if there are two, and otherwise `.`, `A`, `B`...

    `empty_rows` says how many to write below the last cell.
    """
    lettered = max(top_state, cells.planes) > 1
    if isinstance(cells, Tree):  # a tree may lie too far from the origin to be listed
        cells, corner = cells.shifted(tuple(-at for at in corner)), (0,) * len(corner)
    cursor, unfinished = list(corner), b""
    for runs in Runs.batches(cells):
        *lines, unfinished = _LINE.findall(unfinished + _spelled(*_tokens_for(runs, cursor, corner, lettered)))
        yield b"\n".join([*lines, b""]).decode()
        cursor = runs.end
    ending = {0: b"!", 1: b"$!"}.get(empty_rows, b"%d$!" % empty_rows)
    yield b"\n".join([*_LINE.findall(unfinished + ending), b""]).decode()


def _tokens_for(runs: Runs, cursor: list[int], corner: Point, lettered: bool) -> tuple[Integers, np.ndarray]:
    """The counts, and the tags as two bytes: a prefix or 0, and a letter. Each run follows its moves in z, y and x."""
    dimensions = len(corner)
    counts = np.empty((len(runs.lengths), dimensions + 1), np.int64)
    restarts = np.zeros(len(runs.lengths), np.bool_)
    for column, axis in enumerate(reversed(range(dimensions))):
        ends = runs.starts[axis] + runs.lengths if axis == 0 else runs.starts[axis]
        before = np.concatenate([[cursor[axis]], ends[:-1]])
        counts[:, column] = moves = runs.starts[axis] - np.where(restarts, corner[axis], before)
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
