"""Catagolue's `yl` codes, which name a gun or a puffer by how its population grows."""

from collections.abc import Iterable
from hashlib import md5

import numpy as np
from numpy.typing import NDArray

from lifeplus.objects import divisors
from lifeplus.world import World

YL_PREFIX = "yl"
YL_NAMES = {
    "yl144_1_16_afb5f3db909e60548f086e22ee3353ac": "block-laying switch engine",
    "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326": "glider-producing switch engine",
}
_MOST_CUTS = 256


def yl_code(world: World, populations: NDArray[np.int64], rows: Iterable[NDArray[np.int64]] = ()) -> str | None:
    """Return the code of an emitter, from its populations at the start and throughout three periods.

    The start must be an even generation. The emitter and all its products must come back after a period.

    The code is `ylP_Q_N_HASH`. P is the least time over which the population's gain is periodic with period P, and Q is
    the least period of that gain. Take the gain over Q generations from each of P generations in a row. N is the sum of
    those gains, and the hash is the MD5 of the sums of their squares and cubes.

    Where a row of products is out of step with the emitter, the gains depend on where the row is cut off. The code is
    then the least over all cuts. Each of `rows` has the `Row.populations` of the products that would come next.
    """
    period = len(populations) // 3
    cuts = np.zeros((1, period), np.int64)
    for row in rows:
        longer = np.unique(np.cumsum(row - row[:, :1], axis=0), axis=0)
        if len(cuts) * len(longer) <= _MOST_CUTS:
            cuts = np.unique((cuts[:, np.newaxis] + longer).reshape(-1, period), axis=0)
    codes = (_code(world, populations + np.resize(cut, len(populations)), period) for cut in cuts)
    return min(filter(None, codes), default=None)


def _code(world: World, populations: NDArray[np.int64], period: int) -> str | None:
    if world.rule.strobes:
        populations[1::2] = 0  # apgsearch sees only the even generations
    p = next((p for p in divisors(period) if _repeats(_gains(populations, p), p)), None)
    if p is None:
        return None
    q = next(q for q in divisors(p) if _repeats(_gains(populations, p), q))
    gains = _gains(populations, q)[:p]
    total, squares, cubes = (int((gains**power).sum().astype(np.int32)) for power in (1, 2, 3))  # as in apgsearch
    digest = md5(f"{squares}#{cubes}".encode(), usedforsecurity=False).hexdigest()
    return f"{YL_PREFIX}{p}_{q}_{total}_{digest}" if total else None


def _gains(values: NDArray[np.int64], span: int) -> NDArray[np.int64]:
    return values[span:] - values[:-span]


def _repeats(values: NDArray[np.int64], period: int) -> bool:
    return not _gains(values, period).any()
