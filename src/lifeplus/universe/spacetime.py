"""A flat pattern's history as a volume."""

from dataclasses import replace

import numpy as np

from lifeplus.base import memory
from lifeplus.base.errors import LifeError
from lifeplus.base.quantities import counted, whole_number
from lifeplus.pattern import Pattern
from lifeplus.storage import CellList
from lifeplus.universe.universe import Universe
from lifeplus.world import parse_world

_MOST_GENERATIONS = 100_000
_BYTES_PER_CELL = 128  # the sheets, and the volume that they are joined into


def spacetime(pattern: Pattern, generations: int) -> Pattern:
    """A volume whose sheet z is the flat pattern z generations on, for so many sheets.

    Its rule has no births, and the same colours or number of states. Under it every live cell stays.
    """
    universe, sheets = Universe(pattern), whole_number(generations, "the number of generations", least=1)
    if universe.rule.dimensions != 2:
        raise LifeError("only a flat pattern's history can be a volume, and this is a volume already")
    if sheets > _MOST_GENERATIONS:
        raise LifeError(f"a history is at most {_MOST_GENERATIONS:,} generations long")
    points, states, total = [], [], 0
    for z in range(sheets):
        universe.step(min(z, 1))
        total += universe.population
        memory.require(total * _BYTES_PER_CELL, f"a history of {counted(z + 1, 'generation')}")
        cells = universe.pattern.storage.listed()
        points.append(np.insert(cells.points, 2, z, axis=1))
        states.append(cells.states)
    rule = universe.rule
    world = parse_world(f"D3:B-/S0-6/C{rule.states}:colours={rule.colours}")
    volume = Pattern(CellList(np.concatenate(points), np.concatenate(states)), world=world)
    return replace(
        volume, name=pattern.name, comments=(f"{counted(sheets, 'generation')} of {universe.world}, along z.",)
    )
