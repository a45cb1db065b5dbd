"""Larger than Life and HROT: birth and survival by a count over a long range, as in `R5,C0,M1,S34..58,B34..45,NM`."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.neighbourhood import HEXAGONAL, MOORE, Matrix, Neighbourhood
from lifeplus.world.rules.ranges import Kernel, Offsets, kernel_of
from lifeplus.world.rules.rule import MAX_STATES, Rule
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.stepping import RunningSums

_N = "([0-9]{1,10})"
_LISTS = re.compile(rf"R{_N}(?:,C{_N})?(?:,M([01]))?,S([-0-9.,]*?),B([-0-9.,]*?)(?:,N(.+))?")
_EVANS = re.compile(rf"(){_N},{_N},{_N},{_N},{_N}")
_IN_LETTERS = re.compile(rf"(?:G{_N})?R{_N}B{_N}T{_N}S{_N}T{_N}")
_MASKS = re.compile(rf"(?:G{_N})?R{_N}B([0-9A-F]+)S([0-9A-F]+)(Z?)")
_KNOWN_TO_GOLLY_3 = "M", "N", "C"

Sums = tuple[range, ...]
"""In order, with a gap between each two."""


@dataclass(frozen=True, repr=False)
class LargerThanLife(Rule):
    """The cell itself is not counted, unless `code` gives it a weight."""

    radius: int
    birth: Sums
    survival: Sums
    states: int = 2
    code: str = "M"
    """The neighbourhood, as it is spelled after N."""

    def __post_init__(self) -> None:
        if not 2 <= self.states <= MAX_STATES:
            raise RuleError(f"a rule has 2 to {MAX_STATES} states, not {self.states}")
        if (values := self._kernel.values) and len(values) != self.states:
            raise RuleError(f"it has {self.states} states, but weights for {len(values)}")
        _check_possible(self._kernel, self.birth, self.survival, counts_itself=False)

    @classmethod
    def parse(cls, text: str) -> "LargerThanLife | None":
        text = compact(text)
        if match := _LISTS.fullmatch(text):
            code = match[6] or "M"
            counts_itself = match[3] == "1" and not code.startswith("W")
            survival = _merged(_listed(match[4]), -counts_itself)
            _check_possible(kernel_of(code, int(match[1])), _listed(match[5]), _listed(match[4]), counts_itself)
            return cls(int(match[1]), _merged(_listed(match[5])), survival, max(int(match[2] or 2), 2), code)
        if match := _EVANS.fullmatch(text) or _IN_LETTERS.fullmatch(text):
            birth, survival = (_listed(f"{match[k]}-{match[k + 1]}") for k in (3, 5))
            return cls(int(match[2]), _merged(birth), _merged(survival, -1), max(int(match[1] or 2), 2))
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
        """As Golly 3 reads it, where that can say it."""
        head = f"R{self.radius},C{self.states * (self.states > 2)}"
        if len(self.birth) == len(self.survival) == 1 and self.code in _KNOWN_TO_GOLLY_3:
            (birth,), (survival,) = self.birth, self.survival
            return f"{head},M1,S{survival.start + 1}..{survival.stop},B{birth.start}..{birth[-1]},N{self.code}"
        return f"{head},S{_spelled(self.survival)},B{_spelled(self.birth)}" + f",N{self.code}" * (self.code != "M")

    def _stepping(self) -> RunningSums:
        """What empty cells add is taken out of the values, and so of the sums."""
        weights, values = self._kernel.weights, self._kernel.values or (0, 1, *[0] * (self.states - 2))
        empty = values[0] * int(weights.sum())
        birth, survival = (
            tuple(range(sums.start - empty, sums.stop - empty) for sums in part) for part in (self.birth, self.survival)
        )
        both = (weights, weights[::-1]) if self.alternates else (weights,)
        return RunningSums(both, tuple(value - values[0] for value in values), birth, survival)

    @property
    def _kernel(self) -> Kernel:
        return kernel_of(self.code, self.radius)

    @cached_property
    def neighbourhood(self) -> Neighbourhood:  # type: ignore[override]
        weights = abs(self._kernel.weights)
        mark = HEXAGONAL.mark if self._kernel.is_hexagonal else MOORE.mark
        return Neighbourhood(Offsets(weights + weights[::-1] if self.alternates else weights), mark)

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
        return any(1 in sums for sums in self.birth)


def _listed(text: str) -> Sums:
    """`2,4-6` or `4..6`."""
    listed = []
    for item in text.split(",") if text else ():
        if not (match := re.fullmatch(rf"{_N}(?:(?:-|\.\.){_N})?", item)):
            raise RuleError(f"{quoted(item)} is not a count or a range such as 5-7; put commas between counts")
        listed.append(range(int(match[1]), int(match[2] or match[1]) + 1))
        if not listed[-1]:
            raise RuleError(f"the range {item} runs backwards")
    return tuple(listed)


def _masked(mask: int) -> Sums:
    return _merged(range(count, count + 1) for count in range(mask.bit_length()) if mask >> count & 1)


def _merged(listed: Iterable[range], shift: int = 0) -> Sums:
    merged: list[range] = []
    for start, stop in sorted((max(sums.start + shift, 0), sums.stop + shift) for sums in listed):
        if merged and start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(stop, merged[-1].stop))
        elif start < stop:
            merged.append(range(start, stop))
    return tuple(merged)


def _spelled(listed: Sums) -> str:
    return ",".join(f"{sums.start}-{sums[-1]}" if len(sums) > 1 else str(sums.start) for sums in listed)


def _check_possible(kernel: Kernel, birth: Sums, survival: Sums, counts_itself: bool) -> None:
    most = int(kernel.weights[kernel.weights > 0].sum()) * max(kernel.values or [1])
    for part, sums, own in ("birth", birth, most), ("survival", survival, most + counts_itself):
        if (top := max((listed[-1] for listed in sums), default=0)) > own + 1:  # Golly allows for the cell itself
            raise RuleError(f"{part} on {top} is impossible: neighbour counts range from 0 to {own}")
