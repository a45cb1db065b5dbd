"""Sawtooths: the population climbs ever higher, and each time falls back as low. It takes HashLife to see that far."""

from collections.abc import Iterator
from itertools import pairwise

from lifeplus.base import clock
from lifeplus.engines import HashLife
from lifeplus.position import Position
from lifeplus.simulation import Simulation

_SAMPLES_PER_DOUBLING = 8
_FINEST_STRIDE, _LAST_AGE = 16, 1 << 44  # strides are powers of two, which HashLife takes quickest
_MOST_CELLS = 10**12
_WORK_TO_GET_GOING, _WORK_PER_GENERATION = 0.25, 100e-9
_AGE_OF_SWINGS = 4096  # until this age, a fall is taken for the machine's own cycle
_TEETH = 3
_SPREAD_OF_TROUGHS = 1.5  # the machine's own population swings with its phase


def is_sawtooth(start: Position) -> bool:
    """Whether three teeth in a row rise from one floor, and the last of them reaches twice that floor."""
    if HashLife.refusal(start.world):
        return False
    floors: list[int] = []
    for peak, floor in _teeth(start):
        floors = [*floors, floor][-_TEETH:]
        if len(floors) == _TEETH and max(floors) <= _SPREAD_OF_TROUGHS * min(floors) and peak >= 2 * floor:
            return True
    return False


def _samples(start: Position) -> Iterator[Position]:
    """Yield ever later generations. HashLife races through a machine, so stop early if the going is slow."""
    simulation, began = Simulation(start, engine="hashlife"), clock.now()
    while (age := simulation.generation - start.generation) < _LAST_AGE and simulation.population < _MOST_CELLS:
        if clock.now() - began > _WORK_TO_GET_GOING + age * _WORK_PER_GENERATION:
            return
        simulation.step(max(_FINEST_STRIDE, (1 << age.bit_length()) // (2 * _SAMPLES_PER_DOUBLING)))
        yield simulation.position


def _teeth(start: Position) -> Iterator[tuple[int, int]]:
    """Yield the populations at a peak and in the trough after it, for each fall that is over twice the last."""
    peak, fall = 0, 0
    for (before, low), (_, after) in pairwise(pairwise(_samples(start))):
        peak = max(peak, before.population)
        if low.generation - start.generation <= _AGE_OF_SWINGS:
            fall = max(fall, peak - low.population)
        elif low.population < min(before.population, after.population) and peak - low.population > 2 * fall:
            floor = _least_population(before, after.generation - before.generation)
            yield peak, floor
            fall = peak - floor


def _least_population(first: Position, span: int) -> int:
    """Close in on the bottom of a trough that lies within `span` generations, with ever finer samples."""
    stride = 1 << (span // _SAMPLES_PER_DOUBLING).bit_length() - 1
    simulation, samples = Simulation(first, engine="hashlife"), [first]
    for _ in range(span // stride):
        simulation.step(stride)
        samples.append(simulation.position)
    lowest = min(range(len(samples)), key=lambda k: samples[k].population)
    if stride <= _FINEST_STRIDE:
        return samples[lowest].population
    return _least_population(samples[max(0, lowest - 1)], 2 * stride)
