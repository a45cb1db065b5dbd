"""Recognising the catalogue's patterns in any orientation, and in any phase if they repeat."""

from itertools import chain, islice

from lifeplus.base.errors import Term
from lifeplus.catalogue import Entry, entries
from lifeplus.objects import BRIEF_PERIOD, shape_key, split, successors
from lifeplus.objects.copies import canonical
from lifeplus.position import Position, engine_list
from lifeplus.sources import pattern_of
from lifeplus.storage import algebra

_PERIODS_PLAYED = 3  # the start of a gun or puffer may never come back, so it is known for this many periods
_MOST_CELLS = 10_000
_REPEATING = "still-life", "oscillator", "spaceship"


def catalogue_title(start: Position, kind: str, period: int | None) -> str | None:
    """Return the title of the catalogue's entry for this pattern, if it has one.

    A pattern that repeats on a board is named only after an entry for that board, since the edges may change it.
    """
    if start.population > _MOST_CELLS or not (start.bounds and start.bounds.is_near):
        return None
    alike = (
        entry for entry in entries() if entry.cells and entry.kind in (kind, None) and entry.period in (period, None)
    )
    if kind in _REPEATING and start.space.edge:
        alike = (entry for entry in alike if entry.world == start.world)
    return next((Term(one.title, "catalogue", one.name, 0) for one in alike if _is_a_phase_of(one, start)), None)


def title_of_mechanism(start: Position, kind: str, period: int) -> str | None:
    """Return the title of the catalogue's gun or puffer that has the same active cells in some phase.

    Still lifes and ships are left out, since a gun keeps its name when a block that tidies up is moved.
    """
    if start.population > _MOST_CELLS:
        return None
    alike = [one for one in entries() if (one.kind, one.period) == (kind, period) and one.world.rule == start.rule]
    own = _active_shapes(start, period) if alike else set()
    known = (one for one in alike if one.cells and own & _active_shapes(pattern_of(one), period))
    return next((Term(one.title, "catalogue", one.name, 0) for one in known), None)


def _active_shapes(start: Position, period: int) -> set[bytes]:
    """Return a key for the cells that are in no object, in each generation of the second period."""
    phases = islice(successors(start.world, engine_list(start), 2 * period), period, None)
    rests = (split(start.world, phase, (BRIEF_PERIOD,)).rest for phase in phases)
    return {shape_key(canonical(rest.listed(), start.grid).listed()) for rest in rests if rest.population}


def _is_a_phase_of(entry: Entry, start: Position) -> bool:
    if entry.world.rule != start.rule:
        return False
    known = pattern_of(entry)
    if not entry.period and known.population != start.population:
        return False
    first, own = engine_list(known), canonical(engine_list(start).listed(), start.grid)
    return any(
        phase.population == own.population and algebra.equal(canonical(phase.listed(), start.grid), own)
        for phase in chain([first], successors(entry.world, first, _PERIODS_PLAYED * (entry.period or 0)))
    )
