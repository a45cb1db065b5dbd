"""Larger than Life and HROT: birth and survival by a count over a long range, as in `R5,C0,M1,S34..58,B34..45,NM`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.neighbourhood import HEXAGONAL, MOORE, Matrix, Neighbourhood
from lifeplus.world.rules.ranges import Kernel, Offsets, Weights, kernel_of
from lifeplus.world.rules.rule import MAX_STATES, Rule
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.stepping import RunningSums, Transition
from lifeplus.world.rules.sums import Sums, holds, mapped, merged, others, within

_N = "([0-9]{1,10})"
_LISTS = re.compile(rf"R{_N}(?:,C{_N})?(?:,M([01]))?,S([-0-9.,]*?),B([-0-9.,]*?)(?:,N(.+))?")
_EVANS = re.compile(rf"(){_N},{_N},{_N},{_N},{_N}")
_IN_LETTERS = re.compile(rf"(?:G{_N})?R{_N}B{_N}T{_N}S{_N}T{_N}")
_MASKS = re.compile(rf"(?:G{_N})?R{_N}B([0-9A-F]+)S([0-9A-F]+)(Z?)")
_KNOWN_TO_GOLLY_3 = "M", "N", "C"
_LITERAL = ",literal"


@dataclass(frozen=True, repr=False)
class LargerThanLife(Rule):
    """The cell itself is not counted, unless `code` gives it a weight.

    Under birth on 0 with two states, a pattern is the cells that differ from the background, as in Golly 5.
    """

    radius: int
    birth: Sums
    survival: Sums
    states: int = 2
    code: str = "M"
    """The neighbourhood, as it is spelled after N."""
    is_literal: bool = False
    """Whether a pattern is its live cells even under birth on 0, as in Golly 3. Then it needs a board."""

    def __post_init__(self) -> None:
        if not 2 <= self.states <= MAX_STATES:
            raise RuleError(f"a rule has 2 to {MAX_STATES} states, not {self.states}")
        if (values := self._kernel.values) and len(values) != self.states:
            raise RuleError(f"it has {self.states} states, but weights for {len(values)}")
        _check_possible(self._kernel, self.birth, self.survival, counts_itself=False)

    @classmethod
    def parse(cls, text: str) -> "LargerThanLife | None":
        text = compact(text)
        rule = cls._parse_counts(text.removesuffix(_LITERAL.upper()))
        return rule._literal if rule and text.endswith(_LITERAL.upper()) else rule

    @classmethod
    def _parse_counts(cls, text: str) -> "LargerThanLife | None":
        if match := _LISTS.fullmatch(text):
            code = match[6] or "M"
            counts_itself = match[3] == "1" and not code.startswith("W")
            birth, survival = _listed(match[5]), _listed(match[4])
            _check_possible(kernel_of(code, int(match[1])), birth, survival, counts_itself)
            survival = _without_the_cell(survival) if counts_itself else survival
            return cls(int(match[1]), birth, survival, max(int(match[2] or 2), 2), code)
        if match := _EVANS.fullmatch(text) or _IN_LETTERS.fullmatch(text):
            birth, survival = (_listed(f"{match[k]}-{match[k + 1]}") for k in (3, 5))
            return cls(int(match[2]), birth, _without_the_cell(survival), max(int(match[1] or 2), 2))
        if match := _MASKS.fullmatch(text):
            radius = int(match[2])
            if {len(match[3]), len(match[4])} != {radius * (radius + 1)}:
                raise RuleError(f"at range {radius}, each mask has {radius * (radius + 1)} hex digits")
            birth, survival = _masked(2 * int(match[3], 16)), _masked(2 * int(match[4], 16) + len(match[5]))
            return cls(radius, birth, survival, max(int(match[1] or 2), 2))
        if re.match(r"R[0-9]+,", text):
            raise RuleError("Larger than Life is spelled like R5,C0,M1,S34..58,B34..45,NM or R5,C0,S33-57,B34-45")
        return None

    def __str__(self) -> str:
        """The spelling of Golly 3 where that can say it, and otherwise HROT's.

        A rule whose background is left out always has HROT's, since Golly 3 plays it literally and Golly 5 gets it
        wrong with M1.
        """
        head, ending = f"R{self.radius},C{self.states * (self.states > 2)}", _LITERAL * self.is_literal
        fits_golly_3 = len(self.birth) == len(self.survival) == 1 and self.code in _KNOWN_TO_GOLLY_3
        if fits_golly_3 and not self._hides_background:
            (birth,), (survival,) = self.birth, self.survival
            counts = f"M1,S{survival.start + 1}..{survival.stop},B{birth.start}..{birth[-1]}"
            return f"{head},{counts},N{self.code}{ending}"
        neighbourhood = f",N{self.code}" * (self.code != "M")
        return f"{head},S{_spelled(self.survival)},B{_spelled(self.birth)}{neighbourhood}{ending}"

    def _stepping(self) -> RunningSums:
        weights = self._kernel.weights
        both = (weights, weights[::-1]) if self.alternates else (weights,)
        if self._hides_background:
            return self._stepping_of_differences(both)
        # What empty cells add is taken out of the values, and so out of the sums.
        values = tuple(value - self._values[0] for value in self._values)
        birth, survival = (mapped(part, plus=-self._sum_among(0)) for part in (self.birth, self.survival))
        return RunningSums(both, values, (Transition(0, birth, 1), Transition(1, survival, 1)), self.states > 2)

    def _stepping_of_differences(self, both: tuple[Weights, ...]) -> RunningSums:
        """The stepping of the cells that differ from the background. Sums are taken over those cells too.

        Under a rule that strobes, they are in state 1 at even generations and in state 2 at odd ones. State 2 counts
        so many times as much as state 1 that an empty cell can tell the generation's parity from its sum.
        """
        weights, value, full = self._kernel.weights, self._values[1], self._sum_among(1)
        possible = range(value * int(weights[weights < 0].sum()), value * int(weights[weights > 0].sum()) + 1)
        # On a full background the cells that differ are the dead ones, and the true sum is `full` less theirs.
        stays_alive, comes_alive = (within(mapped(part, -1, full), possible) for part in (self.survival, self.birth))
        if not self.strobes:
            birth, survival = others(stays_alive, possible), others(comes_alive, possible)
            return RunningSums(both, (0, value), (Transition(0, birth, 1), Transition(1, survival, 1)))
        times = len(possible) if possible.start < 0 else -1  # -1 keeps the sums short, where none is negative
        transitions = (
            Transition(0, others(self.birth, possible), 2),
            Transition(1, others(self.survival, possible), 2),
            Transition(0, mapped(stays_alive, times), 1),
            Transition(2, mapped(comes_alive, times), 1),
        )
        return RunningSums(both, (0, value, value * times), transitions)

    @property
    def _hides_background(self) -> bool:
        """Whether a pattern is the cells that differ from the background."""
        return holds(self.birth, 0) and self.states == 2 and not self._values[0] and not self.is_literal

    @property
    def _literal(self) -> "LargerThanLife":
        return replace(self, is_literal=True) if self._hides_background else self

    @cached_property
    def strobes(self) -> bool:
        return self._hides_background and not holds(self.survival, self._sum_among(1))

    @property
    def _values(self) -> tuple[int, ...]:
        """What a neighbour in each state adds to the sum, before its weight."""
        return self._kernel.values or (0, 1, *[0] * (self.states - 2))

    def _sum_among(self, state: int) -> int:
        """The sum where every cell is in that state."""
        return self._values[state] * int(self._kernel.weights.sum())

    @property
    def _kernel(self) -> Kernel:
        return kernel_of(self.code, self.radius)

    @cached_property
    def neighbourhood(self) -> Neighbourhood:  # type: ignore[override]
        weights = abs(self._kernel.weights)
        mark = HEXAGONAL.mark if self._kernel.is_hexagonal else MOORE.mark
        offsets = Offsets(weights + weights[::-1] if self.alternates else weights)
        return Neighbourhood(tuple(offsets) if self.reach == 1 else offsets, mark)  # a tuple can equal Life's

    @property
    def dimensions(self) -> int:
        return 2

    @property
    def reach(self) -> int:
        return len(self._kernel.weights) // 2

    @property
    def least_side(self) -> int:
        return 2 * self.reach

    @property
    def alternates(self) -> bool:
        return self._kernel.is_triangular

    @property
    def live_states(self) -> Collection[int]:
        return range(1, self.states if self._kernel.values else 2)

    @property
    def symmetries(self) -> Sequence[Matrix]:
        weights, lattice = self._kernel.weights, HEXAGONAL if self._kernel.is_hexagonal else MOORE
        cells = np.argwhere(weights)[:, ::-1] - self.reach

        def is_kept_by(matrix: Matrix) -> bool:
            x, y = (cells @ matrix + self.reach).T
            is_within = min(x.min(initial=0), y.min(initial=0)) >= 0 and np.r_[x, y, 0].max() < len(weights)
            return bool(is_within and (weights[y, x] == weights[weights != 0]).all())

        return lattice.symmetries[:1] if self.alternates else [*filter(is_kept_by, lattice.symmetries)]

    @property
    def has_b1(self) -> bool:
        return holds(self.birth, 1) and not self._hides_background


def played_literally(rule: Rule) -> Rule:
    """The rule with its birth on 0 played literally, if it is of this family. Any other rule is returned as it is."""
    return rule._literal if isinstance(rule, LargerThanLife) else rule


def _listed(text: str) -> Sums:
    """`2,4-6` or `4..6`."""
    listed = []
    for item in text.split(",") if text else ():
        if not (match := re.fullmatch(rf"{_N}(?:(?:-|\.\.){_N})?", item)):
            raise RuleError(f"{quoted(item)} is not a count or a range such as 5-7; put commas between counts")
        listed.append(range(int(match[1]), int(match[2] or match[1]) + 1))
        if not listed[-1]:
            raise RuleError(f"the range {item} runs backwards")
    return merged(listed)


def _masked(mask: int) -> Sums:
    return merged(range(count, count + 1) for count in range(mask.bit_length()) if mask >> count & 1)


def _without_the_cell(survival: Sums) -> Sums:
    """The counts of a live cell's neighbours, from counts that include the cell itself."""
    return merged(range(max(sums.start - 1, 0), sums.stop - 1) for sums in survival)


def _spelled(listed: Sums) -> str:
    return ",".join(f"{sums.start}-{sums[-1]}" if len(sums) > 1 else str(sums.start) for sums in listed)


def _check_possible(kernel: Kernel, birth: Sums, survival: Sums, counts_itself: bool) -> None:
    most = int(kernel.weights[kernel.weights > 0].sum()) * max(kernel.values or [1])
    for part, sums, own in ("birth", birth, most), ("survival", survival, most + counts_itself):
        if (top := max((listed[-1] for listed in sums), default=0)) > own + 1:  # Golly allows for the cell itself
            raise RuleError(f"{part} on {top} is impossible: neighbour counts range from 0 to {own}")
