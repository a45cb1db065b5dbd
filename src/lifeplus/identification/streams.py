"""The streams of ships that a gun or a rake fires."""

from dataclasses import dataclass

from lifeplus.analysis.collisions import Flight, Lane
from lifeplus.analysis.growth import Emitter
from lifeplus.base.box import Point
from lifeplus.pattern import Pattern
from lifeplus.position import Position, part_of, pattern_cells
from lifeplus.storage import CellList


@dataclass(frozen=True)
class Stream:
    """Like ships, one in each period of the gun. The figures are for the generation that was identified."""

    ship: str
    """The ship's apgcode."""
    direction: Point
    """How far a ship moves in its own period."""
    lane: Lane
    period: int
    """The generations from one ship to the next."""
    phase: int
    """It rises by one in each generation. In a gun it is taken modulo `period`."""
    pattern: Pattern
    """The ship of the first period, wound back to where it would be if it were flying already.

    In a rake, `lane` and `phase` are this ship's. Each later ship starts the rake's `shift` farther on.
    """

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"pattern": self.pattern.to_text()}


def streams_of(emitter: Emitter, start: Position) -> tuple[Stream, ...]:
    """Return the streams of ships, in order of direction, lane and phase. `start` is the game's first position."""
    age, found = emitter.now.generation - start.generation, []
    periods = age // emitter.period
    for row in emitter.streams(age):
        kind = row.newest.periodic
        if any(kind.shift):
            cells = CellList(*row.made_earlier(periods, -age))
            flight = Flight.of(kind.rule, cells.listed(), kind.period)
            phase = flight.phase if any(row.shift) else flight.phase % row.period
            pattern = Pattern.of(part_of(start, pattern_cells(cells, kind.rule)))
            found.append(Stream(kind.apgcode, flight.direction, flight.lane, row.period, phase, pattern))
    return tuple(sorted(found, key=lambda stream: (stream.direction, stream.lane, stream.phase)))
