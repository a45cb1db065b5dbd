"""Words: bits whose names differ only in a number at the end, read together as one number."""

import re
from collections.abc import Iterable

_NUMBERED = re.compile(r"(.*?)(0|[1-9][0-9]{0,8})")


def bit_name(word: str, place: int) -> str:
    """Return the name of a word's bit: `a[3]` is `a3`, and `m[2][3]` is `m2_3`."""
    return f"{word}_{place}" if word[-1].isdigit() else f"{word}{place}"


def stem_and_place(name: str) -> tuple[str, int]:
    """Invert `bit_name`. If the name is not that of a bit, return it with the place -1."""
    if match := _NUMBERED.fullmatch(name):
        for stem in match[1].removesuffix("_"), match[1]:
            if stem and bit_name(stem, int(match[2])) == name:
                return stem, int(match[2])
    return name, -1


def number_in(text: str) -> int | None:
    """Read a number as a formula spells it, such as `42`, `0x2A` or `0b101010`. Return None for other text."""
    try:
        return int(text, 10 if text.isdigit() else 0)
    except ValueError:
        return None


def words_among(names: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Find the words among some names, and return the names of each word's bits, the lowest first.

    A word has two or more bits, numbered from 0 with no gap. No single bit may have the word's own name.
    """
    places: dict[str, set[int]] = {}
    for stem, place in map(stem_and_place, names):
        places.setdefault(stem, set()).add(place)
    return {
        stem: tuple(bit_name(stem, place) for place in range(len(found)))
        for stem, found in places.items()
        if len(found) > 1 and found == set(range(len(found)))
    }
