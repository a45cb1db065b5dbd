"""What a pattern is, as data and as a sentence."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from lifeplus.analysis.growth import Emitter
from lifeplus.base.box import Point
from lifeplus.base.budget import NO_LIMITS, Limits, OverBudgetError, counting
from lifeplus.base.errors import Message, as_sentence
from lifeplus.base.quantities import counted, every
from lifeplus.formats.apgcode import is_ship
from lifeplus.identification.finding_roles import roles_towards, ship_to_fire
from lifeplus.identification.naming import catalogue_title
from lifeplus.identification.roles import Role
from lifeplus.identification.statistics import Statistics, statistics_of
from lifeplus.identification.streams import Stream, streams_of
from lifeplus.identification.syntheses import Fate, Synthesis, synthesis_shown
from lifeplus.identification.words import census_text, speed_in_words
from lifeplus.objects import clear_of_seams, in_unbounded_space, name_of_listed_ship, name_of_object
from lifeplus.position import Arrangement, Position
from lifeplus.simulation import Outcome
from lifeplus.world import Rule

_WORK_FOR_A_SYNTHESIS = 10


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
    _emitter: Emitter | None = field(default=None, repr=False, compare=False)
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
    def streams(self) -> tuple[Stream, ...]:
        """The streams of ships that a gun or a puffer fires. They are worked out on first use."""
        is_firing = any(map(is_ship, self.products or ()))
        return streams_of(self._emitter, self._start) if is_firing and self._emitter and self._start else ()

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
    def synthesis(self) -> Synthesis | None:
        """The pattern as a synthesis, if two or more of its ships make something that it does not have yet."""
        if not self._start or self.purpose or not (self.lifespan or self.products) or self.objects == {}:
            return None
        with suppress(OverBudgetError, MemoryError), counting(Limits(_WORK_FOR_A_SYNTHESIS)):
            return synthesis_shown(self._start, partial(Fate, *fate_of(self)))
        return None

    @cached_property
    def name(self) -> str | None:
        """The name of a well-known object or of one of the catalogue's patterns, or the list that has a 3D ship."""
        known = self.apgcode and name_of_object(self.rule, self.apgcode)
        known = known or (catalogue_title(self._shape, self.kind, self.period) if self._start else None)
        return known or name_of_listed_ship(self.apgcode)

    @property
    def speed(self) -> str | None:
        """The speed as a fraction of the speed of light: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`."""
        return speed_in_words(self.period, self.shift) if self.shift and self.period else None

    @property
    def is_rake(self) -> bool:
        return self.kind == "puffer" and all(map(is_ship, self.products or ()))

    def __str__(self) -> str:
        return as_sentence(self.phrase)

    @property
    def phrase(self) -> Message:
        """What the pattern is, in words that can still be translated."""
        if self.kind == "unknown":
            return Message("unknown: it neither ended nor grew in a way that could be recognised within the limit")
        if self.purpose:
            return Message("{}. As given, it is {}", _purpose_text(self.rule, self.purpose), self.description)
        named = Message("{} ({})", self.description, self.name) if self.name else self.description
        given = self._with_board(named) if self.proved else Message("{}, to judge by its growth", named)
        return Message("{}. As given, it is {}", self.synthesis.phrase, given) if self.synthesis else given

    def _with_board(self, phrase: Message) -> Message:
        """Add a clause that says why a pattern that repeats on a board has no apgcode."""
        space = self._start.space if self._start else None
        if not (space and space.edge and self.period) or self.apgcode:
            return phrase
        if self._needs_edges and space.has_walls:
            return Message("{}, which depends on the walls", phrase)
        if self._needs_edges:
            return Message("{}, which reaches round the {} and meets itself", phrase, space)
        if self.objects and any(map(is_ship, self.objects)):
            return Message("{}, made of {} on the {}", phrase, census_text(self.rule, self.objects), space)
        return phrase

    @property
    def description(self) -> Message:
        """The pattern's kind and figures, in words."""
        period, products = self.period or 0, census_text(self.rule, self.products or {})
        match self.kind:
            case "still-life":
                return Message("a still life")
            case "oscillator":
                return Message("an oscillator of period {:,}", period)
            case "spaceship":
                return Message("a spaceship of period {:,}, moving at {}", period, self.speed)
            case "gun":
                return Message("a gun that fires {} {}", products, every(period))
            case "puffer" if self.is_rake:
                return Message("a rake that moves at {} and leaves {} {}", self.speed, products, every(period))
            case "puffer":
                return Message("a puffer that moves at {} and leaves {} {}", self.speed, products, every(period))
            case "slide-gun":
                return Message("a slide gun of period {:,}, which fires each ship along a new lane", period)
            case "wickstretcher":
                return Message("a wickstretcher of period {:,}, moving at {}", period, self.speed)
            case "sawtooth":
                return Message("a sawtooth: its population climbs ever higher, and always falls back as low")
            case "breeder":
                return Message("a breeder: its population grows as the square of time")
            case "replicator":
                return Message("a replicator that makes copies of itself in {}", counted(period, "generation"))
            case "chaotic" if self.rule.has_b1:
                return Message("a pattern that explodes, as is usual with birth on one neighbour")
            case "chaotic":
                return Message("a chaotic pattern that explodes into an ever larger mess")
        ash = census_text(self.rule, self.objects) if self.objects else _ending_text(self.outcome)
        if not self.lifespan:
            return Message("a transient that has already settled, as {}", ash)
        kind = Message("a methuselah" if self.kind == "methuselah" else "a transient")
        if self.outcome.kind == "extinct":
            return Message("{} that dies out after {}", kind, counted(self.lifespan, "generation"))
        return Message("{} that settles after {} into {}", kind, counted(self.lifespan, "generation"), ash)


def with_ship(report: Report, ship: Arrangement | None, limits: Limits) -> Report:
    """Return the same report, but with the roles that this ship finds within these limits."""
    return replace(report, _ship=ship, _limits=limits)


def _ending_text(outcome: Outcome) -> Message:
    """Describe an ending whose objects were not named."""
    match outcome.kind:
        case "still":
            return Message("a still life")
        case "settled":
            return Message("ash and escaping ships")
        case "moving":
            return Message("a spaceship of period {:,}", outcome.period)
    return Message("a cycle of period {:,}", outcome.period or 0)


def fate_of(report: Report) -> Fate:
    return Fate(*(getattr(report, name) for name in Fate._fields))


def _purpose_text(rule: Rule, role: Role) -> Message:
    name = role.signal and name_of_object(rule, role.signal)
    signal = name or Message("ship" if any(role.direction) else "object")
    if role.kind == "conduit":
        purpose = Message("a Herschel conduit, {}{}", role.orientation, role.delay)
    elif role.kind == "reflector":
        purpose = Message("a reflector that turns the {} by {} degrees", signal, role.angle)
    else:
        purpose = Message("an eater that eats the {} beside it", signal)
    return Message("{}, with a repeat time of {:,}", purpose, role.repeat_time) if role.repeat_time else purpose
