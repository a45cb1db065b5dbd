"""Any grid of two symbols: plaintext's `.` and `O`, other pictures, CSV, and nested lists."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError, quoted
from lifeplus.formats.reading import Reading
from lifeplus.formats.run_reader import read_body
from lifeplus.formats.text import START_LIMIT, Span, check_lines, line_end, mistake
from lifeplus.pattern import Pattern, Placement

_DEAD = " .·∙⋅_-–—□◻⬜░○,0"
"""Of two, the earlier is the dead one."""
_LIVE = "OXx#1@+■◼⬛█▓●•"
_KNOWN = set(_DEAD + _LIVE)
_TWINS = str.maketrans("o*ОоХх", "OOOOXx")  # plaintext files mix the first three; the others are Cyrillic
_DIVIDERS = set("-=_~")
_SEPARATORS = ",;\t|"
_WORDS = {"true": "1", "false": "0", "": " "}
_NUMBER = r"\d+(?:\.\d*)?(?:e[-+]?\d+)?"
_VALUE = rf"""(?:{_NUMBER}|true|false|"[^"\s]*"|'[^'\s]*')"""
_VALUES = re.compile(rf"[\s,;|]*{_VALUE}(?:[\s,;|]++{_VALUE})++[\s,;|]*", re.IGNORECASE)
_COUNTED = re.compile(r"(?:(?:[1-9]\d*+)?[.O])++")
_LISTS = re.compile(
    rf"""(?<!\w)(?:[\[({{]\s*+){{2,9}}(?:{_NUMBER}|true|false|["'].?["']) | \[\s*+["'][^"'\n]{{2}}""",
    re.IGNORECASE | re.VERBOSE,
)
_ENCLOSED = re.compile(r"""\s*[\[({"'](.+)[])}"'],?\s*""")
_BRACKET = re.compile(r"[][(){}]")
_INNERMOST = re.compile(r"[\[({]([^][(){}]*)[])}]")


class _Row(NamedTuple):
    line: int
    text: str


def _symbols(line: str) -> set[str]:
    return set("".join(set(line)).translate(_TWINS)) - {" ", *_SEPARATORS}


def _unenclosed(line: str) -> str:
    """A row that a program printed as a list or a string."""
    enclosed = _ENCLOSED.fullmatch(line)
    return enclosed[1] if enclosed and enclosed[1].count(line.strip()[0]) == 0 else line


def _is_row(line: str) -> bool:
    """It may yet turn out not to go with the rows around it."""
    line = line.strip(" ")
    if not line or line[0] == "!" or re.match(r"#[A-Za-z](\s|$)", line):
        return False
    symbols = _symbols(line)
    if symbols <= _KNOWN or _COUNTED.fullmatch(line.translate(_TWINS)) or _VALUES.fullmatch(line):
        return True
    is_a_short_word = len(line) == 2 and line.isalpha() and len(symbols) == 2
    return len(symbols) <= 2 and not is_a_short_word


def looks_like_a_row(line: str) -> bool:
    """Of a line among prose. A line of dashes or stars is more likely a divider."""
    symbols = _symbols(_unenclosed(line))
    if line.startswith("#") and symbols != {"#", "."}:
        return False
    is_drawn = symbols <= _KNOWN and not symbols.isdisjoint(_LIVE) and (len(symbols) > 1 or "O" in line)
    return is_drawn or bool(_VALUES.fullmatch(line.strip("[](){},")))


def _lines(text: str) -> Iterator[Span]:
    start = 0
    while start < len(text):
        yield Span(start, end := line_end(text, start))
        start = end + 1


class _Block:
    """Rows that belong together, with the `!` comments above them."""

    def __init__(self, start: int, has_comments: bool) -> None:
        self.start = self.end = start
        self.rows, self.has_comments, self.symbols = 0, has_comments, set[str]()

    def takes(self, symbols: set[str], after_gap: bool) -> bool:
        """A row in other symbols is a mistake in it, unless a gap comes first or all so far only underlines a title."""
        goes_with_it = len(self.symbols | symbols) <= max(2, len(self.symbols))
        return goes_with_it or not (after_gap or (self.rows == 1 and self.symbols <= _DIVIDERS))

    @property
    def is_convincing(self) -> bool:
        return (self.has_comments or self.rows > 1) and not self.symbols <= _DIVIDERS


def _blocks(text: str) -> Iterator[_Block]:
    check_lines(text)
    block, comments, after_gap = None, None, False
    for start, end in _lines(text):
        line = _unenclosed(text[start:end])
        if not line.strip(" ") or line.lstrip().startswith("!"):
            comments, after_gap = start if comments is None and line.strip() else comments, True
            continue
        is_row = _is_row(line)
        symbols = _symbols(line) if is_row else set()
        if block and not (is_row and block.takes(symbols, after_gap)):
            yield block
            block = None
        if is_row:
            block = block or _Block(start if comments is None else comments, comments is not None)
            block.end, block.rows, block.symbols = end, block.rows + 1, block.symbols | symbols
        elif start > START_LIMIT:
            return
        comments, after_gap = None, False
    if block:
        yield block


def find(text: str) -> Span | None:
    block = next((block for block in _blocks(text) if block.is_convincing), None)
    return _with_near_misses(text, block) if block else None


def find_one_row(text: str) -> Span | None:
    """So little could be many things, so it has to be in the usual symbols."""
    usual = (block for block in _blocks(text) if block.symbols <= _KNOWN and not block.symbols.isdisjoint(".O1X■█"))
    block = next(usual, None)
    return _with_near_misses(text, block) if block else None


def _with_near_misses(text: str, block: _Block) -> Span:
    """A line that touches the rows, and is largely of their symbols, is a row with a mistake in it."""

    def is_near_miss(line: str) -> bool:
        words = line.translate(_TWINS).split()
        if (
            not words
            or re.match(r"!|#[A-Za-z]\b", words[0])
            or (line.strip().strip(":.!?").isalpha() and len(words[0]) > 4)
        ):
            return False
        share = sum(letter in block.symbols for word in words for letter in word) / sum(map(len, words))
        return share > 0.6 or (len(words[0]) > 2 and set(words[0]) <= block.symbols)

    start, end = block.start, block.end
    above = text.rfind("\n", 0, max(start - 1, 0)) + 1
    if start and is_near_miss(text[above : start - 1]):
        start = above
    if end < len(text) and is_near_miss(text[end + 1 : line_end(text, end + 1)]):
        end = line_end(text, end + 1)
    return Span(start, end)


def read(text: str, reading: Reading) -> Pattern:
    rows, first = [], 1 + len(text) - len(text.lstrip("\n"))
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("!"):
            reading.take(line.strip(), number)
        elif number >= first:
            rows.append(_Row(number, _unenclosed(line).rstrip(" ")))
    if runs := _counted_runs(rows):
        body = read_body(runs, 0, 2, None)
        return Pattern(body.cells, Box.at((0, 0), body.extent), Placement.CENTRED)
    return _drawn(_separated(rows, reading) or _unindented(rows), reading)


def _counted_runs(rows: Sequence[_Row]) -> str | None:
    """As RLE, if they are in dblife's format, where a count may come before a cell."""
    if not any(re.search(r"\d[.Oo*]", row.text) for row in rows):
        return None
    runs = [row.text.strip().translate(_TWINS) for row in rows]
    is_dblife = all(_COUNTED.fullmatch(row) for row in runs if row) and any("O" in row for row in runs)
    return "$".join(runs).replace("O", "o") + "!" if is_dblife else None


def find_lists(text: str) -> Span | None:
    """As JSON, Python, NumPy or C would write them: lists of numbers or truth values, or one list of strings."""
    if not (opening := _LISTS.search(text, 0, START_LIMIT)):
        return None
    depth = 0
    for bracket in _BRACKET.finditer(text, opening.start()):
        depth += 1 if bracket[0] in "[({" else -1
        if not depth:
            return Span(opening.start(), bracket.end())
    return Span(opening.start(), len(text))


def read_lists(text: str, reading: Reading) -> Pattern:
    between = _INNERMOST.sub(lambda row: " " * len(row[0]), text)
    rows, line, position = [], 1, 0
    if text.rstrip()[-1] not in "])}" or len(_BRACKET.findall(between)) == 1:
        raise mistake(text, len(text.rstrip()), "the list is cut off")
    if stray := re.search(r"[^\s,]", re.sub(r"^(\s*)[\[({](.*)[])}]\s*$", r"\1 \2", between, flags=re.DOTALL)):
        raise mistake(text, stray.start(), "a grid is one list of rows; make a volume with Pattern.from_array")
    for row in _INNERMOST.finditer(text) if between.strip() else re.finditer("""["']([^"']*)["']""", text):
        line, position = line + text.count("\n", position, row.start()), row.start()
        rows.append(_Row(line, ",".join(row[1].replace(",", " ").split()) if between.strip() else row[1]))
    return _drawn(_separated(rows, reading) or rows, reading)


def _separated(rows: Sequence[_Row], reading: Reading) -> list[_Row] | None:
    """The rows with a character for each cell, if they have separators between their cells."""
    filled = [row.text for row in rows if row.text]
    separator = next((mark for mark in _SEPARATORS if all(mark in row for row in filled)), None)
    if separator is None and not all(" " in row.strip() for row in filled):
        return None
    cells = [[word.strip().strip("\"'") for word in row.text.split(separator)] if row.text else [] for row in rows]
    if separator and all(not row[-1] for row in cells if row):  # each row ends in a separator
        cells = [row[:-1] for row in cells]
    if separator == "|" and all(not row[0] for row in cells if row):
        cells = [row[1:] for row in cells]
    symbols = {word: _symbol_for(word) for row in cells for word in set(row)}
    distinct = set(symbols.values())
    if any(len(symbol) > 1 for symbol in distinct):
        if not all(_VALUES.fullmatch(row) for row in filled) or (distinct.isdisjoint("0") and len(distinct) < 3):
            return None
        symbols = _as_characters(symbols, rows, cells)
    if separator is None and len(distinct) == 1 and distinct != {"0"} and distinct != {"1"}:
        return None  # the blanks are the dead cells
    if distinct <= {"0", "1"} and {len(row) for row in cells if row} == {2}:
        reading.note("The two columns of 0 and 1 were read as a grid of cells, and not as coordinates.")
    return [_Row(row.line, "".join(map(symbols.__getitem__, own))) for row, own in zip(rows, cells, strict=True)]


def _symbol_for(word: str) -> str:
    if re.fullmatch(_NUMBER, word, re.ASCII | re.IGNORECASE):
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


def _unindented(rows: Sequence[_Row]) -> list[_Row]:
    """Where blanks are no cells, rows of one length line up however they are indented."""
    filled = [row for row in rows if row.text]
    bare = [row._replace(text=row.text.strip()) for row in rows]
    has_two_symbols = len(set().union(*(_symbols(row.text) for row in filled))) > 1
    if has_two_symbols and len({len(row.text) for row in bare if row.text}) == 1:
        return bare
    indent = min(len(row.text) - len(row.text.lstrip()) for row in filled)
    return [row._replace(text=row.text[indent:]) for row in rows]


def _third_symbol(line: int, symbols: Sequence[str]) -> FormatError:
    first, second, third = map(quoted, symbols[:3])
    return FormatError(f"line {line}: {third} cannot stand in a grid of {first} and {second}")


def _drawn(rows: Sequence[_Row], reading: Reading) -> Pattern:
    spellings = set().union(*(row.text for row in rows))
    symbols = set("".join(spellings).translate(_TWINS))
    if len(symbols) > 2:
        counts = Counter("".join(row.text for row in rows).translate(_TWINS))
        usual = [symbol for symbol, _ in counts.most_common(2)]
        row, stray = next((row, letter) for row in rows for letter in row.text if letter.translate(_TWINS) not in usual)
        raise _third_symbol(row.line, [*usual, stray])
    live = _live_symbol(symbols, reading)
    as_rle = {ord(letter): "o" if letter.translate(_TWINS) == live else "b" for letter in spellings}
    cells = read_body("$".join(row.text.translate(as_rle) for row in rows) + "!", 0, 2, None).cells
    return Pattern(cells, Box.at((0, 0), (max(len(row.text) for row in rows), len(rows))), Placement.CENTRED)


def _live_symbol(symbols: set[str], reading: Reading) -> str | None:
    dead = sorted(symbols.intersection(_DEAD), key=_DEAD.index)
    if len(symbols) < 2:
        return None if dead or not symbols else min(symbols)
    if dead:
        (live,) = symbols - {dead[0]}
        if live in _DEAD and live != "0":
            reading.note(
                f"The grid's {quoted(live)} was taken for a live cell, and its {quoted(dead[0])} for a dead one."
            )
        return live
    raise FormatError(
        "it is not clear whether {} or {} is a live cell; draw the dead ones as '.'".format(
            *map(quoted, sorted(symbols))
        )
    )
