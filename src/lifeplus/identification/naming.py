"""Knowing the catalogue's patterns, in any orientation, and those that repeat in any phase."""

from itertools import chain

from lifeplus.catalogue import Entry, entries
from lifeplus.objects.copies import canonical
from lifeplus.objects.history import successors
from lifeplus.position import Position
from lifeplus.position.placing import engine_cells
from lifeplus.sources import pattern_of
from lifeplus.storage import CellList, algebra

_PERIODS_PLAYED = 3  # of a gun or puffer, whose start may not come back
_MOST_CELLS = 10_000
_REPEATING = "still-life", "oscillator", "spaceship"


def catalogue_title(start: Position, kind: str, period: int | None) -> str | None:
    """A pattern that repeats on a board is named only after an entry for that board, since the edges may change it."""
    if start.population > _MOST_CELLS or not (start.bounds and start.bounds.is_near):
        return None
    alike = (
        entry for entry in entries() if entry.cells and entry.kind in (kind, None) and entry.period in (period, None)
    )
    if kind in _REPEATING and start.space and start.space.edge:
        alike = (entry for entry in alike if entry.world == start.world)
    return next((entry.title for entry in alike if _is_a_phase_of(entry, start)), None)


def _is_a_phase_of(entry: Entry, start: Position) -> bool:
    if entry.world.rule != start.rule:
        return False
    known = pattern_of(entry)
    first, own = CellList(*engine_cells(known).listed()), canonical(engine_cells(start).listed(), start.grid)
    return any(
        phase.population == own.population and algebra.equal(canonical(phase.listed(), start.grid), own)
        for phase in chain([first], successors(entry.world, first, _PERIODS_PLAYED * (entry.period or 0)))
    )
