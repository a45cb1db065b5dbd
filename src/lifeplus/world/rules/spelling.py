"""The pieces of rule strings that several families use."""

import re
from collections.abc import Iterable

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.sums import Sums, merged

_LOOK_ALIKES = str.maketrans("ВС–—−", "BC---")


def compact(text: str) -> str:
    """The text in capitals, with no blanks, and with Latin letters and hyphens in place of their look-alikes."""
    return "".join(text.split()).upper().translate(_LOOK_ALIKES)


def read_digits(text: str) -> frozenset[int]:
    """Read counts that are spelled like `236`. A lone dash is the empty set."""
    return frozenset(map(int, text.replace(",", "").strip("-")))


def as_digits(counts: Iterable[int]) -> str:
    return "".join(map(str, sorted(counts)))


def read_ranges(text: str, most_digits: int = 10) -> Sums:
    """Read counts that are spelled like `4,5,7-9` or `4,5,7..9`. No text, or a lone dash, is the empty set."""
    ranges, count = [], f"([0-9]{{1,{most_digits}}})"
    for item in [] if text in ("", "-") else text.split(","):
        if not (match := re.fullmatch(rf"{count}(?:(?:-|\.\.){count})?", item)):
            raise RuleError("{} is not a count or a range such as 5-7; put commas between counts", quoted(item))
        ranges.append(range(int(match[1]), int(match[2] or match[1]) + 1))
        if not ranges[-1]:
            raise RuleError("the range {} runs backwards", item)
    return merged(ranges)


def as_ranges(counts: Sums, dash: str, shortest_range: int) -> str:
    """Spell counts like `4,5,7-9`. Fewer than `shortest_range` in a row are listed one by one."""
    items = (f"{run[0]}{dash}{run[-1]}" if len(run) >= shortest_range else ",".join(map(str, run)) for run in counts)
    return ",".join(items)


def impossible_count(what: str, most: int) -> RuleError:
    return RuleError("{} is impossible: neighbour counts range from 0 to {}", what, most)
