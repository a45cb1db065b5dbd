"""How large a formula may be. Each limit is checked as the work goes on, so that a refusal is quick."""

from lifeplus.base.errors import LifeError, Message

MAX_GATES = 2000
"""The most gates after simplifying. A register counts as one gate."""
MAX_READS = 8000
"""The most inputs of all gates together."""
MAX_PORTS = 500
"""The most inputs, and also the most outputs and registers together."""

MAX_CHARACTERS = 100_000
MAX_TERMS = 50_000
"""The most statements, names and operations after loops are unrolled."""
MAX_NESTING = 50
MAX_DIGITS = 160


def check_size(count: int, most: int, things: Message) -> None:
    if count > most:
        raise LifeError("the formula is too large: the limit is {:,} {}", most, things)
