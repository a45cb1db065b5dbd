"""History, Super and Investigator: a two-state rule with more states, which mark cells or act on their neighbours."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.counting import Counting
from lifeplus.world.rules.named import LIFE
from lifeplus.world.rules.rule import Meaning, Rule, TableRule, colours_from
from lifeplus.world.rules.stepping import Conditions, DecisionTree

_PALETTES = {
    "History": colours_from("303030 00ff00 000080 d8ffd8 ff0000 ffff00 606060"),
    "Super": colours_from(
        "303030 00ff00 0000a0 ffd8ff ff0000 ffff00 606060 ff69b4 800080 00bfff 004080 40e0d0 008040 ffffff ff6347 "
        "fa8072 db7093 ffa500 f5deb3 00ffff c0c0c0 c0ff80 ffb6c1 00ff7f 010101 ff007f"
    ),
    "Investigator": colours_from(
        "000000 00ec5b 00c0fe fe0000 fefefe 4b4b4b ef29fe 400080 fee600 968000 82c800 007828 fe8c00 8c4600 0000fe "
        "c0c0c0 808080 fe708c ae00a8 00987f 00493b"
    ),
}
_HISTORY_NAMES = "dead", "live", "once live", "marked, live", "marked, dead", "start, live", "boundary"
_SUPER_LABELS = "label", "label, fading", "label, phase 1", "label, phase 3", "label, phase 2", "label, hidden"
_STATE_NAMES = {
    "History": _HISTORY_NAMES,
    "Super": (
        *_HISTORY_NAMES,
        *("marked for one life, live", "marked for one life, dead"),
        *("colour 1, live", "colour 1, once live", "colour 2, live", "colour 2, once live", "no trail, live"),
        *(name for k, label in enumerate(_SUPER_LABELS, 3) for name in (label, f"colour {k}, no trail, live")),
    ),
    "Investigator": (
        *("dead", "live", "always live, kills", "always dead, kills", "always live", "always dead"),
        *("flashing, live, kills", "flashing, dead, kills", "always live, gives birth", "always dead, gives birth"),
        *("flashing, live", "flashing, dead", "flashing, live, gives birth", "flashing, dead, gives birth"),
        *("always dead, kills, gives birth", "always live, needs a live parent"),
        *("always live, kills, needs a live parent", "live only for births", "live only for survival"),
        *("flashing, live only for births", "flashing, live only for survival"),
    ),
}
_SUFFIX = re.compile(r"\s*(.+?)\s*(History|Super|Investigator)\s*", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, repr=False, kw_only=True)
class Marked(TableRule):
    """The rule `base`, with the states that `suffix` adds to it."""

    base: BirthSurvival
    suffix: str

    @classmethod
    @cache
    def of(cls, base: BirthSurvival, suffix: str) -> "Marked":
        name, palette = ("Life" if base == LIFE else str(base)) + suffix, _PALETTES[suffix]
        tree, state_names = partial(_tree, base, suffix), _STATE_NAMES[suffix]
        return cls(
            name,
            len(palette),
            base.neighbourhood,
            tree,
            base.symmetries,
            palette,
            state_names,
            base=base,
            suffix=suffix,
        )

    @classmethod
    def parse(cls, text: str, parse_base: Callable[[str], Rule | None]) -> "Marked | None":
        if not (match := _SUFFIX.fullmatch(text)):
            return None
        if (base := LIFE if match[0].strip().lower() == "stateinvestigator" else parse_base(match[1])) is None:
            return None
        if not isinstance(base, BirthSurvival) or (base.top_state, base.dimensions, base.strobes) != (1, 2, False):
            raise RuleError(
                "{} goes with a 2D rule of range 1, such as B36/S23, B2-a/S12 or a MAP, which has two states and "
                "whose background does not strobe",
                match[2].title(),
            )
        return cls.of(base, match[2].title())

    @cached_property
    def meanings(self) -> Sequence[Meaning]:
        if self.suffix == "Investigator":
            boundary, meanings = _INVESTIGATOR_BOUNDARY, [Meaning.DEVICE] * self.states
        else:
            boundary = _BOUNDARY
            meanings = [Meaning.LIVE_MARK if state % 2 else Meaning.DEAD_MARK for state in range(self.states)]
        meanings[0], meanings[1], meanings[boundary] = Meaning.EMPTY, Meaning.LIVE, Meaning.BOUNDARY
        return tuple(meanings)

    @property
    def counting(self) -> Counting:
        return self.base.counting._replace(values=[int(meaning.is_live) for meaning in self.meanings])

    @property
    def unmarked(self) -> Rule:
        return self.base

    def simplest_for(self, states: Collection[int]) -> Rule:
        """A pattern with boundary cells can be played in Investigator, which has them too and leaves no trails."""
        if max(states, default=0) > self.top_state:
            return self
        if {self.meanings[state] for state in states}.isdisjoint({Meaning.BOUNDARY, Meaning.DEVICE}):
            return self.base
        if self.suffix == "Investigator" or not _BARREN_BESIDE_A_BOUNDARY.isdisjoint(states):
            return self
        return Marked.of(self.base, "Investigator")

    @property
    def has_b1(self) -> bool:
        return self.base.has_b1


class _Summary(NamedTuple):
    """What is known after looking at a cell and at some of its neighbours."""

    own: int
    lives: int
    """A bit for each shape of the neighbours that are still to be seen, which is set if the base rule gives life.

    The upper half of the bits is for the shapes in which the next neighbour is alive.
    """
    beside: frozenset[int] = frozenset()
    """One state for each kind of special neighbour that was seen, if that kind matters to this cell."""
    parents: frozenset[int] = frozenset()
    """The states of the live neighbours, or a simpler set of states that would give the same newborn."""


def _tree(base: BirthSurvival, suffix: str) -> DecisionTree:
    conditions, count, states = base.stepping, len(base.neighbourhood), range(len(_PALETTES[suffix]))
    assert isinstance(conditions, Conditions)
    # `_Summary.lives` has the first neighbour in the highest bit of its index, and a shape has it in the lowest.
    shapes = [int(f"{index:0{count}b}"[::-1], 2) for index in range(1 << count)]
    cases = shapes if conditions.by_shape else [shape.bit_count() for shape in shapes]
    lives = [
        sum((case in part) << k for k, case in enumerate(cases)) for part in (conditions.birth, conditions.survival)
    ]
    is_investigator = suffix == "Investigator"
    kinds = _INVESTIGATOR_KINDS if is_investigator else _SUPER_KINDS

    def seen(summary: _Summary, k: int) -> Iterator[_Summary]:
        own, half = summary.own, 1 << count - k
        for state in states:
            if k == 0:
                yield _Summary(state, 0 if is_investigator and state > 1 else lives[state % 2])
                continue
            is_live = state in _COUNTED.get(own, ()) if is_investigator else state % 2
            rest = summary.lives >> half if is_live else summary.lives % (1 << half)
            beside = summary.beside | {kinds[own][state]} if state in kinds.get(own, ()) else summary.beside
            inherits = rest and suffix == "Super" and own % 2 == 0 and own not in (4, 6, 8)  # parents matter
            yield _Summary(own, rest, beside, _with_parent(summary.parents, state) if inherits else frozenset())

    decide = _next_in_investigator if is_investigator else _next_in_super
    return DecisionTree.folded(base.neighbourhood.with_centre, _Summary(0, 0), seen, decide)


_BOUNDARY = 6
# What a cell becomes beside a boundary. The other states stay as they are.
_BESIDE_A_BOUNDARY = {1: 2, 3: 4, 5: 4, 9: 10, 11: 12} | dict.fromkeys([7, 8, *range(13, 26)], 0)
_BARREN_BESIDE_A_BOUNDARY = {state for state in _BESIDE_A_BOUNDARY if state % 2 == 0}  # no cell is born on these marks
_LIVE = range(1, 26, 2)
# A dead cell in one of these states changes, as _WOKEN says, if a neighbour is in one of the listed states.
_WAKERS = {16: [*_LIVE, 14], 18: [22], 20: [18], 22: [20], 24: [*_LIVE, 14, 18]}
_WOKEN = {16: 14, 18: 22, 20: 18, 22: 20, 24: 18}
# For a cell in each state: the states of the neighbours that matter to it, and the kind of each.
_SUPER_KINDS = {own: dict.fromkeys(_WAKERS.get(own, ()), 1) | {_BOUNDARY: _BOUNDARY} for own in _BESIDE_A_BOUNDARY}


@cache
def _with_parent(parents: frozenset[int], state: int) -> frozenset[int]:
    """Add a neighbour to `_Summary.parents`."""
    more = parents | {state} if state % 2 else parents
    if all(one == 7 or one >= 13 for one in more):
        return more if len(more) < 2 else frozenset({7, 13})
    return more if more == {3} or _newborn(more) > 1 else frozenset({1})


def _newborn(parents: frozenset[int]) -> int:
    """The state in which a cell is born under Super, to parents in those states."""
    top = max(parents, default=1)
    if top >= 9 and parents <= {top, 3 if top >= 13 else 7}:
        return top
    return 13 if parents and all(state == 7 or state >= 13 for state in parents) else 1


def _next_in_super(cell: _Summary) -> int:
    """The next state under Super, and under History, which has the first seven states of Super."""
    own = cell.own
    if own == _BOUNDARY or _BOUNDARY in cell.beside:
        return _BESIDE_A_BOUNDARY.get(own, own)
    if own % 2:  # a live cell survives as it is, or dies to the mark that goes with its state
        return own if cell.lives else 4 if own == 5 else own + 1 if own < 13 else 0
    if cell.lives:
        return {4: 3, 8: 7}.get(own) or _newborn(cell.parents)
    return 0 if own == 14 else _WOKEN[own] if cell.beside else own


_INVESTIGATOR_BOUNDARY = 3  # it kills and is not counted, just as History's boundary
# The neighbours that count as alive, to a dead cell and to a live one.
_ALWAYS_COUNTED = 1, 2, 4, 6, 8, 10, 12, 15, 16
_COUNTED = {0: {*_ALWAYS_COUNTED, 17, 19}, 1: {*_ALWAYS_COUNTED, 18, 20}}
_KILLER, _PARENT, _NEEDS_A_LIVE_CELL = 2, 8, 15  # kinds of neighbour; beside the last, a birth needs a live parent
_INVESTIGATOR_KINDS = {
    0: dict.fromkeys([8, 9, 12, 13, 14], _PARENT) | dict.fromkeys([15, 16], _NEEDS_A_LIVE_CELL) | {1: 1},
    1: dict.fromkeys([2, 3, 6, 7, 14, 16], _KILLER),
}
_SWAPS = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}


def _next_in_investigator(cell: _Summary) -> int:
    if cell.own > 1:
        return _SWAPS.get(cell.own, cell.own)
    if _PARENT in cell.beside:
        return 1
    return 0 if cell.beside in ({_KILLER}, {_NEEDS_A_LIVE_CELL}) else cell.lives
