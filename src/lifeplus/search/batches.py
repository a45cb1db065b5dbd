"""A batch of soups: what a worker is given to do, here or on another machine."""

import threading
from importlib.metadata import version
from time import perf_counter
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.errors import LifeError
from lifeplus.catalogue.soup_ids import SoupSpec, parse_soup_id
from lifeplus.compiler.step import has_circuit
from lifeplus.search.tally import Tally
from lifeplus.world import RuleSources
from lifeplus.world.rules.stepping import Conditions

VERSION = version("lifeplus")
_CELLS_AT_ONCE = 1 << 22


class Batch(NamedTuple):
    first: str
    """The id of its first soup."""
    soups: int
    least_lifespan: int
    """Shorter lives need not be measured."""
    version: str
    """Of the coordinator. Another release might count differently."""
    definition: str | None = None
    """Of a rule that came from a file, which the worker may not have."""


class Played(NamedTuple):
    tally: Tally
    seconds: float


class CensusTaker(Protocol):
    def add(self, tally: Tally, numbers: range, least_lifespan: int, cancelled: NDArray[np.uint8]) -> None: ...


class _ThreadCensus(threading.local):
    """Each thread keeps what it has learnt for as long as the spec stays the same."""

    spec: SoupSpec | None = None
    census: CensusTaker


_own = _ThreadCensus()


def play(batch: Batch, cancelled: NDArray[np.uint8] | None = None) -> Played:
    """Setting `cancelled[0]` ends it soon, with a result that must not be used."""
    if batch.version != VERSION:
        raise LifeError(f"a worker has lifeplus {VERSION}, and the search needs {batch.version}")
    cancelled = np.zeros(1, np.uint8) if cancelled is None else cancelled
    spec, first = parse_soup_id(batch.first, RuleSources([batch.definition]))
    if _own.spec != spec:
        _own.census, _own.spec = _census_for(spec), spec
    numbers, at_once = range(first, first + batch.soups), 1 + _CELLS_AT_ONCE // spec.volume
    tally, started = Tally(batch.soups), perf_counter()
    for start in range(0, max(batch.soups, 1), at_once):  # an empty batch serves to compile
        _own.census.add(tally, numbers[start : start + at_once], batch.least_lifespan, cancelled)
    return Played(tally, perf_counter() - started)


def _census_for(spec: SoupSpec) -> CensusTaker:
    """These bring in Numba, which a coordinator of remote workers never needs."""
    from lifeplus.search.ash_census import AshCensus
    from lifeplus.search.ending_census import BoardCensus, UniverseCensus

    rule, space = spec.world.rule, spec.world.space
    if space.edge is None and isinstance(rule.stepping, Conditions):
        return AshCensus(spec)
    return BoardCensus(spec) if space.board and has_circuit(rule) and not space.joined_edges else UniverseCensus(spec)
