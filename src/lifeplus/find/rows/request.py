"""What the user asks for: its checks, the strips that cover it, and the ships as they are reported."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError, Message, except_in_lab, listed, quoted
from lifeplus.base.quantities import counted
from lifeplus.find.job import Hit, key_of
from lifeplus.find.naming import object_details
from lifeplus.find.rows.strips import MOST_COLUMNS, Paths, Strip, Symmetry
from lifeplus.find.screens import game_from
from lifeplus.position import Position
from lifeplus.storage import CellList, Cells, algebra
from lifeplus.world import SQUARES, World
from lifeplus.world.rules.birth_survival import BirthSurvival
from lifeplus.world.rules.stepping import Conditions

_SYMMETRIES = {
    **{symmetry.value: symmetry for symmetry in Symmetry},
    "asymmetric": Symmetry.NONE,
    "C1": Symmetry.NONE,
    "D2_+1": Symmetry.ODD,
    "D2_+2": Symmetry.EVEN,
    "D2_+1_gO1s0": Symmetry.GUTTER,
}


def refusal(reason: Message) -> LifeError:
    """Return the error for a request that only the search within a box can take."""
    advice = except_in_lab(Message("give --size in place of --width"), Message("search within a box"))
    return LifeError("the search by rows {}; {}", reason, advice)


def symmetry_named(name: str | None, width: int) -> Symmetry | None:
    if name == "mirror":
        return Symmetry.ODD if width % 2 else Symmetry.EVEN
    if name is not None and name not in _SYMMETRIES:
        names = ", ".join(["mirror", *_SYMMETRIES])
        raise LifeError("in the search by rows the symmetry must be one of {}, not {}", names, quoted(name))
    return None if name is None else _SYMMETRIES[name]


@dataclass(frozen=True)
class Request:
    world: World
    period: int
    shift: Point
    width: int
    symmetry: Symmetry | None
    """None stands for any symmetry or none."""
    wants_all: bool

    def __post_init__(self) -> None:
        if all(self.shift):
            raise refusal(Message("finds only ships that move along one axis"))
        if self._distance == self.period:
            raise refusal(Message("cannot find ships that move at the speed of light"))
        if self.symmetry is Symmetry.GLIDE and not self._can_glide:
            raise LifeError("a glide symmetry needs an even period and an even shift")
        if self._strip(self.symmetry or Symmetry.EVEN, self.width).columns > MOST_COLUMNS:
            raise LifeError("the width can be at most {}, or {} with a mirror", MOST_COLUMNS, 2 * MOST_COLUMNS)
        if not self.strips:
            raise LifeError("a width of {} is too small for that symmetry", self.width)

    @property
    def _distance(self) -> int:
        return abs(sum(self.shift))

    @property
    def _can_glide(self) -> bool:
        return math.gcd(self.period, self._distance) % 2 == 0

    def _strip(self, symmetry: Symmetry, width: int) -> Strip:
        """Return the widest strip of that symmetry within a width."""
        parity = {Symmetry.EVEN: 0, Symmetry.ODD: 1, Symmetry.GUTTER: 1}.get(symmetry, width)
        return Strip(self.period, self._distance, width - (width - parity) % 2, symmetry)

    @cached_property
    def strips(self) -> Sequence[Strip]:
        """The strips to search, from the narrowest. Each column multiplies the work, so narrow ones cost little."""
        guesses = [Symmetry.EVEN, Symmetry.ODD, *[Symmetry.GLIDE] * self._can_glide, Symmetry.NONE]
        symmetries = [self.symmetry] if self.symmetry else guesses
        strips = {self._strip(one, width): None for one in symmetries for width in range(1, self.width + 1)}
        return sorted((one for one in strips if 1 <= one.columns <= MOST_COLUMNS), key=lambda one: one.columns)

    @property
    def is_covered(self) -> bool:
        """Whether the strips hold every ship that is asked for, so that the search can prove that there is none."""
        return self.symmetry is not None or self.width <= MOST_COLUMNS

    @cached_property
    def table(self) -> bytes:
        """The rule, in the form that `tables_for` takes."""
        rule, cases = self.world.rule, np.arange(512)
        conditions = rule.stepping
        assert isinstance(conditions, Conditions)
        neighbours = np.array([cases >> 3 * (1 - y) + x + 1 & 1 for x, y in rule.neighbourhood.offsets])
        seen = (1 << np.arange(len(neighbours))) @ neighbours if conditions.by_shape else neighbours.sum(axis=0)
        is_born, survives = np.isin(seen, [*conditions.birth]), np.isin(seen, [*conditions.survival])
        return np.where(cases & 16, survives, is_born).tobytes()

    def bounds(self) -> Message:
        symmetry = {
            Symmetry.EVEN: Message("a mirror whose axis runs between cells"),
            Symmetry.ODD: Message("a mirror whose axis runs through cells"),
            Symmetry.GUTTER: Message("a mirror whose axis is an empty line of cells"),
            Symmetry.GLIDE: Message("a glide symmetry"),
        }.get(self.symmetry or Symmetry.NONE, Message("with or without symmetry"))
        bounds = [
            Message("least period {:,} and shift {}", self.period, self.shift),
            Message("every phase within one strip that is {} wide, at any length", counted(self.width, "cell")),
            symmetry,
        ]
        if not self.is_covered:
            bounds.append(Message("ships without a mirror cannot be tried beyond a width of {}", MOST_COLUMNS))
        if self.wants_all or len(self.strips[0].primes) > 1:
            bounds.append(Message("ships that follow each other with a gap do not count as one"))
        if self.wants_all:
            bounds.append(Message("a ship is left out if it only repeats a section of a shorter one"))
        return listed(bounds, "; ")

    def cells_of(self, strip: Strip, path: Paths) -> Cells:
        """Return one phase of a path, turned to fly as the user asked."""
        across, behind = strip.cells_of(path).T
        along = behind if sum(self.shift) < 0 else -behind
        points = np.column_stack([along, across] if self.shift[0] else [across, along])
        return CellList.from_unsorted(points - points.min(axis=0), np.ones(len(points), np.uint8))

    def hit_for(self, strip: Strip, path: Paths) -> Hit:
        """Play a ship that was found, check it, and return its phase with the fewest cells."""
        rule = self.world.rule
        start, *later = game_from(rule, self.cells_of(strip, path), self.period)
        returns = [
            generation
            for generation, cells in enumerate(later, 1)
            if algebra.equal(cells, start.shifted(tuple(along * generation // self.period for along in self.shift)))
        ]
        across = np.concatenate([phase.listed().points[:, int(self.shift[0] != 0)] for phase in later])
        if returns != [self.period] or np.ptp(across) >= self.width:
            raise RuntimeError("The search by rows gave a pattern that is not the ship that was asked for.")
        points, states = min(later, key=lambda phase: phase.population).listed()
        ship = Position(CellList.from_unsorted(points - points.min(axis=0), states), world=self.world)
        key = min(key_of(rule, phase.listed()) for phase in later) if self.wants_all else b""
        return Hit(key, ship.storage, {"period": self.period, "shift": self.shift, **object_details(ship, self.period)})


def check_world(world: World) -> None:
    rule = world.rule
    if not (isinstance(rule, BirthSurvival) and rule.grid == SQUARES and rule.top_state == 1):
        raise refusal(Message("needs a 2D rule of birth and survival with square cells and two states, not {}", rule))
    if len(rule.symmetries) < len(SQUARES.symmetries):
        raise refusal(Message("needs an isotropic rule, not {}", rule))
    if rule.strobes:
        raise refusal(Message("cannot follow a background that strobes, as under {}", rule))
    if world.space.edge:
        raise refusal(Message("needs unbounded space"))
