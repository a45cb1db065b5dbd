"""Rates beside the NumPy baseline."""

import math

import lifeplus as lp
from bench import baseline
from bench.measuring import Stepping, Trial, agree


def seconds_per_cell(shape: tuple[int, ...], birth: int) -> Trial:
    return lambda: 1 / baseline.rate(shape, birth)


def per_cell(stepping: Stepping, size: tuple[int, ...]) -> Trial:
    return lambda: stepping() / (math.prod(size) * stepping.generations)


def rate(seconds: float) -> str:
    return f"{1e-9 / seconds:.3g}e9"


def check_population(soup: lp.Pattern, birth: int, stepping: Stepping) -> None:
    step, board = baseline.stepper(soup.to_array(), birth)
    for _ in range(stepping.generations):
        step()
    agree("the baseline", int(board.sum()), stepping.population)
