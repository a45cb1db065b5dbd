"""Words: bits whose names differ only in a number at the end, read together as one number."""

import re
from collections.abc import Iterable

_NUMBERED = re.compile(r"(.*?)(0|[1-9][0-9]{0,8})")


def bit_name(word: str, place: int) -> str:
    """`a[3]` is `a3`, and `m[2][3]` is `m2_3`."""
    return f"{word}_{place}" if word[-1].isdigit() else f"{word}{place}"


def stem_and_place(name: str) -> tuple[str, int]:
    """The inverse of `bit_name`. The place is -1 if the name is no bit's."""
    if match := _NUMBERED.fullmatch(name):
        for stem in match[1].removesuffix("_"), match[1]:
            if stem and bit_name(stem, int(match[2])) == name:
                return stem, int(match[2])
    return name, -1


def number_in(text: str) -> int | None:
    """As a formula spells one: `42`, `0x2A` or `0b101010`."""
    try:
        return int(text, 10 if text.isdigit() else 0)
    except ValueError:
        return None


def words_among(names: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Each word's bits, the lowest first. It has two or more, numbered from 0 with no gap, and no bit has its name."""
    places: dict[str, set[int]] = {}
    for stem, place in map(stem_and_place, names):
        places.setdefault(stem, set()).add(place)
    return {
        stem: tuple(bit_name(stem, place) for place in range(len(found)))
        for stem, found in places.items()
        if len(found) > 1 and found == set(range(len(found)))
    }
