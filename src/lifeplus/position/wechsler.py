"""Writing cells in the extended Wechsler format, which is the body of an apgcode. `formats/apgcode.py` describes it."""

import re
from string import ascii_lowercase, digits

import numpy as np
from numpy.typing import NDArray

from lifeplus.storage import States
from lifeplus.world import Rule

SYMBOLS = digits + ascii_lowercase
STRIP = 5


def values_for(states: States, rule: Rule) -> NDArray[np.uint16]:
    """Return the number by which an apgcode spells each state. Only dying states get other numbers."""
    is_dying = (states > 1) & rule.has_dying_states
    return np.where(is_dying, 4 * (rule.states - states.astype(np.int16)) - 2, states).astype(np.uint16)


def wechsler(cells: NDArray[np.uint8]) -> str:
    """Encode an array of 0s and 1s, indexed [y, x] or [z, y, x], without turning it."""
    if cells.ndim == 3:
        return "-".join(wechsler(sheet).rstrip("z") for sheet in cells)  # no strip ends in a gap, so none in `yz`
    strips = np.zeros((-(-len(cells) // STRIP), STRIP, cells.shape[1]), np.uint8)
    strips.reshape(-1, cells.shape[1])[: len(cells)] = cells
    symbols = np.frombuffer(SYMBOLS.encode(), np.uint8)[(1 << np.arange(STRIP)) @ strips]
    return "z".join(re.sub("0{2,39}", _gap, strip.tobytes().decode().rstrip("0")) for strip in symbols)


def _gap(zeros: re.Match[str]) -> str:
    return {2: "w", 3: "x"}.get(len(zeros[0])) or "y" + SYMBOLS[len(zeros[0]) - 4]
