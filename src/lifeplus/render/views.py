"""What a window shows of a pattern: its cells, or shades where a pixel covers many, or a volume's cubes."""

from collections import Counter
from functools import reduce

import numpy as np

from lifeplus.base.box import Box
from lifeplus.position import Arrangement
from lifeplus.storage import BitPlanes, density
from lifeplus.storage.cells import Counts, States

SHADES = 64
_FAINTEST = 0.4  # so that a lone cell shows at any distance
_OPEN_SPACE_STEP = 4
_STATES_TOLD_APART = 6


def colours_of(pattern: Arrangement) -> int:
    return pattern.rule.colours if pattern.rule else min(1 << pattern.storage.planes - 1, 4)


def visible_grid(pattern: Arrangement, grid: Box, level: int) -> Box | None:
    """The part of a grid of blocks in which there may be cells."""
    return pattern.bounds and density.grid_over(pattern.bounds, level).overlap(grid)


def shades(pattern: Arrangement, grid: Box, level: int) -> States:
    """For each block: SHADES times its commonest colour, counted from 0, plus its shade, which is 0 only if empty.

    Under a rule with its own palette it is just the commonest state, of the pattern's few commonest.
    """
    if pattern.rule and pattern.rule.palette:
        return _commonest_states(pattern, grid, level)
    counts = pattern.storage.block_counts(grid, level)
    shade = _shaded(counts, max(float(counts.max()), min(4 ** min(level, 3) / 2, 24)))
    if (colours := colours_of(pattern)) > 1:
        most = pattern.storage.block_counts(grid, level, 1)
        winner = np.zeros_like(shade)
        for colour in range(1, colours):
            counts = pattern.storage.block_counts(grid, level, colour + 1)
            winner[counts > most], most = SHADES * colour, np.maximum(most, counts)
        shade = shade | winner
    return shade


def _commonest_states(pattern: Arrangement, grid: Box, level: int) -> States:
    first, *others = (state for state, _ in Counter(pattern.populations).most_common(_STATES_TOLD_APART))
    rest = pattern.storage.block_counts(grid, level)
    counts = {state: pattern.storage.block_counts(grid, level, state) for state in others}
    winner, most = (rest > 0) * np.uint8(first), reduce(np.subtract, counts.values(), rest)
    for state, own in counts.items():
        winner[own > most], most = state, np.maximum(most, own)
    return winner


def _shaded(counts: Counts, fullest: float) -> States:
    if counts.dtype == np.uint8:
        table = _shaded(np.arange(256), fullest).tobytes()
        return np.frombuffer(counts.tobytes().translate(table), np.uint8).reshape(counts.shape)
    shade, occupied = np.zeros(counts.shape, np.uint8), counts > 0
    strength = np.sqrt(np.minimum(counts[occupied] / fullest, 1))
    shade[occupied] = (SHADES - 1) * (_FAINTEST + (1 - _FAINTEST) * strength)
    return shade


def stage(pattern: Arrangement, least_side: int) -> Box:
    """The box in which to show a volume: its board, or room around the cells whose size seldom changes as they move."""
    bounds = pattern.bounds or Box.centred((1, 1, 1))
    step = max(_OPEN_SPACE_STEP, 1 << max(max(bounds.size).bit_length() - 3, 0))
    sides = [max(least_side, -(-(side + 1) // step) * step + step) for side in bounds.size]
    low = [
        (2 * at + own - side + step) // (2 * step) * step
        for at, own, side in zip(bounds.min, bounds.size, sides, strict=True)
    ]
    return pattern.space.spanned(Box.at(low, sides)) if pattern.space else Box.at(low, sides)


def level_to_fit(box: Box, most: int) -> int:
    """The least level at which the box spans about that many blocks a side, at most."""
    return ((max(box.size) - 1) // most).bit_length()


def cubes(pattern: Arrangement, box: Box, level: int) -> BitPlanes:
    """A volume with one cell for each block, counted from the box's corner. A block takes its highest colour."""
    if not level:
        return BitPlanes.window(pattern.storage, box)
    return BitPlanes.from_array(pattern.storage.top_states(box, level), box.min)
