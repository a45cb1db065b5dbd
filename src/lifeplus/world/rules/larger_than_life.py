"""Larger than Life and HROT: birth and survival by a count over a long range, as in `R5,C0,M1,S34..58,B34..45,NM`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lifeplus.base.errors import Message, RuleError
from lifeplus.world.grids import Matrix
from lifeplus.world.rules.counting import Counting
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.ranges import WeightedOffsets, Weighting, Weights, weighting_of
from lifeplus.world.rules.rule import Rule, check_states
from lifeplus.world.rules.spelling import as_ranges, compact, impossible_count, read_ranges
from lifeplus.world.rules.stepping import RunningSums, Transition
from lifeplus.world.rules.sums import Sums, complement, holds, mapped, merged, within

_N = "([0-9]{1,10})"
_LISTS = re.compile(
    r"R(?P<radius>[0-9]{1,10})(?:,C(?P<states>[0-9]{1,10}))?(?:,M(?P<middle>[01]))?"
    r",S(?P<survival>[-0-9.,]*?),B(?P<birth>[-0-9.,]*?)(?:,N(?P<code>.+))?"
)
_EVANS = re.compile(rf"(){_N},{_N},{_N},{_N},{_N}")
_LIMITS = re.compile(rf"(?:G{_N})?R{_N}B{_N}T{_N}S{_N}T{_N}")
_MASKS = re.compile(rf"(?:G{_N})?R{_N}B([0-9A-F]+)S([0-9A-F]+)(Z?)")
_KNOWN_TO_GOLLY_3 = "M", "N", "C"


@dataclass(frozen=True, repr=False)
class LargerThanLife(Rule):
    """A rule whose `birth` and `survival` are counts of neighbours. The cell itself counts only if it has a weight.

    Under birth on 0 with two states, a pattern is the cells that differ from the background, as in Golly 5.
    """

    radius: int
    birth: Sums
    survival: Sums
    states: int = 2
    code: str = "M"
    """The neighbourhood, as it is spelled after N."""
    is_literal: bool = False
    """Whether a pattern is its live cells even under birth on 0, as in Golly 3. Such a rule needs a board."""

    @classmethod
    def parse(cls, text: str) -> Rule | None:
        if (lists := _LISTS.fullmatch(_with_lists(compact(text).removesuffix(",LITERAL")))) is None:
            if re.match(r"R[0-9]+,", compact(text)):
                raise RuleError("Larger than Life is spelled like R5,C0,M1,S34..58,B34..45,NM or R5,C0,S33-57,B34-45")
            return None
        radius, states, code = int(lists["radius"]), max(int(lists["states"] or 2), 2), lists["code"] or "M"
        birth, survival, weighting = (
            read_ranges(lists["birth"]),
            read_ranges(lists["survival"]),
            weighting_of(code, radius),
        )
        check_states(states)
        if weighting.values and len(weighting.values) != states:
            raise RuleError("it has {} states, but weights for {}", states, len(weighting.values))
        counts_itself = lists["middle"] == "1" and not code.startswith("W")
        most = int(weighting.weights[weighting.weights > 0].sum()) * max(weighting.values or [1])
        for part, sums, limit in ("birth", birth, most), ("survival", survival, most + counts_itself):
            if sums and sums[-1][-1] > limit + 1:  # Golly always allows for the cell itself
                raise impossible_count(Message("{} on {}", Message(part), sums[-1][-1]), limit)
        if counts_itself:
            survival = merged(range(max(sums.start - 1, 0), sums.stop - 1) for sums in survival)
        rule = cls(radius, birth, survival, states, code)
        return played_literally(rule) if compact(text).endswith(",LITERAL") else rule

    def __str__(self) -> str:
        """Golly 3's spelling if that can express the rule, and otherwise the spelling of HROT.

        A rule that hides its background is always spelled as HROT. In the other spelling Golly 3 would play it
        literally, and Golly 5 would play it wrongly because of the M1.
        """
        head, ending = f"R{self.radius},C{self.states * (self.states > 2)}", ",literal" * self.is_literal
        fits_golly_3 = len(self.birth) == len(self.survival) == 1 and self.code in _KNOWN_TO_GOLLY_3
        if fits_golly_3 and not self._hides_background:
            (birth,), (survival,) = self.birth, self.survival
            counts = f"M1,S{survival.start + 1}..{survival.stop},B{birth.start}..{birth[-1]}"
            return f"{head},{counts},N{self.code}{ending}"
        neighbourhood = f",N{self.code}" * (self.code != "M")
        births, survivals = (as_ranges(part, "-", shortest_range=2) for part in (self.birth, self.survival))
        return f"{head},S{survivals},B{births}{neighbourhood}{ending}"

    def _stepping(self) -> RunningSums:
        weights = self._weighting.weights
        by_parity = (weights, weights[::-1]) if self.alternates else (weights,)
        if self._hides_background:
            return self._stepping_of_differences(by_parity)
        # An engine needs state 0 to add nothing. So its value is subtracted from every value, and from the sums.
        values = tuple(value - self._values[0] for value in self._values)
        birth, survival = (mapped(part, plus=-self._sum_among(0)) for part in (self.birth, self.survival))
        return RunningSums(by_parity, values, (Transition(0, birth, 1), Transition(1, survival, 1)), self.states > 2)

    def _stepping_of_differences(self, by_parity: tuple[Weights, ...]) -> RunningSums:
        """The stepping of the cells that differ from the background. Sums are taken over those cells too.

        Under a rule that strobes, they are in state 1 at even generations and in state 2 at odd ones. The value of
        state 2 is chosen so that the sums of the two states never overlap. An empty cell can then tell the generation's
        parity from its sum.
        """
        weights, value, full = self._weighting.weights, self._values[1], self._sum_among(1)
        possible = range(value * int(weights[weights < 0].sum()), value * int(weights[weights > 0].sum()) + 1)
        # On a full background the cells that differ are the dead ones, and the true sum is `full` less theirs.
        stays_alive, comes_alive = (within(mapped(part, -1, full), possible) for part in (self.survival, self.birth))
        if not self.strobes:
            birth, survival = complement(stays_alive, possible), complement(comes_alive, possible)
            return RunningSums(by_parity, (0, value), (Transition(0, birth, 1), Transition(1, survival, 1)))
        times = len(possible) if possible.start < 0 else -1  # with no negative weight, -1 is enough
        transitions = (
            Transition(0, complement(self.birth, possible), 2),
            Transition(1, complement(self.survival, possible), 2),
            Transition(0, mapped(stays_alive, times), 1),
            Transition(2, mapped(comes_alive, times), 1),
        )
        return RunningSums(by_parity, (0, value, value * times), transitions)

    @property
    def counting(self) -> Counting:
        return Counting(self.birth, self.survival, self._values, self._weighting.weights, self._hides_background)

    @property
    def _hides_background(self) -> bool:
        """Whether a pattern is the cells that differ from the background."""
        return holds(self.birth, 0) and self.states == 2 and not self._values[0] and not self.is_literal

    @cached_property
    def strobes(self) -> bool:
        return self._hides_background and not holds(self.survival, self._sum_among(1))

    @property
    def _values(self) -> tuple[int, ...]:
        """What a neighbour in each state adds to the sum, before its weight."""
        return self._weighting.values or (0, 1, *[0] * (self.states - 2))

    def _sum_among(self, state: int) -> int:
        """The sum where every cell is in that state."""
        return self._values[state] * int(self._weighting.weights.sum())

    @property
    def _weighting(self) -> Weighting:
        return weighting_of(self.code, self.radius)

    @cached_property
    def neighbourhood(self) -> Neighbourhood:  # type: ignore[override]
        weights = abs(self._weighting.weights)
        offsets = WeightedOffsets(weights + weights[::-1] if self.alternates else weights)
        # With a tuple of offsets, the neighbourhood can equal Life's.
        return Neighbourhood(tuple(offsets) if self.reach == 1 else offsets, self._weighting.grid)

    @property
    def reach(self) -> int:
        return len(self._weighting.weights) // 2

    @property
    def least_side(self) -> int:
        return 2 * self.reach

    @property
    def alternates(self) -> bool:
        return self._weighting.is_triangular

    @property
    def live_states(self) -> Collection[int]:
        return range(1, self.states if self._weighting.values else 2)

    @property
    def symmetries(self) -> Sequence[Matrix]:
        weights = self._weighting.weights
        cells = np.argwhere(weights)[:, ::-1] - self.reach
        padded = np.pad(weights, self.reach)  # on hexagons, a rotation can take a cell twice as far along an axis

        def is_kept_by(matrix: Matrix) -> bool:
            x, y = (cells @ matrix + 2 * self.reach).T
            return np.array_equal(padded[y, x], weights[weights != 0])

        return self.grid.symmetries[:1] if self.alternates else [*filter(is_kept_by, self.grid.symmetries)]

    @property
    def has_b1(self) -> bool:
        return holds(self.birth, 1) and not self._hides_background


def played_literally(rule: Rule) -> Rule:
    """The rule with its birth on 0 played literally, if it is of this family. Any other rule is returned as it is."""
    return replace(rule, is_literal=True) if isinstance(rule, LargerThanLife) and rule._hides_background else rule


def _with_lists(text: str) -> str:
    """Rewrite Evans's and Catagolue's spellings as Golly's. Any other text is returned as it is."""
    if match := _EVANS.fullmatch(text) or _LIMITS.fullmatch(text):
        return f"R{match[2]},C{match[1] or 0},M1,S{match[5]}-{match[6]},B{match[3]}-{match[4]}"
    if not (match := _MASKS.fullmatch(text)):
        return text
    radius = int(match[2])
    if {len(match[3]), len(match[4])} != {radius * (radius + 1)}:
        raise RuleError("at range {}, each mask has {} hex digits", radius, radius * (radius + 1))
    masks = 2 * int(match[3], 16), 2 * int(match[4], 16) + len(match[5])  # the lowest bit is count 1, and Z adds S0
    birth, survival = (",".join(str(n) for n in range(mask.bit_length()) if mask >> n & 1) for mask in masks)
    return f"R{radius},C{match[1] or 0},S{survival},B{birth}"
