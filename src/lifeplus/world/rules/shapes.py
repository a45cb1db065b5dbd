"""Shapes, and their two spellings: letters after a count, and MAP.

A shape is a set of live neighbours. It is held as an int whose bit k stands for offset k of the neighbourhood.
"""

import base64
import re
from collections.abc import Collection
from functools import cache

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.neighbourhood import HEXAGONAL, MOORE, VON_NEUMANN, Neighbourhood
from lifeplus.world.rules.spelling import impossible_count

Shapes = frozenset[int]

_COMPASS = dict(zip(("NW", "N", "NE", "W", "E", "SW", "S", "SE"), MOORE.offsets, strict=True))
_HENSELS_LETTERS = {
    1: {"c": "NE", "e": "N"},
    2: {"a": "N NE", "c": "NE SE", "e": "N E", "i": "N S", "k": "N SE", "n": "NE SW"},
    3: {
        "a": "N NE E",
        "c": "NE SE SW",
        "e": "N E S",
        "i": "N NE NW",
        "j": "N NE W",
        "k": "N E SW",
        "n": "N NE SE",
        "q": "N NE SW",
        "r": "N NE S",
        "y": "N SE SW",
    },
    4: {
        "a": "N NE E SE",
        "c": "NE SE SW NW",
        "e": "N E S W",
        "i": "N NE SE S",
        "j": "N NE S W",
        "k": "N NE SE W",
        "n": "N NE SE NW",
        "q": "N NE E SW",
        "r": "N NE E S",
        "t": "N NE S NW",
        "w": "N NE SW W",
        "y": "N NE SE SW",
        "z": "N NE S SW",
    },
}
_HEXAGONAL_LETTERS = {  # they stand for chemistry's ortho, meta and para
    2: {"o": "N E", "m": "N SE", "p": "N S"},
    3: {"o": "N E SE", "m": "N E S", "p": "N SE W"},
}
_EXAMPLES = {MOORE: _HENSELS_LETTERS, HEXAGONAL: _HEXAGONAL_LETTERS}
"""One shape for each count and letter. If over half the neighbours are alive, the letter is that of the dead ones."""
_MAP_NEIGHBOURHOODS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}  # by the number of digits


@cache
def with_count(count: int, neighbourhood: Neighbourhood) -> Shapes:
    return frozenset(shape for shape in range(1 << len(neighbourhood)) if shape.bit_count() == count)


def as_counts(shapes: Shapes, neighbourhood: Neighbourhood) -> frozenset[int] | None:
    """The counts that stand for those shapes. Return None if only some of the shapes of a count are there."""
    counts = frozenset(shape.bit_count() for shape in shapes)
    return counts if all(with_count(count, neighbourhood) <= shapes for count in counts) else None


@cache
def _lettered(count: int, neighbourhood: Neighbourhood) -> dict[str, Shapes]:
    """The shapes that each letter stands for after that count."""
    size = len(neighbourhood)
    if count > size // 2:
        complements = _lettered(size - count, neighbourhood).items()
        return {letter: frozenset((1 << size) - 1 - shape for shape in shapes) for letter, shapes in complements}
    examples = {
        letter: sum(1 << neighbourhood.offsets.index(_COMPASS[point]) for point in example.split())
        for letter, example in _EXAMPLES[neighbourhood].get(count, {}).items()
    }
    return {
        letter: frozenset(neighbourhood.turned_shape(shape, matrix) for matrix in neighbourhood.symmetries)
        for letter, shape in examples.items()
    }


def from_letters(text: str, neighbourhood: Neighbourhood) -> Shapes:
    """Read shapes that are spelled like `2-a3ce4`."""
    shapes: set[int] = set()
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", text.lower()):
        if int(digit) > len(neighbourhood):
            raise impossible_count(digit, len(neighbourhood))
        known = _lettered(int(digit), neighbourhood)
        if unknown := [letter for letter in letters if letter not in known]:
            raise RuleError("the count {} has no letter '{}'", digit, unknown[0])
        named = frozenset().union(*(known[letter] for letter in letters))
        shapes |= named if letters and not minus else with_count(int(digit), neighbourhood) - named
    return frozenset(shapes)


def as_letters(shapes: Shapes, neighbourhood: Neighbourhood) -> str | None:
    """Spell shapes with letters. Return None if some shape is there without all its rotations and reflections."""
    text = ""
    for count in sorted({shape.bit_count() for shape in shapes}):
        known = _lettered(count, neighbourhood)
        present = "".join(letter for letter, members in known.items() if members <= shapes)
        absent = "".join(letter for letter, members in known.items() if not members & shapes)
        if len(present + absent) < len(known):
            return None
        text += str(count) + (min(present, "-" + absent, key=len) if absent else "")
    return text


def _map_cases(neighbourhood: Neighbourhood, states: int) -> list[tuple[bool, int]]:
    """For each bit of a MAP, whether the cell is alive and the shape of its neighbours.

    The index of the bit has a binary digit for each cell, in reading order from the highest digit.
    """
    cells: list[int | None] = [*range(len(neighbourhood))]
    cells.insert(len(cells) // 2, None)  # the cell itself
    if neighbourhood == HEXAGONAL and states == 2:  # Golly's two-state algorithms have the rows upside down
        cells = [*cells[5:], *cells[2:5], *cells[:2]]
    cases = ([k for bit, k in enumerate(cells[::-1]) if index >> bit & 1] for index in range(1 << len(cells)))
    return [(None in live, sum(1 << k for k in live if k is not None)) for live in cases]


def from_map(digits: str, states: int) -> tuple[Shapes, Shapes, Neighbourhood]:
    """Return the shapes of birth, the shapes of survival, and the neighbourhood."""
    neighbourhood = _MAP_NEIGHBOURHOODS[len(digits)]
    data = base64.b64decode(digits + "==")
    lives = [
        case for index, case in enumerate(_map_cases(neighbourhood, states)) if data[index // 8] << index % 8 & 128
    ]
    birth, survival = (frozenset(shape for alive, shape in lives if alive == wanted) for wanted in (False, True))
    return birth, survival, neighbourhood


def as_map(birth: Collection[int], survival: Collection[int], neighbourhood: Neighbourhood, states: int) -> str:
    bits = "".join("01"[shape in (survival if alive else birth)] for alive, shape in _map_cases(neighbourhood, states))
    return "MAP" + base64.b64encode(int(bits, 2).to_bytes(len(bits) // 8)).decode().rstrip("=")
