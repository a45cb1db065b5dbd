"""Logic from gliders: a compiler from formulas to machines, and some machines by name."""

from collections.abc import Callable

from lifeplus.base.errors import LifeError, quoted
from lifeplus.logic.compiling import compile_formula
from lifeplus.logic.counter import binary_counter
from lifeplus.logic.examples import adder, computer
from lifeplus.logic.gates import and_gate, not_gate, or_gate
from lifeplus.logic.machinery import Machine

__all__ = ["MACHINES", "Machine", "build", "machine"]

MACHINES: dict[str, Callable[[], Machine]] = {
    "not-gate": not_gate,
    "and-gate": and_gate,
    "or-gate": or_gate,
    "binary-counter": binary_counter,
    "4-bit-adder": adder,
    "computer": computer,
}


def machine(name: str) -> Machine:
    if not isinstance(name, str) or name not in MACHINES:
        raise LifeError("the machine must be one of {}, not {}", ", ".join(MACHINES), quoted(name))
    return MACHINES[name]()


def build(formula: str) -> Machine:
    """Compile a formula such as `sum = a xor b; carry = a and b` to a machine. Its inputs are off by default."""
    return compile_formula(formula, "formula")
