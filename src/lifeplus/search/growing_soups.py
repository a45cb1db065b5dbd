"""Playing a soup again that did not become ash, to see whether it has made guns or puffers."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifeplus.analysis.growth import census_with_emitters
from lifeplus.base.budget import Limits, OverBudgetError, counting
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.engines import Tiles
from lifeplus.objects import can_be_split
from lifeplus.position import Arrangement, Position
from lifeplus.search.tally import GROWING, LIMIT, UNSETTLED, Tally
from lifeplus.simulation import Simulation

# These are part of what a census means.
_WORK = 20  # in the units of `base/work.py`
_FIRST_TRY = 2048  # generations
_SAMPLES = 16  # how often the population is counted in each doubling of the age
_MOST_CELLS = 1 << 16  # the most that a soup may gain

_MOST_CELLS_FOR_TILES = 5000  # with more, it pays to let `auto` look for a quicker engine


def census_of_soup(spec: SoupSpec, number: int, cancelled: NDArray[np.uint8]) -> Counter[str] | None:
    """Return the `growing_census` of a numbered soup. Colours are left out."""
    cells = np.minimum(spec.soups(range(number, number + 1))[0], 1)
    return growing_census(Position.of(Arrangement.from_array(cells), world=spec.world.in_one_colour), cancelled)


def add_unending(tally: Tally, number: int, objects: Counter[str] | None) -> None:
    """Count a soup that did not become ash. It is growing if it has a census, and otherwise unsettled."""
    tally.endings.add(GROWING if objects else UNSETTLED, 1, [number])
    for code, total in (objects or {}).items():
        tally.objects.add(code, total, [number])


def growing_census(soup: Position, cancelled: NDArray[np.uint8]) -> Counter[str] | None:
    """Count a soup's guns and puffers, and its other ash. Return None unless it comes to those within the limits."""
    if not can_be_split(soup.world.rule):
        return None
    try:
        with counting(Limits(_WORK, is_cancelled=lambda: bool(cancelled[0]))) as budget:
            budget.loaded(Tiles.name)  # a census loads it only once, so no soup should avoid it for that cost
            return _played(soup)
    except OverBudgetError:
        return None


def _played(soup: Position) -> Counter[str] | None:
    """Play the soup, and try to count it each time that its age has doubled."""
    simulation = Simulation(soup, engine="auto" if Tiles.refusal(soup.world) else Tiles.name)
    start = simulation.position
    simulation.step(_SAMPLES)
    while (age := 2 * simulation.generation) <= LIMIT:
        if simulation.population > _MOST_CELLS_FOR_TILES:
            simulation = Simulation(simulation.position)
        populations, samples = [simulation.population], _SAMPLES if age >= _FIRST_TRY else 1
        for _ in range(samples):
            simulation.step(age // (2 * samples))
            populations.append(simulation.population)
            if populations[-1] > _MOST_CELLS + start.population:
                return None
        if (
            age >= _FIRST_TRY
            and _is_steady(populations)
            and (found := census_with_emitters(start, simulation.position))
        ):
            return found
    return None


def grew_linearly(populations: Sequence[int]) -> bool:
    """Whether a soup is worth playing again, from samples that are evenly spaced over all its life."""
    stride = len(populations) // (2 * _SAMPLES)
    return stride > 0 and _is_steady(populations[-1 - _SAMPLES * stride :: stride])


def _is_steady(populations: Sequence[int]) -> bool:
    """Whether populations that span a doubling of the age about double at most, and keep close to a line.

    The first test rules out explosions, and the second replicators, before anything costly is tried. The populations
    may stray from the line by less than a sixth of its rise.
    """
    rise = populations[-1] - populations[0]
    strays = (abs(_SAMPLES * (population - populations[0]) - k * rise) for k, population in enumerate(populations))
    return 2 * populations[-1] < 5 * populations[0] and 6 * max(strays) < _SAMPLES * rise
