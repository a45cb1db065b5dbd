"""Objects in words, for people who cannot read an apgcode."""

import math
import re
from collections.abc import Mapping, Sequence

from lifeplus.analysis.growth import YL_PREFIX
from lifeplus.base.errors import Message, Term, listed
from lifeplus.base.russian import plural_form
from lifeplus.formats import parse
from lifeplus.formats.apgcode import is_ship, period_of
from lifeplus.objects import name_of_object, periodic_object
from lifeplus.position import engine_cells, placed_in, without_trails
from lifeplus.world import Rule, WorldChoice

_LONGEST_CODE = 40
_MOST_LISTED = 8
_PLURALS = {"loaf$": "loaves", "(?<=[^aeiou])y$": "ies", "(ch|sh|x|mango)$": r"\1es", "$": "s"}


def object_in_words(rule: Rule, code: str) -> Message:
    """Return a phrase such as `a period-2 oscillator of 8 cells`. The number is the object's least population."""
    if code.startswith(YL_PREFIX):
        return Message("a gun or a puffer")
    period = period_of(code.replace("ov_", "x"))
    if is_ship(code):
        kind = Message("a period-{:,} spaceship", period)
    else:
        kind = Message("a still life") if period == 1 else Message("a period-{:,} oscillator", period)
    if not (cells := _least_population(rule.uncoloured, code)):
        return kind
    return listed([kind, Message("of 1 cell") if cells == 1 else Message("of {:,} cells", cells)], " ")


def _least_population(rule: Rule, code: str) -> int | None:
    """Return None if the object is too large for its code to hold its cells, or is past the limits of ash."""
    if code.startswith("ov_"):
        return None
    start = without_trails(placed_in(parse(code), WorldChoice(rule)))
    periodic = periodic_object(start.rule, engine_cells(start).listed(), period_of(code))
    return min(len(phase.points) for phase in periodic.phases) if periodic else None


def speed_in_words(period: int, shift: Sequence[int]) -> str:
    """Return a phrase such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`."""
    common = math.gcd(period, *shift)
    steps = sorted((abs(distance) // common for distance in shift if distance), reverse=True)
    below = f"/{period // common}" if period > common else ""
    if len(set(steps)) > 1:
        return f"({','.join(map(str, steps))})c{below}"
    way = [Message("orthogonal"), Message("diagonal"), Message("space-diagonal")][len(steps) - 1]
    return Message("{}c{} {}", steps[0] if steps[0] > 1 else "", below, way)


def census_text(rule: Rule, census: Mapping[str, int]) -> str:
    """Return a phrase such as `8 blocks, 1 loaf and 2 xs9_178ko`."""
    phrases = [Message("{:,} {}", count, _name_after(count, rule, code)) for code, count in census.items()]
    if len(phrases) > _MOST_LISTED:
        phrases[_MOST_LISTED - 1 :] = [Message("{:,} others", sum(list(census.values())[_MOST_LISTED - 1 :]))]
    if len(phrases) > 1:
        return Message("{} and {}", listed(phrases[:-1]), phrases[-1])
    return phrases[0] if phrases else Message("nothing")


def _name_after(count: int, rule: Rule, code: str) -> str:
    """Return the name in the form that follows the count, or else the code.

    A long code is cut and ends with dots. Without them it would be a valid code for other cells.
    """
    if name := name_of_object(rule, code):
        return Term(name if count == 1 else _plural(name), "objects", code, plural_form(count))
    return code if len(code) <= _LONGEST_CODE else f"{code[: _LONGEST_CODE - 3]}..."


def _plural(name: str) -> str:
    """Put the word before any preposition in the plural. If it is not a singular noun, write `copies of`."""
    noun, *rest = re.split("(?= (?:with|on|at|siamese|bridge|tie) )", name, maxsplit=1)
    if not re.search("[a-z]{2}[a-rt-z]$", noun) or " and " in noun:
        return f"copies of {name}"
    ending = next(ending for ending in _PLURALS if re.search(ending, noun))
    return re.sub(ending, _PLURALS[ending], noun) + "".join(rest)
