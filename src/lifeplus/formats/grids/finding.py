"""Telling the rows of a grid from the prose around them."""

import re
from collections.abc import Iterator

from lifeplus.formats.grids.symbols import (
    COUNTED,
    KNOWN,
    LIVE,
    NUMBER,
    TABLE_RULE,
    TWINS,
    VALUES,
    symbols_in,
    unenclosed,
)
from lifeplus.formats.text import START_LIMIT, Span, check_lines, line_end, line_start, mistake

_DIVIDERS = set("-=_~")
_LISTS = re.compile(
    rf"""(?<!\w)(?:[\[({{]\s*+){{2,9}}(?:{NUMBER}|true|false|["'].?["']) | \[\s*+["'][^"'\n]{{2}}""",
    re.IGNORECASE | re.VERBOSE,
)
BRACKET = re.compile(r"[][(){}]")


def _is_row(line: str) -> bool:
    """It may yet turn out not to go with the rows around it."""
    line = line.strip(" ")
    if not line or line[0] == "!" or re.match(r"#[A-Za-z](\s|$)", line):
        return False
    symbols = symbols_in(line)
    if symbols <= KNOWN or COUNTED.fullmatch(line.translate(TWINS)) or VALUES.fullmatch(line):
        return True
    is_a_short_word = len(line) == 2 and line.isalpha() and len(symbols) == 2
    return len(symbols) <= 2 and not is_a_short_word


def looks_like_a_row(line: str) -> bool:
    """Of a line among prose. A line of dashes or stars is more likely a divider."""
    symbols = symbols_in(unenclosed(line))
    if line.startswith("#") and symbols != {"#", "."}:
        return False
    is_drawn = symbols <= KNOWN and not symbols.isdisjoint(LIVE) and (len(symbols) > 1 or "O" in line)
    return is_drawn or bool(VALUES.fullmatch(line.strip("[](){},")))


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
        line = unenclosed(text[start:end])
        if block and TABLE_RULE.fullmatch(line):
            continue
        if not line.strip(" ") or line.lstrip().startswith("!"):
            comments, after_gap = start if comments is None and line.strip() else comments, True
            continue
        is_row = _is_row(line)
        symbols = symbols_in(line) if is_row else set()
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
    usual = (block for block in _blocks(text) if block.symbols <= KNOWN and not block.symbols.isdisjoint(".O1X■█"))
    block = next(usual, None)
    return _with_near_misses(text, block) if block else None


def _with_near_misses(text: str, block: _Block) -> Span:
    """A line that touches the rows, and is largely of their symbols, is a row with a mistake in it."""
    below = text[block.end + 1 : line_end(text, block.end + 1)] if block.end < len(text) else ""
    return Span(_top_of(text, block), line_end(text, block.end + 1) if _is_near_miss(below, block) else block.end)


def _top_of(text: str, block: _Block) -> int:
    if not block.start:
        return 0
    above = line_start(text, block.start - 1)
    line, first_row = text[above : block.start - 1].rstrip(), text[block.start : line_end(text, block.start)].strip()
    label, _, rest = line.rpartition(": ")
    is_as_long = len(rest.strip()) == len(first_row)
    if label and len(rest) > 1 and symbols_in(rest) <= block.symbols and (is_as_long or not rest.strip().isdigit()):
        if rest.strip().isdigit() or not is_as_long:
            raise mistake(text, above, "it is not clear whether this line is a part of the pattern below it")
        return above + len(label) + len(": ")
    if _is_near_miss(line, block):
        return above
    is_a_banner = set(first_row) <= {"#"} and first_row in text[max(0, above - 500) : above].split("\n")[-5:]
    return line_end(text, block.start) + 1 if is_a_banner and block.rows > 1 else block.start


def _is_near_miss(line: str, block: _Block) -> bool:
    words = line.translate(TWINS).split()
    is_a_word = bool(words) and line.strip().strip(":.!?").isalpha() and len(words[0]) > 4
    if not words or is_a_word or re.match(r"!|#[A-Za-z]\b", words[0]):
        return False
    if len(fields := re.split("[,;\t]", line)) > 2 and not block.symbols.isdisjoint(map(str.strip, fields)):
        return True
    share = sum(letter in block.symbols for word in words for letter in word) / sum(map(len, words))
    return share > 0.6 or (len(words[0]) > 2 and set(words[0]) <= block.symbols)


def find_lists(text: str) -> Span | None:
    """As JSON, Python, NumPy or C would write them: lists of numbers or truth values, or one list of strings."""
    if not (opening := _LISTS.search(text, 0, START_LIMIT)):
        return None
    depth = 0
    for bracket in BRACKET.finditer(text, opening.start()):
        depth += 1 if bracket[0] in "[({" else -1
        if not depth:
            return Span(opening.start(), bracket.end())
    return Span(opening.start(), len(text))
