"""Tables that say which rows can follow which, for one rule and one strip.

Three rows, one under another, are called `above`, `middle` and `below`, and the middle row's next generation is their
`result`. Rows that would give birth beside the strip have no result. The search asks two questions:

- Given `above`, `middle` and `result`, what can `below` be?
- Given `above` and `middle`, what can `result` be?

Each answer is a *set of rows*: an array of 64-bit words, in which bit `row % 64` of word `row // 64` stands for a row.
A table of whole answers would take gigabytes for a wide strip. But a cell sees only three columns, so an answer can be
put together from answers for *groups* of columns. Those tables take at most 4 MB, and are made in milliseconds.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.compiling import compiled, inlined, inner
from lifeplus.engines.jit.intrinsics import bytes_at, greatest, least, longs_at, trailing_zeros
from lifeplus.engines.jit.records import Record, integers, new_record, point_at, set_fields
from lifeplus.find.rows.strips import NO_BIT, Strip

_NO_RESULT = -1
TABLES = integers(
    "columns", "words", "bit_before", "second_bit_before", "rule", "mirrored",
    "below_0", "below_4", "below_7", "below_10", "low_results", "high_results",
)  # fmt: skip


class Tables:
    """The arrays that a `TABLES` record points at. They never change, so threads share them.

    `below_N` is for the group of columns that starts at column N. It is indexed by five bits of `above` and five of
    `middle`, which hold all that the group sees of them, and then by the group's bits of `result`. An entry has a bit
    for each value of that part of `below` which gives this result:

    - In `below_0` the part is bits 0 to 5, so an entry applies to every word of a set.
    - In `below_4` it is bits 0 to 7, so an entry is four words, which repeat along a set.
    - In `below_7` and `below_10` it is bits 6 to 11, so an entry has a bit for each word of a set.

    Columns 0 to 5 of a result choose a bit, and the others choose a word. Only bits 5 and 6 of `below` affect both, and
    their value is called the *seam*. `high_results[above >> 5, middle >> 5, word]` has a bit for each of the four seams
    that can give a result in that word. `low_results[those bits, above % 128, middle % 128]` is then the word.
    """

    def __init__(self, rule: bytes, strip: Strip) -> None:
        words = max(1 << strip.columns >> 6, 1)
        self.rule, self.mirrored = np.frombuffer(rule, np.uint8), strip.mirrored.astype(np.int64)
        self.below_0, self.below_4 = np.zeros((32, 32, 16), np.int64), np.zeros((32, 32, 8, 4), np.int64)
        self.below_7, self.below_10 = np.zeros((32, 32, 8), np.int64), np.zeros((32, 32, 8), np.int64)
        self.low_results, self.high_results = np.zeros((16, 128, 128), np.int64), np.zeros((128, 128, words), np.uint8)
        self.record = new_record(TABLES)
        before, second = strip.bits_before
        set_fields(self.record, columns=strip.columns, words=words, bit_before=before, second_bit_before=second)
        point_at(self.record, self)
        _fill(self.record, np.zeros((7, 4), np.int64))


@lru_cache(maxsize=1)
def tables_for(rule: bytes, strip: Strip) -> Tables:
    """`rule` has a cell's next state at `above << 6 | middle << 3 | below`, where each row has only three columns."""
    return Tables(rule, strip)


@inlined
def _pair(above: int, middle: int, first_bit: int) -> int:
    return (above >> first_bit & 31) << 5 | middle >> first_bit & 31


@inlined
def _possible_words(tables: Record, above: int, middle: int, result: int) -> int:
    """Return a bit for each word of the set of rows below that the columns from 7 on allow."""
    from_7 = longs_at(tables["below_7"])[_pair(above, middle, 6) << 3 | result >> 7 & 7]
    return int(from_7 & longs_at(tables["below_10"])[_pair(above, middle, 9) << 3 | result >> 10])


@inlined
def _word_below(tables: Record, above: int, middle: int, result: int, word: int) -> int:
    """Return one of the `_possible_words` of the set of rows below."""
    from_0 = longs_at(tables["below_0"])[_pair(above, middle, 0) << 4 | result & 15]
    return int(from_0 & longs_at(tables["below_4"])[_pair(above, middle, 3) << 5 | (result >> 4 & 7) << 2 | word & 3])


@inlined
def list_rows_below(tables: Record, above: int, middle: int, result: int, allowed: int, listing: int) -> int:
    """List the rows below that are in the set at `allowed`, in rising order, at `listing`. Return their number."""
    words, count = _possible_words(tables, above, middle, result), 0
    while words:
        word = trailing_zeros(words)
        rows = _word_below(tables, above, middle, result, word) & longs_at(allowed)[word]
        while rows:
            longs_at(listing)[count] = word << 6 | trailing_zeros(rows)
            count += 1
            rows &= rows - 1
        words &= words - 1
    return count


@inlined
def has_row_below(tables: Record, above: int, middle: int, result: int, allowed: int) -> bool:
    """Return whether `list_rows_below` would list any row."""
    words, rows = _possible_words(tables, above, middle, result), 0
    while words:
        word = trailing_zeros(words)
        rows |= _word_below(tables, above, middle, result, word) & longs_at(allowed)[word]
        words &= words - 1
    return rows != 0


@inlined
def results_word(tables: Record, above: int, middle: int, word: int) -> int:
    """Return one word of the set of results that two rows can have."""
    seams = bytes_at(tables["high_results"])[((above >> 5) << 7 | middle >> 5) * tables["words"] + word]
    return int(longs_at(tables["low_results"])[seams << 14 | (above & 127) << 7 | middle & 127])


@inlined
def _from_column_minus_2(tables: Record, row: int) -> int:
    return int(row << 2 | (row >> tables["bit_before"] & 1) << 1 | row >> tables["second_bit_before"] & 1)


@inner
def _result(tables: Record, above: int, middle: int, below: int, first: int, end: int) -> int:
    """Return the bits of the result from column `first` up to `end`, or `_NO_RESULT`.

    Column -1 is checked together with column 0, unless it is a mirror image.
    """
    above, middle = _from_column_minus_2(tables, above), _from_column_minus_2(tables, middle)
    below, result = _from_column_minus_2(tables, below), 0
    checks_before = first == 0 and tables["bit_before"] == NO_BIT
    for column in range(first - checks_before, least(end, tables["columns"] + 1)):
        left = column + 1
        cell = bytes_at(tables["rule"])[(above >> left & 7) << 6 | (middle >> left & 7) << 3 | below >> left & 7]
        if (column < 0 or column == tables["columns"]) and cell:
            return _NO_RESULT
        result |= cell << left
    return result >> first + 1


@inner
def _values(tables: Record, first_bit: int, bits: int) -> int:
    """Return the number of values that so many bits of a row can have. Bits beyond the strip are 0."""
    return int(1 << greatest(least(bits, tables["columns"] - first_bit), 0))


@inner
def _fill_below(tables: Record, table: int, first: int, end: int, first_bit_below: int, words: int) -> None:
    """Fill the table of rows below for the columns from `first` up to `end`, whose entries have so many words."""
    seen = greatest(first - 1, 0)
    for above in range(_values(tables, seen, 5)):
        for middle in range(_values(tables, seen, 5)):
            for below in range(least(_values(tables, first_bit_below, 8), 64 * words)):
                result = _result(tables, above << seen, middle << seen, below << first_bit_below, first, end)
                if result != _NO_RESULT:
                    entry = (above << 5 | middle) << end - first | result
                    longs_at(table)[entry * words + (below >> 6)] |= 1 << (below & 63)


@inner
def _fill_high_results(tables: Record) -> None:
    values = _values(tables, 5, 7)
    for above in range(values):
        for middle in range(values):
            for below in range(values):
                word = _result(tables, above << 5, middle << 5, below << 5, 6, 13)
                if word != _NO_RESULT:
                    bytes_at(tables["high_results"])[(above << 7 | middle) * tables["words"] + word] |= 1 << (below & 3)


@inner
def _fill_low_results(tables: Record, above: int, middle: int, results: NDArray[np.int64]) -> None:
    """Grow the sets of results a column at a time, which is much quicker than trying every row below.

    `results[n, seam]` is the set of the first n columns of a result, if bits n - 1 and n of the row below are `seam`.
    """
    for seam in range(4):
        results[0, seam] = 1
    for column in range(6):
        for seam in range(4):
            results[column + 1, seam] = 0
        for three_bits in range(8):
            below = three_bits << column >> 1
            if below >> tables["columns"] == 0:
                cell = _result(tables, above, middle, below, column, column + 1)
                if cell != _NO_RESULT:
                    results[column + 1, three_bits >> 1] |= results[column, three_bits & 3] << (cell << column)
    table, pair = longs_at(tables["low_results"]), above << 7 | middle
    for seams in range(1, 16):
        table[seams << 14 | pair] = table[(seams & seams - 1) << 14 | pair] | results[6, trailing_zeros(seams)]


@compiled
def _fill(tables: Record, scratch: NDArray[np.int64]) -> None:
    _fill_below(tables, tables["below_0"], 0, 4, 0, 1)
    _fill_below(tables, tables["below_4"], 4, 7, 0, 4)
    _fill_below(tables, tables["below_7"], 7, 10, 6, 1)
    _fill_below(tables, tables["below_10"], 10, 13, 6, 1)
    _fill_high_results(tables)
    for above in range(_values(tables, 0, 7)):
        for middle in range(_values(tables, 0, 7)):
            _fill_low_results(tables, above, middle, scratch)
