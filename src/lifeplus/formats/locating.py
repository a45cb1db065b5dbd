"""Where a pattern begins and ends in a text. Each function looks for one kind, and returns None if there is none.

Nothing here reads a cell. Where a format has no end mark, any line that touches the pattern and could be a part of it
is included, so that the format's reader either reads that line or refuses it.
"""

import re
from collections.abc import Iterator

from lifeplus.base.errors import FormatError
from lifeplus.formats import apgcode, coordinates, grid, rle
from lifeplus.formats.prose import could_be_a_row, goes_with
from lifeplus.formats.run_reader import end_mark
from lifeplus.formats.text import START_LIMIT, Span, line_above, line_end, line_start, mistake
from lifeplus.world import squares


def _sign(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.MULTILINE | re.VERBOSE)


_LEADING_COMMENTS = re.compile(r"(?:[ \t]*+(?:(?:#[CNOD]\b|!).*)?\n)*+")
_LINE_WITH_TEXT = _sign(r"^[ \t]*+\S.*")
_DIGITS = set("0123456789")

# The mark that opens a format, and the lines that are surely the format's own.
MACROCELL = _sign(r"^[ \t]*\[M[23]\]"), _sign(r"[ \t]*(?: \#[RG] | [.*$\d][.*$\d \t]*$ )")
MCELL = _sign(r"^[ \t]*(?i:\#MCell)"), _sign(r"[ \t]*(?: \# | [\d.A-Xa-j]*\$ )")
_LIFE_LINE = _sign(r"[ \t]*(?: \#[A-Z] | [-−+\d.*][-−+\d.*oO, \t]*$ | [oO][.*oO\d]*[ \t]*$ )")
LIFE_1 = _sign(r"^[ \t]*(?i:\#Life)[ \t]*1\.0[56]"), _LIFE_LINE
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
_ONE_WORD_OF_RUNS = _sign(r"^[ \t]*+(?: (?:[p-y]?[A-X]|[bo.x-z])++ | [bo][bo \t]*+ )!")
_LINES_OF_RUNS = re.compile(rf"(?:[ \t]*+{_RUN}*+[ \t]*+(?:\n|\Z)|[\dbo$ \t]++(?:\n|\Z))*+")
_MORE_RUNS = re.compile(rf"[ \t]*+(?:.*\$|#|[\dbo ]*!|{_RUN}*!)")
_ENDS_IN_RUNS = _sign(
    r"""(?: ^[ \t]*\d+                                                    # a count
          | ^(?![ \t]*[\#!]).*? (?<![\w$]) (?=[\dbo$]{3})                 # or some runs that are not in a comment
            (?= [\dbo]*[bo]\d*\$ | [bo]*\d+[bo] | [bo]{4} ) [\dbo$]++ )
        [^\w\n!]*+ \n? [^\w\n]*+ \Z"""
)

_LISTS = _sign(
    rf"""(?i) (?<!\w)(?:[\[({{]\s*+){{2,9}} (?:-?{grid.NUMBER}|true|false|["'].?["']) | \[\s*+["'][^"'\n]{{2}}"""
)
_BRACKET = re.compile(r"[][(){}]")
_AROUND_CELLS = r"""][(){}"' \t,;|"""
_ROW = re.compile(
    rf"(?:[{_AROUND_CELLS}{re.escape(grid.DEAD + grid.LIVE)}\de]|(?i:true|false))++"
    rf"|[{_AROUND_CELLS}{re.escape(grid.DEAD)}]*+(\S)(?:\1|[{_AROUND_CELLS}{re.escape(grid.DEAD)}])*+"
)
_DOUBTFUL_GRID = re.compile(r".*|(?:\s*+(?:#|\.\.\.)(?!\S))++")  # one line, or only empty comments and ellipses
_NO_GRID = re.compile(r"\s*(?:x+|#)\s*")  # a word, or an empty comment
_COLUMN_NAMES = re.compile(r'(?:"?[A-Za-z]\w*+"?(?:[,;\t]|$)){2,}+')
_MOST_SYMBOLS = 100  # the reader is sure to refuse a grid of so many
_TABLE_ROW = re.compile(r""".*?\d"?[ \t]*+[,;|]|.*?[,;|][ \t"]*-?\d|[ \t]*-?\d+[ \t]+-?\d""")
_MORE_OF_A_CODE = re.compile(r"\n(?=[a-z]*\d)(?=\d*[a-z])[0-9a-z]{5,}(?![\w/$!])")
_SQUARE = re.compile(r"\b[a-z]{1,2}\d+\b", re.IGNORECASE)
_FIRST_SQUARE = _sign(r"(?i) ^[ \t,;]*(?:[a-zа-яё]+[ ]*:\s*+)*+[a-z]{1,2}\d+(?![^\s,;]) | \A\s*[a-zа-яё]+[ ]*:\s*\Z")
_LONGEST_POSITION = 1 << 20


def _matches(sign: re.Pattern[str], text: str, limit: int = START_LIMIT) -> Iterator[re.Match[str]]:
    """The matches that are not within a comment, up to `limit` characters past the comments that open the text."""
    comments = _LEADING_COMMENTS.match(text)
    assert comments
    position = comments.end()
    while found := sign.search(text, position, comments.end() + limit):
        if not text[line_start(text, found.start()) : found.start()].lstrip().startswith(("#", "!")):
            yield found
        position = line_end(text, found.start()) + 1


def _first(sign: re.Pattern[str], text: str, limit: int = START_LIMIT) -> re.Match[str] | None:
    return next(_matches(sign, text, limit), None)


def _unclear(text: str, position: int) -> FormatError:
    return mistake(text, position, "it is not clear whether this line is a part of the pattern next to it")


def comments_above(text: str, start: int, tags: str | tuple[str, ...]) -> int:
    """Where the comments start that stand just above a line, or else where that line starts."""
    position = start
    while position and (not (line := line_above(text, position).strip()) or line.startswith(tags)):
        position = line_start(text, position - 1)
        start = position if line else start
    return start


def _through_own_lines(text: str, start: int, end: int, own_line: re.Pattern[str]) -> Span:
    """Up to the last line before `end` that is surely the format's own, and the next if that could be."""
    while (last := line_start(text, end)) > start and not own_line.match(text, last, end):
        end = last - 1
    is_continued = goes_with(text[end + 1 : line_end(text, end + 1)], _DIGITS | set(".*$"))
    return Span(start, line_end(text, end + 1) if is_continued else end)


def marked_file(signs: tuple[re.Pattern[str], re.Pattern[str]], text: str) -> Span | None:
    """A format that opens with a mark and has none at its end. It stops before the same mark comes again."""
    if not (mark := _first(signs[0], text)):
        return None
    again = text.find(mark[0].strip()[:4], mark.end()) > 0 and mark.re.search(text, mark.end())
    return _through_own_lines(text, mark.start(), again.start() - 1 if again else len(text), signs[1])


def xlife(text: str) -> Span | None:
    first = _first(_XLIFE, text)
    return first and _through_own_lines(text, comments_above(text, first.start(), "#"), len(text), _LIFE_LINE)


def _through_end_mark(text: str, start: int, runs: int) -> Span:
    return Span(start, min(end_mark(text, runs) + 1, len(text)))


def rle3(text: str) -> Span | None:
    first = _first(_RLE3, text)
    return first and _through_end_mark(text, first.start(), line_end(text, first.start()))


def rle_with_header(text: str) -> Span | None:
    """If a whole pattern with no header comes before the header, that pattern is taken instead."""
    if not (header := _first(_HEADER, text, len(text) if "=" in text else START_LIMIT)):
        return None
    earlier = _first(_LAST_LINE_OF_RUNS, text[: header.start()]) and runs(text[: header.start()])
    return earlier or _through_end_mark(text, header.start(), rle.header_end(text, header.start()))


def runs(text: str) -> Span | None:
    """RLE with no header, on lines of its own or within a line. It needs a count or a `$`, which no word has."""
    if not (found := _first(_RUNS, text)):
        return None
    start = found.start()
    if before := _ENDS_IN_RUNS.search(text, line_start(text, max(line_start(text, start) - 1, 0)), start):
        raise _unclear(text, before.start())
    if found["line"] is None:
        return Span(*found.span())
    lines = _LINES_OF_RUNS.match(text, start)
    assert lines
    has_no_end_mark = lines.end() > start and not _MORE_RUNS.match(text, lines.end())
    return Span(start, lines.end()) if has_no_end_mark else _through_end_mark(text, start, start)


def one_word_of_runs(text: str) -> Span | None:
    found = _first(_ONE_WORD_OF_RUNS, text)
    return found and Span(*found.span())


def table(text: str) -> Span | None:
    """A heading that names the columns x and y, and the rows below it."""
    heading = _first(coordinates.HEADING, text)
    return heading and _through_own_lines(text, heading.start(), len(text), _TABLE_ROW)


def lists(text: str) -> Span | None:
    """Nested lists as JSON, Python, NumPy or C would write them, or one list of strings."""
    if not (opening := _first(_LISTS, text)):
        return None
    depth = 0
    for bracket in _BRACKET.finditer(text, opening.start()):
        depth += 1 if bracket[0] in "[({" else -1
        if not depth:
            return Span(opening.start(), bracket.end())
    return Span(opening.start(), len(text))


def rows(text: str, is_alone: bool = False) -> Span | None:
    """The first grid, with any `!` comments above it. A doubtful one counts only if it `is_alone` in the text."""
    end = -1
    for line in _matches(_LINE_WITH_TEXT, text):
        if line.start() > end and could_be_a_row(line[0]) and _ROW.fullmatch(line[0]):
            end, symbols = _last_row(text, line.end(), set(line[0]))
            start = _first_row(text, line.start(), symbols, end - line_start(text, end))
            if not (_NO_GRID if is_alone else _DOUBTFUL_GRID).fullmatch(text, start, end):
                return Span(start, end)
    return None


def _last_row(text: str, end: int, symbols: set[str]) -> tuple[int, set[str]]:
    """Where a grid ends, and all its symbols. After an empty line, only rows in the same symbols belong to it."""
    while len(symbols) < _MOST_SYMBOLS:
        symbols |= _DIGITS if symbols & _DIGITS else set()
        alike = re.compile(rf"(?m)(?:\n(?:[ \t]*+\n)*+ *+[{re.escape(''.join(symbols))}]++ *+$)*+").match(text, end)
        end = alike.end() if alike else end
        if not (line := _LINE_WITH_TEXT.search(text, end)):
            break
        is_second_symbol = len(grid.symbols_in({*symbols, *line[0]})) <= 2 and "!" not in line[0]
        if not (is_second_symbol or (line.start() == end + 1 and goes_with(line[0], symbols))):
            break
        end, symbols = line.end(), symbols | set(line[0])
    return end, symbols


def _first_row(text: str, start: int, symbols: set[str], width: int) -> int:
    """Where a grid starts, given where one row starts and the last row's width.

    The first row may follow a label, as in `Glider: .O.`. It may also be only a title's underline, which is unclear.
    """
    while line := line_above(text, start).rstrip():
        first_row = text[start : line_end(text, start)].strip()
        label, row = line[: -len(first_row)], line[-len(first_row) :]
        is_labelled = label.rstrip().endswith((":", '"', "'")) and set(row) <= symbols and label[0] != "!"
        is_underlined = len(line) == len(first_row) > width and set(first_row) in ({"*"}, {"#"})
        if is_labelled and not row.isdigit():
            return line_start(text, start - 1) + len(label)
        if (set(line) <= symbols or goes_with(line, symbols)) and not (
            "1" in symbols and _COLUMN_NAMES.fullmatch(line)
        ):
            start = line_start(text, start - 1)
        elif is_labelled or is_underlined:
            raise _unclear(text, start - 1)
        else:
            break
    return comments_above(text, start, "!")


def code(text: str) -> Span | None:
    """An apgcode, with its rule if it is in a Catagolue address."""
    if not (start := _first(apgcode.CODE, text)) or not (whole := apgcode.CODE.match(text, start.start())):
        return None
    if _MORE_OF_A_CODE.match(text, whole.end()):
        raise _unclear(text, whole.end() + 1)
    return Span(*whole.span())


def chess_squares(text: str) -> Span | None:
    """From the first line that starts with a square or a colour to the last line that has a square."""
    latin = squares.latin(text) if len(text) <= _LONGEST_POSITION else ""
    if not (first := _FIRST_SQUARE.search(latin)):
        return None
    last = max((square.end() for square in _SQUARE.finditer(latin, first.start())), default=first.end())
    return Span(first.start(), line_end(text, last))
