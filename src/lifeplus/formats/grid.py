"""Grids: plaintext's `.` and `O`, dblife, other pictures, CSV, and nested lists. Only plaintext is written.

A grid is read in two steps. Its rows are split into cells, and then each symbol is given a state.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lifeplus.base.box import Box, format_size
from lifeplus.base.errors import FormatError, LifeError, Message, note, quoted
from lifeplus.formats.metadata import metadata_lines, stated_world, written_box
from lifeplus.formats.reading import Reading
from lifeplus.formats.rle_body import Body, read_runs
from lifeplus.formats.rule_mentions import statement_in
from lifeplus.formats.text import check_lines, error_at, on_line
from lifeplus.position import Arrangement, Placement
from lifeplus.storage import BitPlanes, algebra
from lifeplus.world import Rule

DEAD = " .·∙⋅_-–—□◻⬜░○,0"
"""The symbols for a dead cell. If a grid has two of them, the earlier one is the dead one."""
LIVE = "OoОо*XxХх#1@+■◼⬛█▓●•"
SEPARATORS = ",;\t|"
NUMBER = r"\d+(?:\.\d*)?(?:e[-+]?\d+)?"
DIVIDER = re.compile(r"^ *([|+])(?: *:?---+:? *\1){2,} *$", re.MULTILINE)
"""A line between the rows of a table, in Markdown or in a drawing."""
MAX_AREA = 10**8
_SAME_SYMBOL = {"o": "O", "*": "O", "О": "O", "о": "O", "Х": "X", "х": "x", "true": "1", "false": "0", "": " "}
"""Plaintext files mix `O`, `o` and `*`. The other letters are Cyrillic."""
_WIREWORLD_SYMBOLS = {" ": 0, "H": 1, "t": 2, ".": 3}
_STATE_LETTERS = ".", *(prefix + chr(ord("A") + k) for prefix in ("", *"pqrstuvwxy") for k in range(24))
_ENCLOSED = re.compile(r"""\s*(?:\[([^[]+)\]|\(([^(]+)\)|\{([^{]+)\}|"([^"]+)"|'([^']+)'),?\s*""")
_DBLIFE = re.compile(r"(?=[.Oo*$]*+[1-9])(?=[^Oo*]*+.)(?:[.Oo*$]++|[1-9]\d*+[.Oo*])++")
"""In dblife a count may come before a cell."""
_INNERMOST = re.compile(r"[\[({]([^][(){}]*)[])}]")
_TWO_WIDE = re.compile(r"(?:(.)\1)*+|(?:. )*+.?")


class _Row(NamedTuple):
    line: int
    cells: Sequence[str]
    """The spelling of each cell. In a picture this is a string."""


def read(text: str, reading: Reading) -> Arrangement:
    check_lines(text)
    lines, first, has_bars = {}, 1 + len(text) - len(text.lstrip("\n")), "|" in text
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("!"):
            reading.take(line, number)
        elif number >= first and not (has_bars and DIVIDER.fullmatch(line)):
            enclosed = _ENCLOSED.fullmatch(line)  # a row that a program printed as a list or a string
            lines[number] = (enclosed[enclosed.lastindex or 0] if enclosed else line).rstrip(" ")
    if _DBLIFE.fullmatch("$".join(map(str.strip, lines.values()))):
        body = read_counted(lines.values())
        return Arrangement(body.cells, Box.at((0, 0), body.extent).within_limits(), Placement.CENTRED)
    return _pattern(_separated(lines) or _picture(lines, text.lstrip().startswith("!")), reading.rule())


def read_counted(rows: Iterable[str]) -> Body:
    """Read rows of `.` and `O`, `o` or `*`, in which a count may come before a cell."""
    return read_runs("$".join(map(str.strip, rows)).translate(str.maketrans("O*", "oo")) + "!")


def read_lists(text: str, reading: Reading) -> Arrangement:
    """Read a list of rows. Each row is a list of cells, or a string."""
    text = re.sub(r"(?<=[],)}] )[ \t]*(?:#|//)[^][\n]*", "", text)
    if re.search(r"\d,? \.\.\.", text):
        raise error_at(text, text.index(" ..."), Message("the list is shortened with '...'; print it whole"))
    outer = _INNERMOST.sub(lambda row: " " * len(row[0]), text)
    if sum(map(outer.count, "[({")) > sum(map(outer.count, "])}")):
        raise error_at(text, len(text.rstrip()), Message("the list is cut off"))
    if stray := re.search(r"[^\s,]", re.sub(r"^(\s*)[\[({](.*)[])}]\s*$", r"\1 \2", outer, flags=re.DOTALL)):
        raise error_at(
            text, stray.start(), Message("this is not a list of rows or pairs; for 3D, use Pattern.from_array")
        )
    rows, line, position, is_nested = [], 1, 0, bool(outer.strip())
    for row in _INNERMOST.finditer(text) if is_nested else re.finditer("""["']([^"']*)["']""", text):
        line, position = line + text.count("\n", position, row.start()), row.start()
        cells = _fields(row[1].strip().removesuffix(","), "," if "," in row[1] else None) if is_nested else row[1]
        rows.append(_Row(line, cells))
    if not any(row.cells for row in rows):
        raise error_at(text, len(text.rstrip()), Message("the list is cut off"))
    return _pattern(rows, reading.rule())


def _fields(line: str, separator: str | None) -> list[str]:
    return [field.strip().strip("\"'") for field in line.split(separator)] if line else []


def _separated(lines: dict[int, str]) -> list[_Row] | None:
    """The rows, if something separates their cells. None if the lines are a picture, with a character for a cell."""
    filled = [line for line in lines.values() if line]
    separator = next((mark for mark in SEPARATORS if all(mark in line for line in filled)), None)
    if separator is None and not all(" " in line.strip() for line in filled):
        return None
    if separator and all(line.endswith(separator) for line in filled):
        lines = {number: line[:-1] for number, line in lines.items()}
    if separator == "|" and all(line.lstrip().startswith("|") for line in filled):
        lines = {number: line.lstrip()[1:] for number, line in lines.items()}
    rows = _without_labels([_Row(number, _fields(line, separator)) for number, line in lines.items()])
    symbols = {_symbol(spelling) for spelling in _spellings(rows)}
    is_drawn_in_commas = separator == "," and len(set(map(len, filled))) == 1 < len(
        {len(row.cells) for row in rows} - {0}
    )
    if is_drawn_in_commas or not _are_separate_cells(symbols, separator):
        return None
    if len(symbols - {" "}) < 2:
        return rows
    kept = [row for row in rows if any(row.cells)]  # dead cells are written out, so an empty line is not a row
    if any(kept[0].line < row.line < kept[-1].line and not any(row.cells) for row in rows):
        note("The empty lines between the grid's rows were passed over.")
    return kept


def _without_labels(rows: list[_Row]) -> list[_Row]:
    """The rows without the heading and the row numbers that a spreadsheet or pandas adds, if they have both."""
    labels = [row.cells[0] for row in rows[1:] if row.cells]
    is_counted = len(labels) > 2 and labels in ([str(k) for k in range(one, one + len(labels))] for one in (0, 1))
    names = [name for name in rows[0].cells if name]
    if not is_counted or not len(names) == len(set(names)) == len(rows[1].cells) - 1 > 1:
        return rows
    note("The first row and the first column were taken for labels, and left out.")
    return [_Row(row.line, row.cells[1:]) for row in rows[1:]]


def _are_separate_cells(symbols: set[str], separator: str | None) -> bool:
    """Whether each field is one cell. If not, the separator is a dead cell, and a field is a stretch of live cells."""
    if separator is None and len(symbols) == 1:
        return symbols <= {"0", "1"}
    if separator and len(symbols) > 2 and any(len(set(symbol.lower()) - set("o*")) > 1 for symbol in symbols):
        return True  # a field such as `NaN` is no stretch, and the error should name it
    is_stretches = all(set(symbol) <= {"1", " "} for symbol in symbols)
    return all(len(symbol) == 1 or (re.fullmatch(f"-?{NUMBER}", symbol) and not is_stretches) for symbol in symbols)


def _picture(lines: dict[int, str], has_comments: bool) -> list[_Row]:
    """Return the rows without their common indentation, or with none if they are equally long and hold no blanks."""
    filled = {number: line for number, line in lines.items() if line}
    widths = {len(line.strip()) for line in filled.values()}
    spellings = set().union(*(line.strip() for line in filled.values()))
    is_trimmed = has_comments and not any(line.endswith(".") for line in filled.values())  # as `.cells` files are
    gap = next((number for number, line in lines.items() if not line and number > next(iter(filled), 0)), None)
    if gap and not is_trimmed:
        note("Line {} is empty, and was read as a row of dead cells in one pattern.", gap)
    lines_up = len(widths) == 1 and len(symbols_in(spellings)) == 2 and spellings.isdisjoint(" Ht")
    indent = min((len(line) - len(line.lstrip()) for line in filled.values()), default=0)
    rows = [_Row(number, line.strip() if lines_up else line[indent:]) for number, line in lines.items()]
    if _spellings(rows) & {" ", "█"} and max(widths) > 4 and all(_TWO_WIDE.fullmatch(str(row.cells)) for row in rows):
        note("Each character was read as one cell, though the picture may be drawn with two for each.")
    return rows


def _spellings(rows: Sequence[_Row]) -> set[str]:
    return set().union(*(row.cells for row in rows))


def _symbol(spelling: str) -> str:
    """One name for all the spellings that mean the same, such as `1`, `1.0` and `TRUE`."""
    if re.fullmatch(NUMBER, spelling, re.ASCII | re.IGNORECASE):
        return f"{float(spelling):g}"
    return _SAME_SYMBOL.get(spelling.lower() if len(spelling) > 1 else spelling, spelling)


def symbols_in(characters: set[str]) -> set[str]:
    """The symbols that some characters stand for, apart from blanks and separators."""
    return {_symbol(character) for character in characters} - {" ", *SEPARATORS}


def _pattern(rows: Sequence[_Row], rule: Rule | None) -> Arrangement:
    symbols = {spelling: _symbol(spelling) for spelling in _spellings(rows)}
    distinct, width = set(symbols.values()), max(len(row.cells) for row in rows)
    if not (states := _rules_own_states(distinct, rule)) and len(distinct) > 2:
        raise _third_symbol(rows, symbols)
    states = states or _two_states(distinct, rule)
    if width == 2 and distinct <= {"0", "1"} and not isinstance(rows[0].cells, str):
        note("The two columns of 0 and 1 were read as a grid of cells, and not as coordinates.")
    letters = {spelling: _STATE_LETTERS[states[symbol]] for spelling, symbol in symbols.items()}
    runs = "$".join(_spelled(row.cells, letters) for row in rows) + "!"
    return Arrangement(read_runs(runs).cells, Box.at((0, 0), (width, len(rows))), Placement.CENTRED)


def _spelled(cells: Sequence[str], letters: dict[str, str]) -> str:
    return (
        cells.translate(str.maketrans(letters)) if isinstance(cells, str) else "".join(map(letters.__getitem__, cells))
    )


def _rules_own_states(symbols: set[str], rule: Rule | None) -> dict[str, int] | None:
    """The state of each symbol under a rule of many states, if all are state numbers or WireWorld's own symbols."""
    if rule is None or rule.top_state == 1:
        return None
    numbers = {str(state): state for state in range(rule.top_state + 1)}
    legends = [numbers, numbers | {" ": 0}, numbers | {".": 0}] if "0" not in symbols else [numbers]
    if str(rule) == "WireWorld":
        legends.append(_WIREWORLD_SYMBOLS)
    return next((legend for legend in legends if symbols <= legend.keys()), None)


def _two_states(symbols: set[str], rule: Rule | None) -> dict[str, int]:
    dead = sorted(symbols.intersection(DEAD), key=DEAD.index)[:1]
    if len(live := sorted(symbols.difference(dead))) > 1:
        raise FormatError(
            Message("it is not clear whether {} or {} is a live cell; draw the dead ones as '.'").format(
                *map(quoted, live)
            )
        )
    has_a_choice = rule is not None and len(rule.live_states) > 1
    if live and (has_a_choice or (live[0] not in LIVE and (live[0] in DEAD or live[0][-1].isdigit()))):
        note("The grid's {} was read as a live cell in state 1.", quoted(live[0]))
    return dict.fromkeys(dead, 0) | dict.fromkeys(live, 1)


def _third_symbol(rows: Sequence[_Row], symbols: dict[str, str]) -> LifeError:
    counts = Counter(symbols[cell] for row in rows for cell in row.cells)
    first, second = (symbol for symbol, _ in counts.most_common(2))
    line, third = next((row.line, cell) for row in rows for cell in row.cells if symbols[cell] not in (first, second))
    advice = Message("for more states, give each cell's number and name a rule that has them")
    if re.search(r"\d", third):
        advice = Message("{}; for a list of cells, give only their x and y, one cell on each line", advice)
    return on_line(
        line,
        Message("{} cannot stand in a grid of {} and {}; {}", quoted(third), quoted(first), quoted(second), advice),
    )


def write_plaintext(pattern: Arrangement) -> Iterator[str]:
    box = written_box(pattern)
    if box.volume > MAX_AREA:
        raise FormatError("a {} picture is over plaintext's limit of 10^8 cells; use RLE", format_size(box.size))
    comments, rule = metadata_lines(pattern, "Name: ", "Author: ", ""), str(stated_world(pattern).rule.uncoloured)
    if next(filter(None, map(statement_in, comments)), rule) != rule:  # that comment would be taken for the rule
        comments.insert(0, f"Rule: {rule}")
    yield "".join(f"!{comment}\n" for comment in comments)
    cells = BitPlanes.window(algebra.one_state(pattern.storage), box).to_array() if box.volume else [[0]]
    picture = np.frombuffer(b".O", np.uint8)[cells]
    yield np.pad(picture, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
