"""The task of a worker: to play some numbered soups, and count what they come to."""

import threading
from collections.abc import Callable

from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.compiler.step import has_circuit
from lifeplus.jobs.workers import CancelFlag
from lifeplus.search.tally import Tally
from lifeplus.world.rules.stepping import Conditions

_CELLS_AT_ONCE = 1 << 22

_AddSoups = Callable[[Tally, range, int, CancelFlag], None]
_thread = threading.local()
"""Each thread keeps its compiled kernels and its known objects for as long as its spec stays the same."""


def play_soups(spec: SoupSpec, least_lifespan: int, numbers: range, cancelled: CancelFlag) -> Tally:
    """Return the tally of those soups. Lifespans below `least_lifespan` need not be measured."""
    if getattr(_thread, "spec", None) != spec:
        _thread.add_soups, _thread.spec = _fastest_method(spec), spec
    tally, at_once = Tally(len(numbers)), 1 + _CELLS_AT_ONCE // spec.volume
    for start in range(0, max(len(numbers), 1), at_once):  # With no soups, one round still compiles the kernels.
        _thread.add_soups(tally, numbers[start : start + at_once], least_lifespan, cancelled)
    return tally


def _fastest_method(spec: SoupSpec) -> _AddSoups:
    from lifeplus.search import ash_census, ending_census  # These import Numba, which only a worker needs.

    rule, space = spec.world.rule, spec.world.space
    if space.edge is None and isinstance(rule.stepping, Conditions):
        return ash_census.AshCensus(spec).add
    if space.board and has_circuit(rule) and not space.joined_edges:
        return ending_census.BoardCensus(spec).add
    return ending_census.SimulationCensus(spec).add
