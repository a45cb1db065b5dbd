"""How large a formula may be. Each limit is checked as the work goes on, so that a refusal is quick."""

from lifeplus.base.errors import LifeError

MAX_GATES = 2000
"""After simplifying. A register counts as one."""
MAX_READS = 8000
"""The inputs of all gates together."""
MAX_PORTS = 500
"""Inputs; and outputs with registers."""

MAX_CHARACTERS = 100_000
MAX_TERMS = 50_000
"""Statements, names and operations, once loops are written out."""
MAX_NESTING = 50
MAX_DIGITS = 160


def check_size(count: int, most: int, things: str) -> None:
    if count > most:
        raise LifeError(f"the formula is too large: the limit is {most:,} {things}")
