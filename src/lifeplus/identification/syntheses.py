"""A synthesis: ships on their way to meet, with any still lifes and oscillators that they will hit."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from lifeplus.analysis.collisions import without_ships
from lifeplus.analysis.collisions.rewinding import comes_from_infinity, separate_objects
from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError, Message, Term, as_sentence, listed
from lifeplus.identification.naming import catalogue_title, title_of_mechanism
from lifeplus.identification.words import census_text
from lifeplus.objects import Ash, PlacedObject, can_be_split, census, name_of_object, successors
from lifeplus.objects.meetings import lone_ships
from lifeplus.objects.recurrence import recurrences
from lifeplus.pattern import Pattern
from lifeplus.position import Position, engine_list, part_of, pattern_cells
from lifeplus.simulation import Outcome, advanced
from lifeplus.storage import CellList

_MOST_CELLS_SHOWN = 5000  # `identify` does not ask whether a larger pattern is a synthesis
_LATEST_PRODUCT = 1 << 14  # the last generation at which a gun or a puffer is looked for


class Fate(NamedTuple):
    """What identifying finds that a pattern becomes. The fields are those of a `Report`."""

    kind: str
    outcome: Outcome
    objects: dict[str, int] | None
    products: dict[str, int] | None
    period: int | None
    shift: Point | None
    description: Message


@dataclass(frozen=True)
class Salvo:
    """The ships of a synthesis that have one velocity. Iterating over it gives each ship as a pattern."""

    direction: Point
    """How far the first ship moves in its period."""
    ships: tuple[Pattern, ...]
    pattern: Pattern
    """All the ships, where they lie in the synthesis."""

    def __len__(self) -> int:
        return len(self.ships)

    def __getitem__(self, index: int) -> Pattern:
        return self.ships[index]


@dataclass(frozen=True, eq=False, repr=False)
class Synthesis:
    """Make one with `lifeplus.synthesis`. What needs playing is worked out on first use."""

    _start: Position
    _objects: Sequence[PlacedObject]
    _find_fate: Callable[[], Fate]

    @property
    def cost(self) -> int:
        """The number of ships. Any kind of ship counts as one."""
        return sum(any(one.periodic.shift) for one in self._objects)

    @cached_property
    def salvos(self) -> tuple[Salvo, ...]:
        """The ships, grouped by velocity. The largest salvo comes first."""
        groups = defaultdict(list)
        for ship in (one for one in self._objects if any(one.periodic.shift)):
            groups[tuple(distance / ship.periodic.period for distance in ship.periodic.shift)].append(ship)
        return tuple(
            Salvo(ships[0].periodic.shift, tuple(self._cells_of([ship]) for ship in ships), self._cells_of(ships))
            for _, ships in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0]))
        )

    @property
    def target(self) -> Pattern:
        """The still lifes and oscillators that stand at the start. It is empty if there are only ships."""
        return self._cells_of([one for one in self._objects if not any(one.periodic.shift)])

    @cached_property
    def from_infinity(self) -> bool:
        """Whether the ships could have come from any distance without disturbing each other or the target."""
        return comes_from_infinity(self._start, Ash(self._start.world, self._objects))

    @cached_property
    def product(self) -> Pattern | None:
        """The first generation at which the result is complete, with its name if it has one.

        It is None if the game neither ends nor becomes a gun or a puffer.
        """
        start, fate = self._start, self._fate
        if fate.outcome.since is not None:
            made = advanced(start, fate.outcome.since - start.generation)
            codes = [code for code, count in (fate.objects or {}).items() for _ in range(min(count, 2))]
            name = name_of_object(start.rule, codes[0]) if len(codes) == 1 else None
            if not name and fate.outcome.period and made.population:
                kind = {"still": "still-life", "moving": "spaceship"}.get(fate.outcome.kind, "oscillator")
                name = catalogue_title(made, kind, fate.outcome.period)
        elif fate.products and fate.period and (steady := _first_steady(start, fate.period, fate.shift)):
            made, name = steady, title_of_mechanism(steady, fate.kind, fate.period)
        else:
            return None
        return Pattern.of(made, name=name, author=None, comments=(), frame=None)

    @cached_property
    def _fate(self) -> Fate:
        return self._find_fate()

    def _cells_of(self, objects: Sequence[PlacedObject]) -> Pattern:
        cells = CellList.union(CellList.empty(self._start.dimensions).listed(), *(one.at() for one in objects))
        return Pattern.of(part_of(self._start, pattern_cells(cells, self._start.rule)))

    @property
    def phrase(self) -> Message:
        """The synthesis in words that can still be translated."""
        rule, fate, name = self._start.rule, self._fate, self.product and self.product.name
        if isinstance(name, Term) and name.path[0] == "catalogue":
            made: str = Message("the {}", name)
        elif fate.objects is not None:
            made = census_text(rule, fate.objects)
        else:
            made = fate.description if fate.products else Message("something unknown")
        return Message("a synthesis of {} from {}", made, census_text(rule, census(self._objects)))

    @property
    def salvos_phrase(self) -> Message:
        sizes = listed([Message("{:,} heading {}", len(salvo), salvo.direction) for salvo in self.salvos])
        if self.from_infinity:
            return Message("{}; they can come from any distance", sizes)
        return Message("{}; they would have met on the way here", sizes)

    def as_json(self) -> dict[str, object]:
        salvos = [{"direction": salvo.direction, "ships": len(salvo)} for salvo in self.salvos]
        product = self.product and {"name": self.product.name, "rle": self.product.to_text()}
        return {"cost": self.cost, "salvos": salvos, "from_infinity": self.from_infinity, "product": product}

    def __str__(self) -> str:
        return as_sentence(self.phrase)

    def __repr__(self) -> str:
        return f"<Synthesis from {census_text(self._start.rule, census(self._objects))}>"


def synthesis_shown(start: Position, find_fate: Callable[[], Fate]) -> Synthesis | None:
    """Return the synthesis that an identified pattern is. Two lone ships are looked for first, since that is quick."""
    if start.space.edge or start.population > _MOST_CELLS_SHOWN or not can_be_split(start.rule):
        return None
    if not (start.bounds and start.bounds.is_near) or len(lone_ships(start.world, engine_list(start))) < 2:
        return None
    try:
        found = Synthesis(start, separate_objects(start).objects, find_fate)
    except LifeError:
        return None
    return found if found.cost > 1 and found.product and found.product.generation > start.generation else None


def _first_steady(start: Position, period: int, shift: Point | None) -> Position | None:
    """Return the first generation from which a gun or puffer has all its cells again after each period."""
    first, step = engine_list(start), shift or (0,) * start.dimensions
    recent: list[CellList] = []
    for generation, cells in enumerate(chain([first], successors(start.world, first, _LATEST_PRODUCT))):
        recent = [*recent[-period:], cells]
        if len(recent) <= period:
            continue
        # Spare ships that fly off never come back, so now and then the test is made without any ships.
        for kept in [recent[0], without_ships(start.world, recent[0])] if generation % 256 == 0 else recent[:1]:
            if kept.population and any(recurrences(kept, [(period, cells)], lambda *_: [step], among_others=True)):
                made = pattern_cells(recent[0], start.rule)
                return replace(start, storage=made, generation=start.generation + generation - period)
    return None
