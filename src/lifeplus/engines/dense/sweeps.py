"""In what order the dense engine steps its layers, so that they stay in cache and threads never meet.

Each thread takes a share of the layers through several generations, giving up one layer at either end with each, since
that layer would need the next share's results. It does so in bands that slant back by a layer a generation: a band then
needs only what the band before it has made. The wedges left between shares are filled in afterwards. Two buffers are
enough, because no layer is overwritten before its neighbours have been stepped from it.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Tasks = NDArray[np.int64]
"""Rows of (source buffer, first layer, stop layer)."""


@lru_cache(maxsize=256)
def sweep(layers: int, generations: int, band: int, threads: int) -> list[list[Tasks]]:
    """Return phases that run one after another. A phase has the tasks of each thread. The cells start in buffer 0.

    A share must hold two layers for each generation, unless one band covers the board.
    """
    if band >= layers and threads == 1:
        return [[np.array([(age % 2, 0, layers) for age in range(generations)], np.int64)]]
    cuts = [layers * thread // threads for thread in range(threads + 1)]
    shares = [_share(first, stop, generations, band) for first, stop in pairwise(cuts)]
    wedges = [_wedge(cut, layers, generations) for cut in cuts[:-1]]
    return [shares, wedges] if generations > 1 else [shares]


def _share(first: int, stop: int, generations: int, band: int) -> Tasks:
    top, age = (grid.ravel() for grid in np.meshgrid(range(first, stop, band), range(generations), indexing="ij"))
    tasks = np.stack([age % 2, np.maximum(top - age, first + age), np.minimum(top + band, stop) - age], axis=1)
    return np.ascontiguousarray(tasks[tasks[:, 1] < tasks[:, 2]], np.int64)


def _wedge(cut: int, layers: int, generations: int) -> Tasks:
    before = cut or layers
    halves = [((age % 2, before - age, before), (age % 2, cut, cut + age)) for age in range(1, generations)]
    return np.array(halves, np.int64).reshape(-1, 3)
