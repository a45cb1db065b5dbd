"""Von Neumann's rule for self-replication, JvN29, and Nobili's and Hutton's forms of it, in Golly's numbering.

State 0 is ground, and 1 to 8 are sensitised: on the way to becoming a part. An arrow carries pulses: it is 9 + d if
ordinary or 17 + d if special, plus 4 while excited, where d is 0 for east, 1 north, 2 west and 3 south. States from 25
are confluent: they join, split and delay pulses. An input is a neighbouring arrow that points at the cell, an output is
any other neighbouring arrow, and an arrow's target is the cell that it points at.
"""

import re
from enum import Enum, auto
from functools import cache, partial
from typing import NamedTuple

from lifeplus.world.rules.neighbourhood import VON_NEUMANN
from lifeplus.world.rules.rule import TableRule, colours_from
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.stepping import DecisionTree

_SPELLINGS = {"JvN29": "JVN-?29", "Nobili32": "NOBILI32|JVN-32", "Hutton32": "HUTTON32|MODJVN-32"}
_SIDES = (1, 0), (0, -1), (-1, 0), (0, 1)
ORDINARY, SPECIAL, EXCITED = 9, 17, 4
IDLE, CHARGED, FIRING, CHARGED_AND_FIRING, FIRING_ACROSS, FIRING_UP_AND_DOWN, FIRING_BOTH_WAYS = range(25, 32)

# The next state of ground and of each sensitised state, without an excited input and with one.
_UNPULSED, _PULSED = (0, 2, 4, 6, 8, 12, 18, 20, 9), (1, 3, 5, 7, 11, 17, 19, 25, 10)
# The same for Hutton32, by the kind of input. A pair is a kind of arrow, and its quarter turns from the input.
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


class _Role(Enum):
    """What a neighbour is to a cell: one of four kinds of input, an output, or a confluent that fires at the cell."""

    ORDINARY = auto()
    ORDINARY_EXCITED = auto()
    SPECIAL = auto()
    SPECIAL_EXCITED = auto()
    OUTPUT = auto()
    FIRING = auto()


_PULSES = _Role.ORDINARY_EXCITED, _Role.SPECIAL_EXCITED
_ORDINARY_INPUTS = _Role.ORDINARY, _Role.ORDINARY_EXCITED


class _Summary(NamedTuple):
    """What is known after looking at a cell and at some of its neighbours."""

    own: int = 0
    sides: tuple[_Role | None, ...] = ()
    """The role of the neighbour in each direction. For an arrow, the roles that occur apart from its target's."""
    target: int = 0
    """The state of an arrow's target."""


def parse_von_neumann(text: str) -> TableRule | None:
    return next((_rule(name) for name, forms in _SPELLINGS.items() if re.fullmatch(forms, compact(text))), None)


@cache
def _rule(name: str) -> TableRule:
    states = int(name[-2:])
    tree = partial(_tree, name, range(states))
    return TableRule(name, states, VON_NEUMANN, tree, palette=_PALETTE[:states], state_names=_NAMES[:states])


def _is_arrow(state: int) -> bool:
    return ORDINARY <= state < IDLE


def _direction(arrow: int) -> int:
    return (arrow - ORDINARY) % 4


@cache
def _role(state: int, side: int) -> _Role | None:
    if _is_arrow(state):
        inputs = _Role.ORDINARY, _Role.ORDINARY_EXCITED, _Role.SPECIAL, _Role.SPECIAL_EXCITED
        return inputs[(state - ORDINARY) // 4] if _direction(state) == (side + 2) % 4 else _Role.OUTPUT
    fires = FIRING, CHARGED_AND_FIRING, FIRING_BOTH_WAYS, FIRING_UP_AND_DOWN if side % 2 else FIRING_ACROSS
    return _Role.FIRING if state in fires else None


def _tree(name: str, states: range) -> DecisionTree:
    def seen(summary: _Summary, k: int) -> list[_Summary]:
        own, sides, target = summary
        if k == 0:
            return [_Summary(state) for state in states]
        if _is_arrow(own) and _direction(own) == k - 1:
            return [_Summary(own, sides, state) for state in states]
        roles = [_role(state, k - 1) for state in states]
        later = {role: _Summary(own, _with_role(own, sides, role), target) for role in dict.fromkeys(roles)}
        return [later[role] for role in roles]

    def next_state(summary: _Summary) -> int:
        if summary.own < ORDINARY:
            by_pulse = _PULSED if any(summary.sides) else _UNPULSED
            return _hutton_sensitised(summary) if name == "Hutton32" else by_pulse[summary.own]
        if summary.own < IDLE:
            return _hutton_arrow(summary) if name == "Hutton32" else _arrow(summary)
        return _confluent(summary, name)

    return DecisionTree.folded([(0, 0), *_SIDES], _Summary(), seen, next_state)


def _with_role(own: int, sides: tuple[_Role | None, ...], role: _Role | None) -> tuple[_Role | None, ...]:
    """Add a neighbour to `sides`, and forget whatever cannot matter to a cell in the state `own`."""
    if _is_arrow(own):
        return tuple(kind for kind in (*_PULSES, _Role.ORDINARY, _Role.FIRING) if kind is role or kind in sides)
    return *sides, (role if role in _PULSES or (own >= IDLE and role is not _Role.FIRING) else None)


def _hutton_sensitised(cell: _Summary) -> int:
    if (writer := next((side for side in (2, 3, 0, 1) if cell.sides[side]), None)) is None:
        return _HUTTON_UNPULSED[cell.own]
    written, way = (
        (_HUTTON_ORDINARY if _Role.ORDINARY_EXCITED in cell.sides else _HUTTON_SPECIAL)[cell.own],
        (writer + 2) % 4,
    )
    if written == (SPECIAL, 0) and cell.sides[writer] is _Role.SPECIAL_EXCITED:
        return IDLE + way
    return written if isinstance(written, int) else written[0] + (way + written[1]) % 4


def _arrow(cell: _Summary) -> int:
    is_special, way = cell.own >= SPECIAL, _direction(cell.own)
    if _PULSES[not is_special] in (*cell.sides, _role(cell.target, way)):
        return 0
    is_fed = _PULSES[is_special] in cell.sides or _Role.FIRING in cell.sides
    return (SPECIAL if is_special else ORDINARY) + way + EXCITED * is_fed


def _hutton_arrow(cell: _Summary) -> int:
    """Hutton's arrow builds in its target and then moves on, so its next state also depends on the target's."""
    way, target, is_excited, plain = _direction(cell.own), cell.target, (cell.own - ORDINARY) & EXCITED, _arrow(cell)
    inputs = *cell.sides, _role(target, way)
    if cell.own >= SPECIAL:
        if is_excited and 1 <= target <= 8 and _Role.ORDINARY_EXCITED in inputs:
            return ORDINARY + way + EXCITED if target <= 4 else 0
        if is_excited and 1 <= target <= 8 and _Role.ORDINARY in inputs:
            return cell.own if target <= 4 else ORDINARY + way
        return SPECIAL + way + EXCITED * (_Role.SPECIAL_EXCITED in inputs) if is_excited and not target else plain
    if plain == ORDINARY + way + EXCITED:
        if target in (8, *range(SPECIAL, SPECIAL + 4), 4 if is_excited else 5):
            return 0
        return 1 if is_excited and target == 7 else plain
    if plain and is_excited:
        return 0 if target == 7 else SPECIAL + way + EXCITED if target <= 3 else plain
    return plain


def _confluent(cell: _Summary, name: str) -> int:
    own, sides, axes = cell.own, cell.sides, (cell.sides[::2], cell.sides[1::2])
    if _Role.SPECIAL_EXCITED in sides:
        return 0
    if name == "Hutton32":
        crosses = own >= FIRING_ACROSS or (own == IDLE and sides.count(_Role.OUTPUT) == 2 and all(sides))
    else:
        crosses = name == "Nobili32" and all(_Role.OUTPUT in axis and {*axis} & {*_ORDINARY_INPUTS} for axis in axes)
    if crosses:
        across, upright = (_Role.ORDINARY_EXCITED in axis for axis in axes)
        return CHARGED_AND_FIRING + across + 2 * upright if across or upright else IDLE
    own = IDLE if own >= FIRING_ACROSS else own
    is_charged = _Role.ORDINARY_EXCITED in sides and _Role.ORDINARY not in sides
    if name == "Nobili32" and _Role.OUTPUT not in sides and not is_charged:
        return own
    return IDLE + is_charged + 2 * (own in (CHARGED, CHARGED_AND_FIRING))
