"""Reading and formatting numbers as people write them. Reading is exact."""

import math
import operator
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, SupportsIndex, cast

from lifeplus.base.errors import LifeError, Message, quoted

MAX_COUNT_DIGITS = 1000
MAX_COUNT: int = 10**MAX_COUNT_DIGITS
_BYTE_UNITS = "kmgt"


def whole_number(value: object, name: Message, least: int | None = 0) -> int:
    """Return `value` as an int, or raise LifeError. A float is taken as it is written, so that 1e30 is 10^30."""
    if isinstance(value, float) and value.is_integer():
        value = int(Decimal(str(value)))
    try:
        number = operator.index(cast(SupportsIndex, value))
    except TypeError:
        raise LifeError("{} must be a whole number, not {}", name, quoted(value)) from None
    if abs(number) > MAX_COUNT:
        raise LifeError("{} is over the limit of 10^{}", name, MAX_COUNT_DIGITS)
    if least is not None and number < least:
        raise LifeError("{} must be {} or more, not {}", name, least, number)
    return number


def few_items(values: Any) -> list[Any]:
    """Return at most four items, which is enough to tell whether there is one for each axis.

    The list is empty if `values` is not iterable.
    """
    try:
        return list(islice(values, 4))
    except TypeError:
        return []


def parse_count(text: str, name: Message) -> int:
    """Read `1000`, `1,000`, `10^12`, `2^40`, `1.5e12` or `1.5×10¹²`."""
    compact = re.sub(r"\s", " ", text.strip().lower().replace("**", "^"))
    if shown := re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?) ?[×x] ?10\^?([0-9⁰¹²³⁴-⁹]+)", compact):
        compact = f"{shown[1].replace(',', '.')}e{unicodedata.normalize('NFKC', shown[2])}"
    if re.fullmatch(r"-?[0-9]{1,3}([,_ ][0-9]{3})+", compact):
        compact = re.sub("[,_ ]", "", compact)
    match = re.fullmatch(r"([-+]?[0-9]+(?:\.[0-9]+)?)(?:([\^e])\+?([0-9]+))?", compact)
    if not match:
        raise LifeError("{} must be a whole number such as 1000, 10^12 or 1e12, not {}", name, quoted(text))
    digits, mark, exponent = match.groups("0")
    # The length of the result is estimated first, so that 9^999999999 is refused without being computed.
    cost = int(exponent.lstrip("0")[:9] or 0) * (len(digits) if mark == "^" else 1)
    if len(compact) > 2 * MAX_COUNT_DIGITS or cost > 10 * MAX_COUNT_DIGITS:
        raise LifeError("{} is over the limit of 10^{}", name, MAX_COUNT_DIGITS)
    value = Fraction(digits) ** int(exponent) if mark == "^" else Fraction(digits) * 10 ** int(exponent)
    if value.denominator != 1 or (value and digits.startswith("-")):
        raise LifeError("{} must be a whole number, 0 or more, not {}", name, quoted(text))
    return whole_number(value.numerator, name)


def parse_bytes(text: str) -> int:
    """Read `500MB`, `2G` or `1.5 GiB`. Units are powers of 1024."""
    match = re.fullmatch(rf"([0-9]{{1,18}}(?:\.[0-9]{{1,9}})?) ?([{_BYTE_UNITS}])(?:i?b)?", text.strip().lower())
    if not match:
        raise LifeError("an amount of memory looks like 500MB or 4GB, not {}", quoted(text))
    return int(Fraction(match[1]) * 1024 ** (_BYTE_UNITS.index(match[2]) + 1))


def format_bytes(amount: int) -> str:
    power = min(max((amount.bit_length() - 1) // 10, 1), len(_BYTE_UNITS))
    if amount >> 70:
        return f"10^{int(amount.bit_length() * math.log10(2))} bytes"
    return f"{amount / 1024**power:.4g} {_BYTE_UNITS[power - 1].upper()}B"


def abridged(number: int) -> str:
    """Format a number in full if it has up to 18 digits, and otherwise in scientific notation."""
    digits = str(number)
    return f"{number:,}" if len(digits) <= 18 else f"{digits[0]}.{digits[1:4]}e{len(digits) - 1}"


def every(period: int) -> Message:
    return Message("every generation") if period == 1 else Message("every {:,} generations", period)


def counted(number: int, noun: str) -> Message:
    """The number and its noun, as in `1 cell` or `1,000 cells`."""
    return Message("{:,} " + noun + ("" if number == 1 else "s"), number)
