"""From the rows of a grid to its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError, quoted
from lifeplus.formats.grids.finding import BRACKET
from lifeplus.formats.grids.symbols import (
    COUNTED,
    DEAD,
    NUMBER,
    SEPARATORS,
    TABLE_RULE,
    TWINS,
    VALUES,
    symbols_in,
    unenclosed,
)
from lifeplus.formats.reading import Reading
from lifeplus.formats.run_reader import read_body
from lifeplus.formats.text import mistake
from lifeplus.pattern import Pattern, Placement

_WORDS = {"true": "1", "false": "0", "": " "}
_INNERMOST = re.compile(r"[\[({]([^][(){}]*)[])}]")


class _Row(NamedTuple):
    line: int
    text: str


def read(text: str, reading: Reading) -> Pattern:
    rows, first = [], 1 + len(text) - len(text.lstrip("\n"))
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("!"):
            reading.take(line.strip(), number)
        elif number >= first and not TABLE_RULE.fullmatch(line):
            rows.append(_Row(number, unenclosed(line).rstrip(" ")))
    if runs := _counted_runs(rows):
        body = read_body(runs, 0, 2, None)
        return Pattern(body.cells, Box.at((0, 0), body.extent).within_limits(), Placement.CENTRED)
    return _drawn(_separated(rows, reading) or _unindented(rows, reading), reading)


def _counted_runs(rows: Sequence[_Row]) -> str | None:
    """As RLE, if they are in dblife's format, where a count may come before a cell."""
    if not any(re.search(r"\d[.Oo*]", row.text) for row in rows):
        return None
    runs = [row.text.strip().translate(TWINS) for row in rows]
    is_dblife = all(COUNTED.fullmatch(row) for row in runs if row) and any("O" in row for row in runs)
    return "$".join(runs).replace("O", "o") + "!" if is_dblife else None


def read_lists(text: str, reading: Reading) -> Pattern:
    text = re.sub(r"(?<=[],)}] )[ \t]*(?:#|//)[^][\n]*", "", text)
    if re.search(r"\d,? \.\.\.", text):
        raise mistake(text, text.index(" ..."), "the list is shortened with '...'; print it whole")
    between = _INNERMOST.sub(lambda row: " " * len(row[0]), text)
    rows, line, position = [], 1, 0
    if text.rstrip()[-1] not in "])}" or len(BRACKET.findall(between)) == 1:
        raise mistake(text, len(text.rstrip()), "the list is cut off")
    if stray := re.search(r"[^\s,]", re.sub(r"^(\s*)[\[({](.*)[])}]\s*$", r"\1 \2", between, flags=re.DOTALL)):
        raise mistake(text, stray.start(), "a grid is one list of rows; make a volume with Pattern.from_array")
    is_nested = bool(between.strip())
    for row in _INNERMOST.finditer(text) if is_nested else re.finditer("""["']([^"']*)["']""", text):
        line, position = line + text.count("\n", position, row.start()), row.start()
        rows.append(_Row(line, ",".join(row[1].replace(",", " ").split()) if is_nested else row[1]))
    if not any(row.text for row in rows):
        raise mistake(text, len(text.rstrip()), "the list is cut off")
    return _drawn(_separated(rows, reading) or rows, reading)


def _separated(rows: Sequence[_Row], reading: Reading) -> list[_Row] | None:
    """The rows with a character for each cell, if they have separators between their cells."""
    filled = [row.text for row in rows if row.text]
    separator = next((mark for mark in SEPARATORS if all(mark in row for row in filled)), None)
    if separator is None and not all(" " in row.strip() for row in filled):
        return None
    cells = [[word.strip().strip("\"'") for word in row.text.split(separator)] if row.text else [] for row in rows]
    if separator and all(not row[-1] for row in cells if row):  # each row ends in a separator
        cells = [row[:-1] for row in cells]
    if separator == "|" and all(not row[0] for row in cells if row):
        cells = [row[1:] for row in cells]
    kept = [k for k, row in enumerate(cells) if any(row)]
    has_gaps = len(kept) < len(cells) and len({word for row in cells for word in row} - {""}) > 1
    if has_gaps:  # where the dead cells are written out, a line with none is no row
        rows, cells = [rows[k] for k in kept], [cells[k] for k in kept]
    symbols = {word: _symbol_for(word) for row in cells for word in set(row)}
    distinct = set(symbols.values())
    if any(len(symbol) > 1 for symbol in distinct):
        if not all(VALUES.fullmatch(row.text) for row in rows if row.text) or (
            distinct.isdisjoint("0") and len(distinct) < 3
        ):
            return None
        symbols = _as_characters(symbols, rows, cells)
    if separator is None and len(distinct) == 1 and distinct != {"0"} and distinct != {"1"}:
        return None  # the blanks are the dead cells
    if has_gaps and kept[-1] - kept[0] >= len(kept):
        reading.note("The empty lines between the grid's rows were passed over.")
    if distinct <= {"0", "1"} and {len(row) for row in cells if row} == {2}:
        reading.note("The two columns of 0 and 1 were read as a grid of cells, and not as coordinates.")
    return [_Row(row.line, "".join(map(symbols.__getitem__, own))) for row, own in zip(rows, cells, strict=True)]


def _symbol_for(word: str) -> str:
    if re.fullmatch(NUMBER, word, re.ASCII | re.IGNORECASE):
        return f"{float(word):g}"
    return _WORDS.get(word.lower(), word)


def _as_characters(symbols: dict[str, str], rows: Sequence[_Row], cells: Sequence[Sequence[str]]) -> dict[str, str]:
    """Of numbers such as 0 and 255."""
    seen: dict[str, None] = {}
    for row, own in zip(rows, cells, strict=True):
        seen |= dict.fromkeys(symbols[word] for word in own)
        if len(seen) > 2:
            raise _third_symbol(row.line, [*seen])
    return {word: "0" if symbol == "0" else "1" for word, symbol in symbols.items()}


def _unindented(rows: Sequence[_Row], reading: Reading) -> list[_Row]:
    """Where blanks are no cells, rows of one length line up however they are indented."""
    filled = [row for row in rows if row.text]
    bare = [row._replace(text=row.text.strip()) for row in rows]
    has_two_symbols = len(set().union(*(symbols_in(row.text) for row in filled))) > 1
    if has_two_symbols and len({len(row.text) for row in bare if row.text}) == 1:
        if gap := next((row.line for row in bare[1:] if not row.text and row.line > filled[0].line), None):
            reading.note(f"Line {gap} is empty, and was read as a row of dead cells in one pattern.")
        return bare
    indent = min(len(row.text) - len(row.text.lstrip()) for row in filled)
    return [row._replace(text=row.text[indent:]) for row in rows]


def _third_symbol(line: int, symbols: Sequence[str]) -> FormatError:
    first, second, third = map(quoted, symbols[:3])
    return FormatError(f"line {line}: {third} cannot stand in a grid of {first} and {second}")


def _drawn(rows: Sequence[_Row], reading: Reading) -> Pattern:
    spellings = set().union(*(row.text for row in rows))
    symbols = set("".join(spellings).translate(TWINS))
    if len(symbols) > 2:
        counts = Counter("".join(row.text for row in rows).translate(TWINS))
        usual = [symbol for symbol, _ in counts.most_common(2)]
        row, stray = next((row, letter) for row in rows for letter in row.text if letter.translate(TWINS) not in usual)
        raise _third_symbol(row.line, [*usual, stray])
    live = _live_symbol(symbols, reading)
    as_rle = {ord(letter): "o" if letter.translate(TWINS) == live else "b" for letter in spellings}
    cells = read_body("$".join(row.text.translate(as_rle) for row in rows) + "!", 0, 2, None).cells
    return Pattern(cells, Box.at((0, 0), (max(len(row.text) for row in rows), len(rows))), Placement.CENTRED)


def _live_symbol(symbols: set[str], reading: Reading) -> str | None:
    dead = sorted(symbols.intersection(DEAD), key=DEAD.index)
    if len(symbols) < 2:
        return None if dead or not symbols else min(symbols)
    if dead:
        (live,) = symbols - {dead[0]}
        if live in DEAD and live != "0":
            reading.note(
                f"The grid's {quoted(live)} was taken for a live cell, and its {quoted(dead[0])} for a dead one."
            )
        return live
    raise FormatError(
        "it is not clear whether {} or {} is a live cell; draw the dead ones as '.'".format(
            *map(quoted, sorted(symbols))
        )
    )
