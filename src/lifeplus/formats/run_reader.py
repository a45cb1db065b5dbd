"""Reading the body of RLE and RLE3: runs such as `3o`, `2b`, `pA`, with `$` between rows and `/` between sheets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifeplus import memory
from lifeplus.box import MAX_COORDINATE, Point, hull
from lifeplus.errors import FormatError, note, quoted
from lifeplus.formats.text import check_lines, mistake
from lifeplus.storage import Cells, algebra, bits
from lifeplus.storage.quadtree import MOST_CELLS_LISTED
from lifeplus.storage.runs import Integers, Runs

_MAX_DIGITS = 19
_CHUNK = 1 << 16
_BYTES_PER_LISTED_CELL = 50  # in a piece and in the whole
_NEW_ROW, _NEW_SHEET, _PREFIX = 256, 257, 258
_TAGS = "bo.$A-Xp-y"
_COMMENT = re.compile(r"#.*")
_CHUNK_END = re.compile(rb"[^0-9p-y]")

_MEANINGS = np.zeros(128, np.int16)
_MEANINGS[ord("A") : ord("X") + 1] = range(1, 25)
_MEANINGS[ord("p") : ord("y") + 1] = _PREFIX
_MEANINGS[[ord("o"), ord("$"), ord("/")]] = 1, _NEW_ROW, _NEW_SHEET


class Body(NamedTuple):
    cells: Cells
    """Counted from the origin."""
    extent: Point
    """How far the runs reach, dead ones too."""
    comments: list[str]
    """The `#` lines among them."""


def read_body(text: str, start: int, dimensions: int, promised: Point | None) -> Body:
    """Read from `start` to the `!`. `promised` is the size that a header gave, by which a cut is noticed."""
    comments: list[str] = []
    end = text.find("!", start)
    if "#" in text[start : None if end < 0 else end]:
        check_lines(text[start:])
        end = next((match.start() for match in re.compile("#.*|!").finditer(text, start) if match[0] == "!"), -1)
        comments = _COMMENT.findall(text, start, len(text) if end < 0 else end)
    body = text[start : None if end < 0 else end]
    tokens = (_COMMENT.sub("", body) if comments else body).encode("ascii", "replace").translate(None, b" \t\n")
    _check_spelling(text, start, body, tokens, dimensions)

    reader = _Reader(dimensions)
    cells = _joined(map(reader.read, _chunks(tokens.rstrip(b"0123456789"))), dimensions)
    if end < 0:
        _check_whole(text, tokens, reader.extent, promised)
    return Body(cells, tuple(reader.extent), comments)


def _joined(pieces: Iterator[Cells], dimensions: int) -> Cells:
    """Each piece fits in memory, but together they may not."""
    held, nbytes = [], 0
    for piece in pieces:
        held.append(piece)
        memory.require(nbytes := nbytes + piece.nbytes, "the pattern")
    box, population = hull(*(piece.bounds for piece in held)), sum(piece.population for piece in held)
    if box and not bits.is_compact(box, population):
        memory.require(_BYTES_PER_LISTED_CELL * population, f"a list of {population:,} cells")
    return algebra.joined(held, dimensions)


def _check_spelling(text: str, start: int, body: str, tokens: bytes, dimensions: int) -> None:
    allowed = "0-9" + _TAGS + "/" * (dimensions == 3)
    alphabet = bytes(code for code in range(128) if re.match(f"[{allowed}]", chr(code)))
    if tokens.translate(None, alphabet) or " " in body or "\t" in body:
        for match in re.finditer(rf"#.*|([^{allowed} \t\n])|([0-9])[ \t]+(?=[^\s#])", body):
            if match[1]:
                raise mistake(text, start + match.start(), f"{quoted(match[1])} cannot stand among the cells of RLE")
            if match[2]:
                raise mistake(text, start + match.start(), "a blank parts a count from its cell")


def _check_whole(text: str, tokens: bytes, extent: list[int], promised: Point | None) -> None:
    end = len(text.rstrip())
    if tokens[-1:].isdigit():
        raise mistake(text, end, "the pattern is cut off: it ends in the middle of a run")
    if promised and any(reached < side for reached, side in zip(extent, promised, strict=True)):
        raise mistake(text, end, "the pattern is cut off: it has no '!' and is smaller than its header says")
    if promised:
        note("The pattern has no '!' at its end, so its last row may be cut off.")


def _chunks(tokens: bytes) -> Iterator[bytes]:
    """Pieces that stay in cache, and split no run."""
    start = 0
    while start < len(tokens):
        last = _CHUNK_END.search(tokens, start + _CHUNK)
        end = last.end() if last else len(tokens)
        yield tokens[start:end]
        start = end


class _Reader:
    def __init__(self, dimensions: int) -> None:
        self.cursor, self.extent, self.population = [0] * dimensions, [0] * dimensions, 0

    def read(self, chunk: bytes) -> Cells:
        meanings, counts = _tokens(np.frombuffer(chunk, np.uint8))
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
            raise FormatError(f"its runs hold {self.population:,} live cells or more, over the limit of 10^9")
        starts = [ends[0][live] - lengths, *(axis[live] for axis in ends[1:])]
        return Runs(starts, lengths, meanings[live].astype(np.uint8)).cells()

    def _positions(self, axis: int, moves: Integers, resets: np.ndarray) -> Integers:
        """The coordinate after each token."""
        moves[0] += self.cursor[axis] * (not resets[0])
        at = np.flatnonzero(resets)
        stretches = np.r_[0, at]
        if np.add.reduceat(moves, stretches, dtype=np.float64).max() > 2 * MAX_COORDINATE + 1:
            raise FormatError("cells must lie within 10^18 of the origin")
        moves[at] = -np.add.reduceat(moves, stretches)[:-1]
        positions = np.cumsum(moves)
        self.cursor[axis] = int(positions[-1])
        return positions


def _tokens(codes: np.ndarray) -> tuple[np.ndarray, Integers]:
    """The meaning of each token (a state, or one of the marks), and its count."""
    tags = np.flatnonzero(codes - np.uint8(ord("0")) > 9)
    digits = np.diff(tags, prepend=-1) - 1
    counts = np.zeros(len(tags), np.uint64)
    if digits.max() > _MAX_DIGITS:
        raise FormatError(f"a count has {digits.max():,} digits; cells must lie within 10^18 of the origin")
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
        meanings[prefixes] = 1  # on its own it is a live cell: old files mark cells with x and y
        meanings[paired] = 24 * (codes[tags[paired]].astype(np.int16) - ord("o")) + meanings[paired + 1]
        if meanings[paired].max(initial=0) > 255:
            raise FormatError("a state is over the limit of 255")
        meanings, counts = np.delete(meanings, paired + 1), np.delete(counts, paired + 1)
    return meanings, counts.astype(np.int64)
