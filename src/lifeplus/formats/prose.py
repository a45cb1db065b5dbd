"""Telling prose from cells, in the lines round a pattern.

The burden of proof lies on prose. A line counts as prose only if it has words in it, or is a familiar remark such as a
date. Any other line could be cells, whether or not some format can read it.
"""

import re

from lifeplus.formats.rule_mentions import statement_in

_LONGEST_LOOK = 2000
_COMMENT = re.compile(r"!|#[A-Za-z](?:\s|$)|\[\[ +[A-Z]{2}")  # the last is a LifeViewer script
_OTHER_COMMENT = re.compile(r"#(?:.*[^\W_]|\s*[-=]{4})")
_LETTERS_FOR_CELLS = re.compile(r"[boxyz]+|[oxOXохОХ]+|[A-F]+|[Ht]+|(.)\1+|(?i:true|false)")
_REMARK = re.compile(
    r"""  [-=_~─━═]{3,}                             # a divider
        | [][(){}<>:;,!?'"`^=/\\-]+ | [:;]-?[DPp]    # punctuation, or a smiley
        | ["'`]?\) [^(]* | /\*+ | \*+/                # the end of a call or a link, or the marks of a comment in C
        | .*(?: \w[ ]?= | [\dc][/:]\d ).*           # a setting, a speed, a date or a time
        | (?:19|20)\d\d (?:[-.]\d\d){0,2}           # a year or a date
        | \d\d?[.)] | p\d+ | \d+[Px]\d[\w.]*        # an item's number, a period, a size, or a name such as 25P3H1V0
    """,
    re.VERBOSE,
)
_ROW_AMONG_WORDS = re.compile(
    r"""  ^[-−+]?\d+ [ \t,;]+ [-−+]?\d+ (?![^\s,;]) | ^[^\s,;]* (?:[,;\t]\d+){2}
        | (?<![^\s"']) (?=[oO*\#X]*+\.) (?=\.*+[oO*\#X]) (?![oOX]\.(?![.oO*\#X])) [.oO*\#X]++ (?![^\s"',])
    """,
    re.VERBOSE,
)
_PATTERN_AMONG_WORDS = re.compile(
    r"""  (?i: \[M[23]\] | \#MCell | \#Life[ ]*1\.0 | 3D[ ]+\w+= | x[ ]*=[ ]*\d+\W+y[ ]*=[ ]*\d+\W*(?:rule|$) )
        | \#L[ ][.\dA-X$]+$
        | (?![\#!]|\[\[[ ]+[A-Z]) .*?
                   (?: [bo.A-X]\d*+\$\d*+[bo.A-X] | \b(?:[bo]*+\d++[bo]|\$)[\dbo$]*+! | [\d.A-X]{30}   # runs
                     | \b3?x[spq]\d+_\w                                                            # an apgcode
                     | [\[({]\s*[\[({]\s*(?:\d|[Tt]rue|[Ff]alse)                                   # nested lists
                     | \b[A-Z]?[a-z]\d\d?[ ,;]+[A-Z]?[a-z]\d\d?$                                   # chess squares
                     | \(-?\d+,[ ]?-?\d+\)[, ]*\(-?\d+,                                            # coordinates
                   )
    """,
    re.VERBOSE,
)


def _has_words(line: str) -> bool:
    return not all(_LETTERS_FOR_CELLS.fullmatch(letters[0]) for letters in re.finditer(r"[^\W\d_]{2,}", line))


def could_be_a_row(line: str) -> bool:
    """Whether the line could be a row of a grid, or of a list of cells."""
    line = line[:_LONGEST_LOOK].strip()
    if not line or _COMMENT.match(line) or _OTHER_COMMENT.match(line) or statement_in(line):
        return False
    return bool(_ROW_AMONG_WORDS.search(line)) if _has_words(line) else not _REMARK.fullmatch(line)


def could_be_cells(line: str) -> bool:
    """Whether the line could be a row, or could hold a pattern or the start of one."""
    line = line[:_LONGEST_LOOK].strip()
    is_a_hash_divider = not line.strip("#") and not 1 < len(line) < 10
    return not is_a_hash_divider and (could_be_a_row(line) or bool(_PATTERN_AMONG_WORDS.match(line)))


def goes_with(line: str, symbols: set[str]) -> bool:
    """Whether a line next to a grid of those symbols could be another of its rows, perhaps with a mistake in it."""
    words = line[:_LONGEST_LOOK].split()
    if not words or _COMMENT.match(line.lstrip()):
        return False
    letters = "".join(words)
    is_largely_symbols = sum(letter in symbols and letter != "," for letter in letters) > 0.6 * len(letters)
    starts_with_symbols = len(words[0]) > 2 and set(words[0]) <= symbols and words[0] != "..."
    fields = [field.strip() for field in re.split("[,;\t]", line[:_LONGEST_LOOK])] if symbols & set(",;\t") else []
    has_cells_for_fields = 2 * sum(field in symbols for field in fields) > len(fields)  # as in `#DIV/0!,1,0`
    is_alike = is_largely_symbols or starts_with_symbols or has_cells_for_fields
    return could_be_a_row(line) or (is_alike and not statement_in(line))
