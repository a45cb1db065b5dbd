"""What the cells of a grid are drawn with."""

import re

DEAD = " .·∙⋅_-–—□◻⬜░○,0"
"""Of two, the earlier is the dead one."""
LIVE = "OXx#1@+■◼⬛█▓●•"
KNOWN = set(DEAD + LIVE)
TWINS = str.maketrans("o*ОоХх", "OOOOXx")  # plaintext files mix the first three; the others are Cyrillic
SEPARATORS = ",;\t|"
NUMBER = r"\d+(?:\.\d*)?(?:e[-+]?\d+)?"
_VALUE = rf"""(?:{NUMBER}|true|false|"[^"\s]*"|'[^'\s]*')"""
VALUES = re.compile(rf"[\s,;|]*{_VALUE}(?:[\s,;|]++{_VALUE})++[\s,;|]*", re.IGNORECASE)
COUNTED = re.compile(r"(?:(?:[1-9]\d*+)?[.O])++")
TABLE_RULE = re.compile(r" *\|(?: *:?---+:? *\|){2,} *")
"""Under the first row of a Markdown table."""
_ENCLOSED = re.compile(r"""\s*[\[({"'](.+)[])}"'],?\s*""")


def symbols_in(line: str) -> set[str]:
    return set("".join(set(line)).translate(TWINS)) - {" ", *SEPARATORS}


def unenclosed(line: str) -> str:
    """A row that a program printed as a list or a string."""
    enclosed = _ENCLOSED.fullmatch(line)
    return enclosed[1] if enclosed and enclosed[1].count(line.strip()[0]) == 0 else line
