"""Reducing a pattern to what a picture can show: shades in 2D, and cubes in 3D.

A block at level n is a square or cube of 2^n cells a side. A grid is a box whose coordinates count blocks.
"""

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
    """Return the part of a grid in which there may be cells."""
    return pattern.bounds and density.grid_over(pattern.bounds, level).overlap(grid)


def shades(pattern: Arrangement, grid: Box, level: int) -> States:
    """Return `SHADES * colour + shade` for each block. Only an empty block has shade 0.

    The colour is the block's commonest, counted from 0. Under a rule with its own palette, return each block's
    commonest state instead. Only the pattern's few commonest states are told apart.
    """
    if pattern.rule and pattern.rule.palette:
        return _commonest_states(pattern, grid, level)
    counts = pattern.storage.block_counts(grid, level)
    shade = _shades_of_counts(counts, max(float(counts.max()), min(4 ** min(level, 3) / 2, 24)))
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


def _shades_of_counts(counts: Counts, fullest: float) -> States:
    if counts.dtype == np.uint8:
        table = _shades_of_counts(np.arange(256), fullest).tobytes()
        return np.frombuffer(counts.tobytes().translate(table), np.uint8).reshape(counts.shape)
    shade, occupied = np.zeros(counts.shape, np.uint8), counts > 0
    strength = np.sqrt(np.minimum(counts[occupied] / fullest, 1))
    shade[occupied] = (SHADES - 1) * (_FAINTEST + (1 - _FAINTEST) * strength)
    return shade


def stage(pattern: Arrangement, least_side: int) -> Box:
    """Return the box in which to show a 3D pattern: its board, or a box round the cells that seldom changes size."""
    bounds = pattern.bounds or Box.centred((1, 1, 1))
    step = max(_OPEN_SPACE_STEP, 1 << max(max(bounds.size).bit_length() - 3, 0))
    sides = [max(least_side, -(-(side + 1) // step) * step + step) for side in bounds.size]
    low = [
        (2 * at + own - side + step) // (2 * step) * step
        for at, own, side in zip(bounds.min, bounds.size, sides, strict=True)
    ]
    return pattern.space.spanned(Box.at(low, sides)) if pattern.space else Box.at(low, sides)


def level_to_fit(box: Box, most: int) -> int:
    """Return the least level at which the box is at most about `most` blocks a side."""
    return ((max(box.size) - 1) // most).bit_length()


def cubes(pattern: Arrangement, box: Box, level: int) -> BitPlanes:
    """Return a 3D picture with one cell for each block, from the box's corner. A block takes its highest state."""
    if not level:
        return BitPlanes.window(pattern.storage, box)
    return BitPlanes.from_array(pattern.storage.top_states(box, level), box.min)
