"""What a pattern is, as data and as a sentence."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

from lifeplus.base.box import Point
from lifeplus.base.budget import NO_LIMITS, Limits, OverBudgetError, counting
from lifeplus.base.quantities import counted
from lifeplus.formats.apgcode import is_ship
from lifeplus.identification.finding_roles import roles_towards, ship_to_fire
from lifeplus.identification.naming import catalogue_title
from lifeplus.identification.roles import Role
from lifeplus.identification.statistics import Statistics, statistics_of
from lifeplus.objects import census_text, clear_of_seams, in_unbounded_space, name_of_object
from lifeplus.position import Arrangement, Position
from lifeplus.simulation import Outcome
from lifeplus.world import Rule


@dataclass(frozen=True)
class Report:
    """`kind` describes the pattern as given; what becomes of it is in `outcome` and `objects`.

    Fields that do not apply are None. Later releases may add kinds.
    """

    rule: Rule
    kind: str
    """`still-life`, `oscillator`, `spaceship`, `methuselah`, `transient`, `gun`, `slide-gun`, `puffer`,
    `wickstretcher`, `sawtooth`, `breeder`, `replicator`, `chaotic` or `unknown`."""
    proved: bool
    """False if the kind is inferred from growth, or is unknown."""
    outcome: Outcome
    period: int | None = None
    shift: Point | None = None
    lifespan: int | None = None
    apgcode: str | None = None
    objects: dict[str, int] | None = field(default=None, hash=False)
    """The count of each apgcode, once the game has ended."""
    products: dict[str, int] | None = field(default=None, hash=False)
    """What a gun or puffer adds in each period."""
    _ship: Arrangement | None = field(default=None, repr=False, compare=False)
    """The ship that `roles` fires, if it is not the glider."""
    _limits: Limits = field(default=NO_LIMITS, repr=False, compare=False)
    _shown: tuple[Role, ...] = field(default=(), repr=False, compare=False)
    """The roles towards the signals that came with the pattern."""
    _start: Position | None = field(default=None, repr=False, compare=False)
    _needs_edges: bool = field(default=False, repr=False, compare=False)
    """Whether what the game ends as would not repeat without the board's edges."""

    @cached_property
    def _shape(self) -> Position:
        """The start in unbounded space if it is an object there, and otherwise on its board, clear of the seams."""
        assert self._start
        return in_unbounded_space(self._start) if self.apgcode else clear_of_seams(self._start)

    @cached_property
    def statistics(self) -> Statistics | None:
        """The figures of a still life, oscillator or ship. They are worked out on first use."""
        if not (self._start and self.proved and self.period):
            return None
        return statistics_of(self._start, self._shape, self.period, self.kind == "spaceship")

    @cached_property
    def _roles(self) -> tuple[tuple[Role, ...], bool]:
        """The roles, quickest first, and whether every lane was tried."""
        if not (self._start and self.proved):
            return (), True
        found, is_complete = [role for role in self._shown if role.kind == "conduit"], True
        if (ship := ship_to_fire(self._start.world, self._ship)) and self.kind != "spaceship":
            try:
                with counting(self._limits):
                    found.extend(roles_towards(ship, self._start, self.lifespan or 0))
            except (OverBudgetError, MemoryError):
                is_complete = False
        return tuple(sorted(found, key=lambda role: (role.recovery, role.phase))), is_complete

    @property
    def roles(self) -> tuple[Role, ...]:
        """The pattern's conduits, and each way that it eats or reflects the ship. They are found on first use."""
        return self._roles[0]

    @property
    def roles_complete(self) -> bool:
        """False if the limit was reached before every lane was tried."""
        return self._roles[1]

    @property
    def purpose(self) -> Role | None:
        """What the pattern does to a signal that came with it."""
        return self._shown[0] if self._shown else None

    @cached_property
    def name(self) -> str | None:
        """The name of a well-known object, or of one of the catalogue's patterns."""
        known = self.apgcode and name_of_object(self.rule, self.apgcode)
        return known or (catalogue_title(self._shape, self.kind, self.period) if self._start else None)

    @property
    def speed(self) -> str | None:
        """The speed as a fraction of the speed of light: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`."""
        if not self.shift or not self.period:
            return None
        common = math.gcd(self.period, *self.shift)
        steps = sorted((abs(distance) // common for distance in self.shift if distance), reverse=True)
        below = f"/{self.period // common}" if self.period > common else ""
        if len(set(steps)) > 1:
            return f"({','.join(map(str, steps))})c{below}"
        way = ["orthogonal", "diagonal", "space-diagonal"][len(steps) - 1]
        return f"{steps[0] if steps[0] > 1 else ''}c{below} {way}"

    @property
    def is_rake(self) -> bool:
        return self.kind == "puffer" and all(map(is_ship, self.products or ()))

    def __str__(self) -> str:
        if self.kind == "unknown":
            return "Unknown: it neither ended nor grew in a way that could be recognised within the limit."
        if self.purpose:
            return f"{_purpose_text(self.rule, self.purpose)}. As given, it is a{self._description()[1:]}."
        name = f" ({self.name})" if self.name else ""
        return f"{self._description()}{name}{self._on_board()}{'' if self.proved else ', to judge by its growth'}."

    def _on_board(self) -> str:
        """Return a clause that says why a pattern that repeats on a board has no apgcode, or else nothing."""
        space = self._start.space if self._start else None
        if not (space and space.edge and self.proved and self.period) or self.apgcode:
            return ""
        if self._needs_edges:
            return (
                ", which depends on the walls"
                if space.has_walls
                else f", which reaches round the {space} and meets itself"
            )
        if self.objects and any(map(is_ship, self.objects)):
            return f", made of {census_text(self.rule, self.objects)} on the {space}"
        return ""

    def _description(self) -> str:
        period, products = f"period {self.period or 0:,}", census_text(self.rule, self.products or {})
        every = f"every {self.period or 0:,} generations" if self.period != 1 else "every generation"
        match self.kind:
            case "still-life":
                return "A still life"
            case "oscillator":
                return f"An oscillator of {period}"
            case "spaceship":
                return f"A spaceship of {period}, moving at {self.speed}"
            case "gun":
                return f"A gun that fires {products} {every}"
            case "puffer":
                return (
                    f"A {'rake' if self.is_rake else 'puffer'} that moves at {self.speed} and leaves {products} {every}"
                )
            case "slide-gun":
                return f"A slide gun of {period}, which fires each ship along a new lane"
            case "wickstretcher":
                return f"A wickstretcher of {period}, moving at {self.speed}"
            case "sawtooth":
                return "A sawtooth: its population climbs ever higher, and always falls back as low"
            case "breeder":
                return "A breeder: its population grows as the square of time"
            case "replicator":
                return f"A replicator that makes copies of itself in {counted(self.period or 0, 'generation')}"
            case "chaotic" if self.rule.has_b1:
                return "A pattern that explodes, as is usual with birth on one neighbour"
            case "chaotic":
                return "A chaotic pattern that explodes into an ever larger mess"
        after = f"after {counted(self.lifespan or 0, 'generation')}"
        ash = census_text(self.rule, self.objects) if self.objects else _ending_text(self.outcome)
        if not self.lifespan:
            return f"A transient that has already settled, as {ash}"
        return f"A {self.kind} that " + (
            f"dies out {after}" if self.outcome.kind == "extinct" else f"settles {after} into {ash}"
        )


def with_ship(report: Report, ship: Arrangement | None, limits: Limits) -> Report:
    """Return the same report, but with the roles that this ship finds within these limits."""
    return replace(report, _ship=ship, _limits=limits)


def _ending_text(outcome: Outcome) -> str:
    """Describe an ending whose objects were not named."""
    match outcome.kind:
        case "still":
            return "a still life"
        case "settled":
            return "ash and escaping ships"
    return f"a {'spaceship' if outcome.kind == 'moving' else 'cycle'} of period {outcome.period or 0:,}"


def _purpose_text(rule: Rule, role: Role) -> str:
    repeat = f", with a repeat time of {role.repeat_time:,}" if role.repeat_time else ""
    if role.kind == "conduit":
        return f"A Herschel conduit, {role.orientation}{role.delay}{repeat}"
    name = role.signal and name_of_object(rule, role.signal)
    signal = f"the {name or ('ship' if any(role.direction) else 'object')}"
    if role.kind == "reflector":
        return f"A reflector that turns {signal} by {role.angle} degrees{repeat}"
    return f"An eater that eats {signal} beside it{repeat}"
