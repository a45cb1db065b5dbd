"""Logic from gliders: gates and a counter, assembled from guns, eaters and reflectors."""

from collections.abc import Callable

from lifeplus.base.errors import LifeError, quoted
from lifeplus.logic.counter import binary_counter
from lifeplus.logic.gates import and_gate, not_gate, or_gate
from lifeplus.logic.machinery import Machine

__all__ = ["MACHINES", "Machine", "machine"]

MACHINES: dict[str, Callable[[], Machine]] = {
    "not-gate": not_gate,
    "and-gate": and_gate,
    "or-gate": or_gate,
    "binary-counter": binary_counter,
}


def machine(name: str) -> Machine:
    if not isinstance(name, str) or name not in MACHINES:
        raise LifeError(f"the machine must be one of {', '.join(MACHINES)}, not {quoted(name)}")
    return MACHINES[name]()
