"""`Universe`, the simulation that users hold: it takes and gives a `Pattern`, and can list its generations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lifeplus.base import memory
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.quantities import counted, whole_number
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, Position, checked_pattern, placed_in
from lifeplus.simulation.simulation import SECONDS_PER_WATCH, Simulation
from lifeplus.storage import CellList
from lifeplus.world import WorldChoice, parse_world

_LOOKAHEAD = 32  # generations
_MOST_GENERATIONS = 100_000  # in a spacetime volume
_BYTES_PER_CELL = 128  # for the sheets of a spacetime volume, and the volume that they are joined into


@dataclass(frozen=True)
class Step:
    """One generation of a game record. The counts are of the step that led to it, and are None without walls."""

    position: Position
    imaginary: int | None = None
    reflected: int | None = None

    @property
    def pattern(self) -> Pattern:
        return Pattern.of(self.position)

    @property
    def generation(self) -> int:
        return self.position.generation

    @property
    def population(self) -> int:
        return self.position.population

    def __str__(self) -> str:
        counts = "" if self.imaginary is None else f" ({self.imaginary}/{self.reflected})"
        return f"{self.population}{counts}"


class Universe(Simulation):
    """A pattern evolving under a rule in a space.

    For the rule, size, edge and colours alike, a keyword beats the rule's suffix, which beats the pattern's own.
    After an error or Ctrl-C it stands at the last whole generation, and can go on. One thread may use it at a time.
    """

    @property
    def pattern(self) -> Pattern:
        return Pattern.of(self.position)

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        """Replace the cells. The world and the generation stay, and any ending is looked for afresh."""
        placed = placed_in(checked_pattern(pattern), WorldChoice.from_keywords(self.world))
        self._begin(replace(placed, generation=self.generation))

    def trace(self, generations: int | None = None) -> Iterator[Step]:
        """Yield the present generation, then step: that many times, or else until the game ends, if it ever does."""
        if generations is not None:
            generations = whole_number(generations, Message("the number of generations"))
        last = None if generations is None else self.generation + generations
        counts = [0, 0] if self.space.has_walls else []
        ahead = None if last is not None or self.space.edge else Universe(self.position, threads=self._driver.threads)
        while True:
            if ahead and not self._judge.ending and ahead.generation < self.generation + _LOOKAHEAD:
                ahead.run(_LOOKAHEAD, SECONDS_PER_WATCH)  # settling shows only some time after it happened
                self._judge.ending = ahead._judge.ending
            yield Step(self.position, *counts)
            if self.generation == last or (last is None and self.run(limit=0).kind != "limit"):
                return
            counts = [len(births) for births in self.wall_births()] if counts else []
            self.step()

    def _repr_png_(self) -> bytes:
        return self.pattern._repr_png_()

    def _repr_html_(self) -> str:
        return self.pattern._repr_html_()

    def __repr__(self) -> str:
        return f"<Universe {self.world}: generation {self.generation:,}, {counted(self.population, 'cell')}>"


def spacetime(pattern: Arrangement, generations: int) -> Pattern:
    """A volume whose sheet z is the 2D pattern z generations on, for so many sheets.

    Its rule has no births, and the same colours or number of states. Under it every live cell stays.
    """
    universe, sheets = Universe(pattern), whole_number(generations, Message("the number of generations"), least=1)
    if universe.rule.dimensions != 2:
        raise LifeError("only a 2D pattern's history can be a volume, and this is a volume already")
    if sheets > _MOST_GENERATIONS:
        raise LifeError("a history is at most {:,} generations long", _MOST_GENERATIONS)
    points, states, total = [], [], 0
    for z in range(sheets):
        universe.step(min(z, 1))
        total += universe.population
        memory.require(total * _BYTES_PER_CELL, Message("a history of {}", counted(z + 1, "generation")))
        cells = universe.position.storage.listed()
        points.append(np.insert(cells.points, 2, z, axis=1))
        states.append(cells.states)
    rule = universe.rule
    world = parse_world(f"D3:B-/S0-6/C{rule.states}:colours={rule.colours}")
    volume = Pattern(CellList(np.concatenate(points), np.concatenate(states)), world=world)
    return replace(
        volume, name=pattern.name, comments=(f"{counted(sheets, 'generation')} of {universe.world}, along z.",)
    )
