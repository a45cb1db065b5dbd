"""Von Neumann's rule for self-replication, JvN29, and Nobili's and Hutton's forms of it, in Golly's numbering.

State 0 is ground, and 1 to 8 are sensitised: on the way to becoming a part. An arrow carries pulses: it is 9 + d if
ordinary or 17 + d if special, plus 4 while excited, where d is 0 for east, 1 north, 2 west and 3 south. States from 25
are confluent: they join, split and delay pulses. An input is a neighbouring arrow that points at the cell, an output is
any other neighbouring arrow, and an arrow's target is the cell that it points at.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from lifeplus.world.rules.neighbourhood import VON_NEUMANN
from lifeplus.world.rules.rule import Colour, Rule, colours_from
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.stepping import DecisionTree

_SPELLINGS = {"JvN29": "JVN-?29", "Nobili32": "NOBILI32|JVN-32", "Hutton32": "HUTTON32|MODJVN-32"}
_SIDES = (1, 0), (0, -1), (-1, 0), (0, 1)
ORDINARY, SPECIAL, EXCITED = 9, 17, 4
IDLE, CHARGED, FIRING, CHARGED_AND_FIRING, FIRING_ACROSS, FIRING_UP_AND_DOWN, FIRING_BOTH_WAYS = range(25, 32)

_UNPULSED, _PULSED = (0, 2, 4, 6, 8, 12, 18, 20, 9), (1, 3, 5, 7, 11, 17, 19, 25, 10)
# Hutton's pairs are a kind of arrow, and its turns from the way that the writing arrow points.
_HUTTON_UNPULSED = 0, 2, 4, 6, 8, 7, 17, 15, 8
_HUTTON_SPECIAL = (ORDINARY, 0), 2, 4, 6, 8, (ORDINARY, 3), (SPECIAL, 1), (SPECIAL, 3), (ORDINARY, 0)
_HUTTON_ORDINARY = 1, 3, 5, 7, (ORDINARY, 2), (SPECIAL, 0), (SPECIAL, 2), IDLE, (ORDINARY, 1)

_PALETTE = colours_from(
    "303030 ff0000 ff7d00 ff9619 ffaf32 ffc84b ffe164 fffa7d fbff00 5959ff 6a6aff 7a7aff 8b8bff 1bb01b 24c824 49ff49 "
    "6aff6a eb2424 ff3838 ff4949 ff5959 b938ff bf49ff c559ff cb6aff 00ff80 ff8040 ffff80 21d7d7 1bb0b0 189c9c 158989"
)
_NAMES = (
    "ground",
    *(f"sensitised {pulses}".strip() for pulses in ("", "0", "1", "00", "01", "10", "11", "000")),
    *(
        f"{kind} {way}{excited}"
        for kind in ("ordinary", "special")
        for excited in ("", ", excited")
        for way in ("east", "north", "west", "south")
    ),
    *("confluent", "confluent, charged", "confluent, firing", "confluent, charged and firing"),
    *("crossing, east and west", "crossing, north and south", "crossing, both"),
)


class _Is(Enum):
    """What a neighbour is to a cell."""

    ORDINARY = auto()
    ORDINARY_EXCITED = auto()
    SPECIAL = auto()
    SPECIAL_EXCITED = auto()
    OUTPUT = auto()
    FIRING = auto()


_PULSES = _Is.ORDINARY_EXCITED, _Is.SPECIAL_EXCITED
_ORDINARY_INPUTS = _Is.ORDINARY, _Is.ORDINARY_EXCITED


class _Seen(NamedTuple):
    own: int = 0
    sides: tuple[_Is | None, ...] = ()
    """By direction; but for an arrow only which kinds there are, apart from its target."""
    target: int = 0


@dataclass(frozen=True, repr=False)
class VonNeumann(Rule):
    name: str
    neighbourhood = VON_NEUMANN

    @classmethod
    def parse(cls, text: str) -> "VonNeumann | None":
        return next((cls(name) for name, forms in _SPELLINGS.items() if re.fullmatch(forms, compact(text))), None)

    def __str__(self) -> str:
        return self.name

    @property
    def states(self) -> int:  # type: ignore[override]
        return int(self.name[-2:])

    @property
    def palette(self) -> Sequence[Colour]:
        return _PALETTE[: self.states]

    @property
    def state_names(self) -> Sequence[str]:
        return _NAMES[: self.states]

    def _stepping(self) -> DecisionTree:
        return _tree(self)


def _is_arrow(state: int) -> bool:
    return ORDINARY <= state < IDLE


def _direction(arrow: int) -> int:
    return (arrow - ORDINARY) % 4


@cache
def _role(state: int, side: int) -> _Is | None:
    if _is_arrow(state):
        inputs = _Is.ORDINARY, _Is.ORDINARY_EXCITED, _Is.SPECIAL, _Is.SPECIAL_EXCITED
        return inputs[(state - ORDINARY) // 4] if _direction(state) == (side + 2) % 4 else _Is.OUTPUT
    fires = FIRING, CHARGED_AND_FIRING, FIRING_BOTH_WAYS, FIRING_UP_AND_DOWN if side % 2 else FIRING_ACROSS
    return _Is.FIRING if state in fires else None


@cache
def _tree(rule: VonNeumann) -> DecisionTree:
    states = range(rule.states)

    def seen(so_far: _Seen, k: int) -> list[_Seen]:
        own, sides, target = so_far
        if not k:
            return [_Seen(state) for state in states]
        if _is_arrow(own) and _direction(own) == k - 1:
            return [_Seen(own, sides, state) for state in states]
        roles = [_role(state, k - 1) for state in states]
        later = {role: _Seen(own, _with(own, sides, role), target) for role in dict.fromkeys(roles)}
        return [later[role] for role in roles]

    def next_state(whole: _Seen) -> int:
        if whole.own < ORDINARY:
            return _hutton_sensitised(whole) if rule.name == "Hutton32" else _sensitised(whole)
        if whole.own < IDLE:
            return _hutton_arrow(whole) if rule.name == "Hutton32" else _arrow(whole)
        return _confluent(whole, rule.name)

    return DecisionTree.folded([(0, 0), *_SIDES], _Seen(), seen, next_state)


def _with(own: int, sides: tuple[_Is | None, ...], role: _Is | None) -> tuple[_Is | None, ...]:
    if _is_arrow(own):
        return tuple(kind for kind in (*_PULSES, _Is.ORDINARY, _Is.FIRING) if kind is role or kind in sides)
    return *sides, (role if role in _PULSES or (own >= IDLE and role is not _Is.FIRING) else None)


def _sensitised(seen: _Seen) -> int:
    return (_PULSED if any(seen.sides) else _UNPULSED)[seen.own]


def _hutton_sensitised(seen: _Seen) -> int:
    if (writer := next((side for side in (2, 3, 0, 1) if seen.sides[side]), None)) is None:
        return _HUTTON_UNPULSED[seen.own]
    written, way = (
        (_HUTTON_ORDINARY if _Is.ORDINARY_EXCITED in seen.sides else _HUTTON_SPECIAL)[seen.own],
        (writer + 2) % 4,
    )
    if written == (SPECIAL, 0) and seen.sides[writer] is _Is.SPECIAL_EXCITED:
        return IDLE + way
    return written if isinstance(written, int) else written[0] + (way + written[1]) % 4


def _arrow(seen: _Seen) -> int:
    is_special, way = seen.own >= SPECIAL, _direction(seen.own)
    if _PULSES[not is_special] in (*seen.sides, _role(seen.target, way)):
        return 0
    is_fed = _PULSES[is_special] in seen.sides or _Is.FIRING in seen.sides
    return (SPECIAL if is_special else ORDINARY) + way + EXCITED * is_fed


def _hutton_arrow(seen: _Seen) -> int:
    """It writes to its target and then moves on, so it also heeds how far that has come."""
    way, target, is_excited, plain = _direction(seen.own), seen.target, (seen.own - ORDINARY) & EXCITED, _arrow(seen)
    inputs = *seen.sides, _role(target, way)
    if seen.own >= SPECIAL:
        if is_excited and 1 <= target <= 8 and _Is.ORDINARY_EXCITED in inputs:
            return ORDINARY + way + EXCITED if target <= 4 else 0
        if is_excited and 1 <= target <= 8 and _Is.ORDINARY in inputs:
            return seen.own if target <= 4 else ORDINARY + way
        return SPECIAL + way + EXCITED * (_Is.SPECIAL_EXCITED in inputs) if is_excited and not target else plain
    if plain == ORDINARY + way + EXCITED:
        if target in (8, *range(SPECIAL, SPECIAL + 4), 4 if is_excited else 5):
            return 0
        return 1 if is_excited and target == 7 else plain
    if plain and is_excited:
        return 0 if target == 7 else SPECIAL + way + EXCITED if target <= 3 else plain
    return plain


def _confluent(seen: _Seen, name: str) -> int:
    own, sides, axes = seen.own, seen.sides, (seen.sides[::2], seen.sides[1::2])
    if _Is.SPECIAL_EXCITED in sides:
        return 0
    if name == "Hutton32":
        crosses = own >= FIRING_ACROSS or (own == IDLE and sides.count(_Is.OUTPUT) == 2 and all(sides))
    else:
        crosses = name == "Nobili32" and all(_Is.OUTPUT in axis and {*axis} & {*_ORDINARY_INPUTS} for axis in axes)
    if crosses:
        across, upright = (_Is.ORDINARY_EXCITED in axis for axis in axes)
        return CHARGED_AND_FIRING + across + 2 * upright if across or upright else IDLE
    own = IDLE if own >= FIRING_ACROSS else own
    is_charged = _Is.ORDINARY_EXCITED in sides and _Is.ORDINARY not in sides
    if name == "Nobili32" and _Is.OUTPUT not in sides and not is_charged:
        return own
    return IDLE + is_charged + 2 * (own in (CHARGED, CHARGED_AND_FIRING))
