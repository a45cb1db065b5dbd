"""Where a pattern begins and ends in a text. There is a function for each kind, which returns None if it finds none.

Nothing here reads a cell. Where a format has no end mark, any line that touches the pattern and could be a part of it
is included, so that the format's reader either reads that line or refuses it.
"""

import re
from collections.abc import Iterator
from functools import partial

from lifeplus.base.errors import Message
from lifeplus.formats import apgcode, coordinates, grid, rle
from lifeplus.formats.prose import could_be_a_row, goes_with
from lifeplus.formats.rle_body import end_mark
from lifeplus.formats.text import START_LIMIT, error_at, line_end, line_start
from lifeplus.world import squares

Span = tuple[int, int]
_sign = partial(re.compile, flags=re.MULTILINE | re.VERBOSE)
_UNCLEAR = Message("it is not clear whether this line is a part of the pattern next to it")
_LINE_WITH_TEXT = _sign(r"^[ \t]*+\S.*")
_DIGITS = set("0123456789")

# Each pair is the mark that opens a format, and the lines that are surely the format's own.
MACROCELL = _sign(r"^[ \t]*\[M[23]\]"), _sign(r"[ \t]*(?: \#[RG] | [.*$\d][.*$\d \t]*$ )")
MCELL = _sign(r"^[ \t]*(?i:\#MCell)"), _sign(r"[ \t]*(?: \# | [\d.A-Xa-j]*\$ )")
LIFE_1 = (
    _sign(r"^[ \t]*(?i:\#Life)[ \t]*1\.0[56]"),
    _sign(r"[ \t]*(?: \#[A-Z] | [-−+\d.*][-−+\d.*oO, \t]*$ | [oO][.*oO\d]*[ \t]*$ )"),
)
_XLIFE = _sign(
    r"""^[ \t]*\#(?:
        P[-+\d \t]*\n (?:[ \t]*\#.*\n|[ \t]*\n){0,20} [ \t]*[.*\d]*[.*]  # a position and a picture
      | [AR][-+\d \t]*\n [ \t]*[-+]?\d+[ \t]+[-+]?\d+                    # absolute or relative coordinates
      | B[ \t]+\w+                                                       # a named block
    )[ \t]*$"""
)
_RLE3 = _sign(
    r"""(?i) ^[ \t]*3D (?: [ \t]+\w+[ \t]*=  # with its settings, or else with a header for three axes
                         | [ \t]*\n (?:[ \t]*(?:\#.*)?\n)*+ [ \t]*x[ \t]*=.*\bz[ \t]*= )"""
)

_IS, _RUN = rle.IS, r"[\dbo.A-Xp-z$]"
_HEADER = _sign(
    rf"""(?i: ^[ \t]*+ (?:[a-z]+{_IS}\S+?[,;，；][ \t]*){{0,9}}                # it starts a line
              [xy]{_IS}[-\d.]*+ (?= [ \t]*[,;，；] | \s*+(?:[xy]|rule){_IS} ) )
         (?!.{{0,200}}[ ][a-z]{{2,}}[ ][a-z]+[ ][a-z]+\b)                     # and is not a sentence
       | (?:(?<!\w)|(?<=Select[ ]all)) (?i: [xy]{_IS}-?\d+[\s,;，；]*+[xy]{_IS} )  # or runs follow it
         (?= .{{0,2000}}? (?: [ \t]\d*+[bo.A-X]{_RUN}{{0,200}}?[$!]
                            | \n (?:\s|\#.*|(?i:rule)\b.*){{0,999}}+ {_RUN}{{0,200}}?(?:[$!]|\d[bo.A-X]) ) )"""
)
_LAST_LINE_OF_RUNS = _sign(r"^[ \t]*+(?=[bo]*+[\d$])[\dbo$]++!")
_RUNS = _sign(
    rf"""(?P<line> ^[ \t]*+ (?=[^\d$!]{{0,2000}}+[\d$]) (?:
        (?=\d*[bo]|\$[\dbo$]) [\dbo \t\n]{{0,2000}}+ [$!] (?!\w*[ac-nqrt-w])   # two states, perhaps spaced out
      | (?=[^$\s]*\$|(?=\S{{30}})[\dbo.A-Xp-z\n]{{0,4000}}+[$!]|\S*!$)        # a whole line of any runs
        (?=[\d$p-w]*+[bo.A-Xx-z]) {_RUN}++ (?:!|[ \t]*$) (?<![a-np-w]!)
      | (?=[bo]*+\d++[bo]) [\dbo\n]{{200}}                                    # a long first row
      | {_RUN}++ (?<=[bo\d$]) (?<!^\$) (?=[^\s$]*+\$[^\s!]*+!)                # runs with a mistake in them
    ) )
    | (?<=[ \t:=|("'`>]) (?= \d*+[bo][\dbo]*+\$ | [bo]*+\d++[bo] | \d*+[.A-F][\d.A-X]*+\$ )  # within a line
      (?: [\dbo.A-X$]++ | \n[ \t]*+ | (?<=\$)[ ]++ ){{1,1000}}+
      (?: ! | (?<=[bo.A-X$]) (?=["'`|<]|}}}}) (?!\W{{1,40}}[\dbo.A-X]*+[$!]) )"""
)
ONE_WORD_OF_RUNS = _sign(r"^[ \t]*+(?: (?:[p-y]?[A-X]|[bo.x-z])++ | [bo][bo \t]*+ )!")
_LINES_OF_RUNS_WITH_NO_END_MARK = _sign(
    rf"""(?: [ \t]*+{_RUN}*+[ \t]*+\n | [ \t]*+{_RUN}++[ \t]*+\Z | [\dbo$ \t]++(?:\n|\Z) )++
         (?! [ \t]*+ (?: .*\$ | \# | [\dbo ]*! | {_RUN}*! ) )  # the next line could not be more runs"""
)
_ENDS_IN_RUNS = _sign(
    r"""(?: ^[ \t]*\d+                                                    # a count
          | ^(?![ \t]*[\#!]).*? (?<![\w$]) (?=[\dbo$]{3})                 # or some runs that are not in a comment
            (?= [\dbo]*[bo]\d*\$ | [bo]*\d+[bo] | [bo]{4} ) [\dbo$]++ )
        [^\w\n!]*+ \n? [^\w\n]*+ \Z"""
)

PAIRS = _sign(rf"(?: \( [ ]*+ {coordinates.PAIR} [ ]*+ \) [,;\s]*+ (?:and\s)? ){{3,}}+")  # in a sentence
_TABLE_ROW = re.compile(r""".*?\d"?[ \t]*+[,;|]|.*?[,;|][ \t"]*-?\d|[ \t]*-?\d+[ \t]+-?\d""")
_LISTS = _sign(
    rf"""(?i) (?<!\w)(?:[\[({{]\s*+){{2,9}} (?:-?{grid.NUMBER}|true|false|["'].?["']|x\s*:)  # a list of lists
       | \[\s*+["'][^"'\n]{{2}}                                                          # a list of strings"""
)
_PUNCTUATION_OR_DEAD = r"""][(){}"' \t,;|""" + re.escape(grid.DEAD)
_ROW = _sign(
    rf"""(?: [{_PUNCTUATION_OR_DEAD}{re.escape(grid.LIVE)}\deE] | (?i:true|false) )++  # the usual symbols
       | [{_PUNCTUATION_OR_DEAD}]*+ (\S) (?: \1 | [{_PUNCTUATION_OR_DEAD}] )*+        # or one unusual symbol"""
)
_DOUBTFUL_GRID = re.compile(r".*|(?:\s*+(?:#|\.\.\.)(?!\S))++")  # one line, or only empty comments and ellipses
_NO_GRID = _sign(
    r"""\s*+ (?: (?=\S*?(?:[2-9]|[^\W\d_oOxXОо])) [-\w.*]++  # a word, a number or a square
               | (?=\S*?x) [-\w]++ | [-0_]++ | \# ) \s*+      # an x with no dots, a lone 0 or dash, an empty comment"""
)
_COLUMN_NAMES = re.compile(r'(?:"?[A-Za-z]\w*+"?(?:[,;\t]|$)){2,}+')
_MOST_SYMBOLS = 100  # the reader is sure to refuse a grid of so many
_FIRST_SQUARE = _sign(r"(?i) ^[ \t,;]*(?:[a-zа-яё]+[ ]*:\s*+)*+[a-z]{1,2}\d+(?![^\s,;]) | \A\s*[a-zа-яё]+[ ]*:\s*\Z")
_LONGEST_CHESS_POSITION = 1 << 20


def _matches(sign: re.Pattern[str], text: str, limit: int = START_LIMIT) -> Iterator[re.Match[str]]:
    """The matches that are not within a comment, up to `limit` characters past the comments that open the text."""
    position = first = next(re.finditer(r"(?:[ \t]*+(?:(?:#[CNOD]\b|!).*)?\n)*+", text)).end()
    while found := sign.search(text, position, first + limit):
        if not text[line_start(text, found.start()) : found.start()].lstrip().startswith(("#", "!")):
            yield found
        position = line_end(text, found.start()) + 1


def _first(sign: re.Pattern[str], text: str, limit: int = START_LIMIT) -> re.Match[str] | None:
    return next(_matches(sign, text, limit), None)


def first_match(sign: re.Pattern[str], text: str) -> Span | None:
    """Locate a pattern that `sign` matches as a whole. Only the start of the match must be near the text's start."""
    start = _first(sign, text)
    whole = start and sign.match(text, start.start())
    return whole and whole.span()


def _line_above(text: str, start: int) -> str:
    """The line before the one that starts at `start`, or nothing at the top of the text."""
    return text[line_start(text, start - 1) : start - 1] if start else ""


def comments_above(text: str, start: int, tags: str | tuple[str, ...]) -> int:
    """Where the comments start that stand just above a line, or else where that line starts."""
    position = start
    while position and (not (line := _line_above(text, position).strip()) or line.startswith(tags)):
        position = line_start(text, position - 1)
        start = position if line else start
    return start


def _through_own_lines(text: str, start: int, end: int, own_line: re.Pattern[str]) -> Span:
    """Return the span up to the last line before `end` that `own_line` matches, and one more if it could be cells."""
    while (last := line_start(text, end)) > start and not own_line.match(text, last, end):
        end = last - 1
    is_continued = goes_with(text[end + 1 : line_end(text, end + 1)], _DIGITS | set(".*$"))
    return start, line_end(text, end + 1) if is_continued else end


def marked_file(opening: re.Pattern[str], own_line: re.Pattern[str], text: str) -> Span | None:
    """Locate a pattern in a format that has an opening mark but no end mark. It stops before a second opening mark."""
    if not (mark := _first(opening, text)):
        return None
    again = text.find(mark[0].strip()[:4], mark.end()) > 0 and opening.search(text, mark.end())  # `find` is quicker
    return _through_own_lines(text, mark.start(), again.start() - 1 if again else len(text), own_line)


def xlife(text: str) -> Span | None:
    first = _first(_XLIFE, text)
    return first and _through_own_lines(text, comments_above(text, first.start(), "#"), len(text), LIFE_1[1])


def table(text: str) -> Span | None:
    """A heading that names the columns x and y, and the rows below it."""
    heading = _first(coordinates.HEADING, text)
    return heading and _through_own_lines(text, heading.start(), len(text), _TABLE_ROW)


def rle3(text: str) -> Span | None:
    first = _first(_RLE3, text)
    return first and (first.start(), end_mark(text, line_end(text, first.start())) + 1)


def rle_with_header(text: str) -> Span | None:
    """Locate RLE by its header. If whole RLE with no header comes earlier in the text, that is located instead."""
    if not (header := _first(_HEADER, text, len(text) if "=" in text else START_LIMIT)):
        return None
    earlier = _first(_LAST_LINE_OF_RUNS, text[: header.start()]) and runs(text[: header.start()])
    return earlier or (header.start(), end_mark(text, rle.header_end(text, header.start())) + 1)


def runs(text: str) -> Span | None:
    """RLE with no header, on lines of its own or within a line. It needs a count or a `$`, which no word has."""
    if not (found := _first(_RUNS, text)):
        return None
    start = found.start()
    if before := _ENDS_IN_RUNS.search(text, line_start(text, max(line_start(text, start) - 1, 0)), start):
        raise error_at(text, before.start(), _UNCLEAR)
    whole = found if found["line"] is None else _LINES_OF_RUNS_WITH_NO_END_MARK.match(text, start)
    return whole.span() if whole else (start, end_mark(text, start) + 1)


def lists(text: str) -> Span | None:
    """Nested lists as JSON, Python, NumPy or C would write them, or one list of strings."""
    if not (opening := _first(_LISTS, text)):
        return None
    depth = 0
    for bracket in re.compile(r"[][(){}]").finditer(text, opening.start()):
        depth += 1 if bracket[0] in "[({" else -1
        if not depth:
            return opening.start(), bracket.end()
    return opening.start(), len(text)


def rows(text: str, is_last_resort: bool = False) -> Span | None:
    """The first grid, with any `!` comments above it. A doubtful grid counts only as a last resort."""
    end = -1
    for line in _matches(_LINE_WITH_TEXT, text):
        if line.start() > end and could_be_a_row(line[0]) and _ROW.fullmatch(line[0]):
            end, symbols = _last_row(text, line.end(), set(line[0]))
            start = _first_row(text, line.start(), symbols, end - line_start(text, end))
            if not (_NO_GRID if is_last_resort else _DOUBTFUL_GRID).fullmatch(text, start, end):
                return start, end
    return None


def _last_row(text: str, end: int, symbols: set[str]) -> tuple[int, set[str]]:
    """Where a grid ends, and all its symbols. After an empty line, only rows in the same symbols belong to it."""
    while len(symbols) < _MOST_SYMBOLS:
        symbols |= _DIGITS if symbols & _DIGITS else set()
        rows_alike = re.compile(rf"(?m)(?:\n(?:[ \t]*+\n)*+ *+[{re.escape(''.join(symbols))}]++ *+$)*+")
        end = next(rows_alike.finditer(text, end)).end()
        if not (line := _LINE_WITH_TEXT.search(text, end)):
            break
        is_second_symbol = len(grid.symbols_in({*symbols, *line[0]})) <= 2 and "!" not in line[0]
        if not (is_second_symbol or (line.start() == end + 1 and goes_with(line[0], symbols))):
            break
        end, symbols = line.end(), symbols | set(line[0])
    return end, symbols


def _first_row(text: str, start: int, symbols: set[str], width: int) -> int:
    """Where a grid starts, given where one row starts and the last row's width.

    The first row may follow a label, as in `Glider: .O.`. A first row that may be a title's underline is refused.
    """
    while line := _line_above(text, start).rstrip():
        first_row = text[start : line_end(text, start)].strip()
        label, row = line[: -len(first_row)], line[-len(first_row) :]
        is_labelled = label.rstrip().endswith((":", '"', "'")) and set(row) <= symbols and label[0] != "!"
        is_underlined = len(line) == len(first_row) > width and set(first_row) in ({"*"}, {"#"})
        is_a_heading = "1" in symbols and _COLUMN_NAMES.fullmatch(line)
        if is_labelled and not row.isdigit():
            return line_start(text, start - 1) + len(label)
        if (set(line) <= symbols or goes_with(line, symbols)) and not is_a_heading:
            start = line_start(text, start - 1)
        elif is_labelled or is_underlined:
            raise error_at(text, start - 1, _UNCLEAR)
        else:
            break
    return comments_above(text, start, "!")


def code(text: str) -> Span | None:
    """An apgcode, with its rule if it is in a Catagolue address. The next line must not look like more of it."""
    span = first_match(apgcode.CODE, text)
    if span and re.compile(r"\n(?=[a-z]*\d)(?=\d*[a-z])[0-9a-z]{5,}(?![\w/$!])").match(text, span[1]):
        raise error_at(text, span[1] + 1, _UNCLEAR)
    return span


def chess_squares(text: str) -> Span | None:
    """From the first line that starts with a square or a colour to the last line that has a square."""
    latin = squares.latin(text) if len(text) <= _LONGEST_CHESS_POSITION else ""
    if not (first := _FIRST_SQUARE.search(latin)):
        return None
    last = max([first.end(), *(square.end() for square in re.finditer(r"(?i)\b[a-z]{1,2}\d+\b", latin))])
    return first.start(), line_end(text, last)
