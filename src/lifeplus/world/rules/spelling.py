"""Pieces of rule strings that several families use."""

import re
from collections.abc import Iterable
from itertools import groupby

from lifeplus.base.errors import RuleError, quoted

_KEYBOARD_TWINS = str.maketrans("ВС–—−", "BC---")


def compact(text: str) -> str:
    """In capitals, with no blanks, and with Latin letters and hyphens for their look-alikes."""
    return "".join(text.split()).upper().translate(_KEYBOARD_TWINS)


def read_digits(text: str) -> frozenset[int]:
    """`236`. A lone dash is the empty set."""
    return frozenset(map(int, text.replace(",", "").strip("-")))


def read_ranges(text: str) -> frozenset[int]:
    """`4,5,7-9` or `4,5,7..9`. Nothing, or a lone dash, is the empty set."""
    counts: set[int] = set()
    for item in [] if text in ("", "-") else text.split(","):
        match = re.fullmatch(r"(\d{1,3})(?:(?:-|\.\.)(\d{1,3}))?", item)
        if not match:
            raise RuleError(f"{quoted(item)} is not a count or a range such as 5-7; put commas between counts")
        first, last = int(match[1]), int(match[2] or match[1])
        if first > last:
            raise RuleError(f"the range {item} runs backwards")
        counts.update(range(first, last + 1))
    return frozenset(counts)


def as_digits(counts: Iterable[int]) -> str:
    return "".join(map(str, sorted(counts)))


def as_ranges(counts: Iterable[int], dash: str) -> str:
    """`4,5,7-9`: three or more in a row make a range."""
    parts = []
    for _, group in groupby(enumerate(sorted(counts)), key=lambda pair: pair[1] - pair[0]):
        run = [str(count) for _, count in group]
        parts += [f"{run[0]}{dash}{run[-1]}"] if len(run) > 2 else run
    return ",".join(parts)
