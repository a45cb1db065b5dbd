"""The cuda engine. With no device there are no rows."""

import math
import sys
from collections.abc import Iterator
from random import Random

import lifeplus as lp
from bench.measuring import Row, Stepping, agree, best_of, timed
from bench.yardstick import per_cell
from lifeplus.engines.cuda.device import device

BOARD, VOLUME, ARRAYS = (65536, 65536), (1024, 1024, 1024), (16384, 16384)
OTHER_BOARDS = (2048, 2048), (10_000, 10_000), (50_001, 30_011)
GENERATIONS = 1024
_UNIT = "million million cells a second"


def rows() -> Iterator[Row]:
    try:
        device()
    except lp.LifeError as error:
        print(error, file=sys.stderr)
        return
    soup = lp.Pattern.random(BOARD, seed=1)
    life = _rate(soup, "Life", BOARD)
    arrays, name = _array_rate()
    yield Row("Life as plain CuPy arrays, a byte a cell", name, arrays, _UNIT)
    yield Row(f"Life, 65536x65536 torus, {GENERATIONS:,} generations", name, life, _UNIT, at_least=25)
    for size in OTHER_BOARDS:
        rate = _rate(lp.Pattern.random(size, seed=1), "Life", size)
        yield Row(f"Life, {size[0]}x{size[1]} torus", name, rate, _UNIT)
    rates = {rule: _rate(soup, rule, BOARD) for rule in ("Day & Night", *_random_rules(12))}
    slowest = min(rates, key=rates.__getitem__)
    yield Row(f"The slowest of {len(rates)} other rules", slowest, 100 * rates[slowest] / life, "% of Life", 60)
    yield Row("4555, 1024x1024x1024 torus", name, _rate(lp.Pattern.random(VOLUME, seed=1), "4555", VOLUME), _UNIT, 3)


def _rate(soup: lp.Pattern, rule: str, size: tuple[int, ...]) -> float:
    checks = [Stepping(soup, 13, threads=None, rule=rule, size=size, engine=engine) for engine in ("cuda", "dense")]
    best_of(1, *checks)
    agree(rule, *(check.population for check in checks))
    (seconds,) = best_of(3, per_cell(Stepping(soup, GENERATIONS, rule=rule, size=size, engine="cuda"), size))
    return 1e-12 / seconds


def _random_rules(count: int) -> Iterator[str]:
    random = Random(1)
    for _ in range(count):
        birth, survival = ("".join(digit for digit in "012345678" if random.random() < 0.5) for _ in "BS")
        yield f"B{birth.lstrip('0')}/S{survival}"


def _array_rate() -> tuple[float, str]:
    """Return the rate of Life on plain CuPy arrays, and the device's name."""
    import cupy

    soup, generations = lp.Pattern.random(ARRAYS, seed=1), 16
    start, populations = cupy.asarray(soup.to_array()), []

    def play() -> None:
        cells = start
        for _ in range(generations):
            rows = cells + cupy.roll(cells, 1, 0) + cupy.roll(cells, -1, 0)
            total = rows + cupy.roll(rows, 1, 1) + cupy.roll(rows, -1, 1)
            cells = ((total - cells | cells) == 3).view("u1")
        populations.append(int(cells.sum()))

    (seconds,) = best_of(3, lambda: timed(play))
    (check := Stepping(soup, generations, size=ARRAYS, engine="cuda"))()
    agree("CuPy's arrays", check.population, *populations)
    name = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.Device().id)["name"].decode()
    return 1e-12 * math.prod(ARRAYS) * generations / seconds, name
