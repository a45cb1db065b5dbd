"""Rules that tell apart neighbourhoods of equal count: Hensel's letters, and MAP.

A shape is a set of live neighbours, as an int whose bit k stands for offset k of the neighbourhood.
"""

import base64
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.neighbourhood import HEXAGONAL, MOORE, VON_NEUMANN, Neighbourhood

Shapes = frozenset[int]

_COMPASS = "NW N NE W E SW S SE".split()  # noqa: SIM905
_ONE_OF_EACH = {  # up to four neighbours; the letters for more are the complements of these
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
_MAP_NEIGHBOURHOODS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}


def with_count(count: int, neighbourhood: Neighbourhood) -> Shapes:
    return frozenset(shape for shape in range(1 << len(neighbourhood)) if shape.bit_count() == count)


def as_counts(shapes: Shapes, neighbourhood: Neighbourhood) -> frozenset[int] | None:
    """None if only some of the shapes of a count are among them."""
    counts = frozenset(shape.bit_count() for shape in shapes)
    return counts if all(with_count(count, neighbourhood) <= shapes for count in counts) else None


@cache
def _classes(count: int) -> dict[str, Shapes]:
    if count > 4:
        return {letter: frozenset(255 - shape for shape in shapes) for letter, shapes in _classes(8 - count).items()}
    classes = {}
    for letter, example in _ONE_OF_EACH.get(count, {}).items():
        cells = [MOORE.offsets[_COMPASS.index(point)] for point in example.split()]
        images = [[(i * x, j * y)[::order] for x, y in cells] for i in (1, -1) for j in (1, -1) for order in (1, -1)]
        classes[letter] = frozenset(sum(1 << MOORE.offsets.index(cell) for cell in image) for image in images)
    return classes


class Notation(NamedTuple):
    neighbourhood: Neighbourhood
    classes: Callable[[int], dict[str, Shapes]]
    """For a count, the shapes that each of its letters stands for."""


HENSEL = Notation(MOORE, _classes)


def from_letters(text: str, notation: Notation = HENSEL) -> Shapes:
    """Read `2-a3ce4`."""
    shapes: set[int] = set()
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", text.lower()):
        if int(digit) > len(notation.neighbourhood):
            raise RuleError(f"{digit} is impossible: neighbour counts range from 0 to {len(notation.neighbourhood)}")
        classes = notation.classes(int(digit))
        if foreign := [letter for letter in letters if letter not in classes]:
            raise RuleError(f"the count {digit} has no letter '{foreign[0]}'")
        named = frozenset().union(*(classes[letter] for letter in letters))
        shapes |= named if letters and not minus else with_count(int(digit), notation.neighbourhood) - named
    return frozenset(shapes)


def as_letters(shapes: Shapes, notation: Notation = HENSEL) -> str | None:
    """None if some shape is among them without all its rotations and reflections."""
    text = ""
    for count in sorted({shape.bit_count() for shape in shapes}):
        present = "".join(letter for letter, members in notation.classes(count).items() if members <= shapes)
        absent = "".join(letter for letter, members in notation.classes(count).items() if not members & shapes)
        if len(present + absent) < len(notation.classes(count)):
            return None
        text += str(count) + (min(present, "-" + absent, key=len) if absent else "")
    return text


def _map_order(neighbourhood: Neighbourhood, states: int) -> list[int | None]:
    """The neighbour that each bit of a MAP's index stands for, least first. None is the cell itself."""
    order: list[int | None] = [*range(len(neighbourhood))]
    order.insert(len(order) // 2, None)
    if neighbourhood == HEXAGONAL and states == 2:  # Golly's two-state algorithms have the rows upside down
        order = [*order[5:], *order[2:5], *order[:2]]
    return order[::-1]


def _map_cases(neighbourhood: Neighbourhood, states: int) -> list[tuple[bool, int]]:
    """For each bit of a MAP: whether the cell is alive, and its shape."""
    order = _map_order(neighbourhood, states)
    chosen = ([k for bit, k in enumerate(order) if index >> bit & 1] for index in range(1 << len(order)))
    return [(None in cells, sum(1 << k for k in cells if k is not None)) for cells in chosen]


def from_map(digits: str, states: int) -> tuple[Shapes, Shapes, Neighbourhood]:
    """Birth, survival and the neighbourhood."""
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
