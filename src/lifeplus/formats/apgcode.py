"""apgcodes, such as `xq4_153`: a prefix that says what an object does, and its cells in the extended Wechsler format.

The code of a 3D object is our own: the same prefix with a `3` before it, and its sheets joined by `-`.

With dying states a code has several layers, joined by `_`, which are the binary digits of a value for each cell, least
first. As on Catagolue, a live cell's value is 1, and of n states a dying state s has 4(n - s) - 2. Under other
rules of many states, the value is the state itself.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from lifeplus.base import memory
from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.formats import old_apgcodes
from lifeplus.formats.reading import Reading
from lifeplus.position import Arrangement, live_cells
from lifeplus.position.wechsler import STRIP, SYMBOLS, values_for
from lifeplus.world.rules.rule import MAX_STATES, Rule

_LONGEST = 1 << 20
_BYTES_PER_SYMBOL = 1200  # five cells, as tuples
CODE = re.compile(
    r"\b(?:(3?)x([spq])(\d{1,9})_([-_0-9a-z]*)|(?:yl\d+_|ov_[spq]\d|zz_|(?:methuselah|messless|megasized)_\d)\w*|PATHOLOGICAL)"
    r"(?:/([-\w]+))?"  # the rule, in a Catagolue address
)
_ADDRESS = re.compile(rf"(?:(?:https?://)?[\w.]*catagolue[\w.]*/object/)?{CODE.pattern}/?(?:[?#]\S*)?")


def is_code(text: str) -> bool:
    """Whether the text is just an apgcode, perhaps with its rule or within its Catagolue address."""
    return bool(_ADDRESS.fullmatch(text))


def is_ship(code: str) -> bool:
    return code.startswith(("xq", "3xq", "ov_q"))


def period_of(code: str) -> int:
    prefix = code.partition("_")[0].removeprefix("3")
    return 1 if prefix[1] == "s" else int(prefix[2:])


def read(text: str, reading: Reading) -> Arrangement:
    code, _, rule = text.strip().partition("/")
    if rule:
        reading.state_rule(rule)
    values = values_of(code)
    if (distinct := set(values.values())) <= {1}:
        return Arrangement.from_cells(values).normalized()
    # Only the rule can tell which states the values stand for. Until it is known, each has a state to itself.
    held = {value: value if max(distinct) < MAX_STATES else (value + 6) // 4 for value in distinct}
    pattern = Arrangement.from_cells(values, [held[value] for value in values.values()]).normalized()
    return replace(pattern, states_under=partial(_states_under, code, held))


def values_of(text: str) -> dict[tuple[int, ...], int]:
    """The value of each cell of a code."""
    if not (code := CODE.fullmatch(text)):
        raise FormatError("{} is not an apgcode", quoted(text))
    if len(text) > _LONGEST:
        raise FormatError("the apgcode is over the limit of 1 MB")
    memory.require(_BYTES_PER_SYMBOL * len(text), Message("reading the apgcode"))
    is_3d, kind, number, body, _ = code.groups()
    if not kind:
        raise FormatError("the apgcode {} names a kind of growth or of soup, and holds no cells", quoted(text))
    if "-" in body and not is_3d:
        raise FormatError("'-' cannot stand in the apgcode of a 2D object")
    cells: Counter[tuple[int, ...]] = Counter()
    for plane, layer in enumerate(body.split("_")):
        cells.update({cell[: 2 + bool(is_3d)]: 1 << min(plane, 10) for cell in _cells(layer)})
    if kind == "s" and len(cells) != int(number):
        raise FormatError(
            "the apgcode is cut off or mistyped: it promises {} cells and holds {}", int(number), len(cells)
        )
    if max(cells.values(), default=0) >= 4 * (MAX_STATES - 2):
        raise FormatError("a state is over the limit of 255")
    return cells


def _states_under(code: str, held: Mapping[int, int], rule: Rule) -> dict[int, int]:
    """Return the true state for each stand-in state that `read` gave the pattern."""
    if rule.states == 2:
        return {}
    every = np.arange(1, rule.states, dtype=np.uint8)
    usual = dict(zip(values_for(every, rule).tolist(), every.tolist(), strict=True))
    states = old_apgcodes.states_if_old(values_of(code), period_of(code), is_ship(code), usual, rule) or usual
    if not held.keys() <= states.keys():
        raise FormatError("the apgcode {} has dying states that the rule {} lacks", quoted(code), rule)
    return {state: states[value] for value, state in held.items()}


def _cells(layer: str) -> Iterator[tuple[int, int, int]]:
    for z, sheet in enumerate(layer.split("-")):
        for strip, columns in enumerate(re.sub(r"y(.?)|w|x", _zeros, sheet).split("z")):
            for column in re.finditer("[^0]", columns):
                value = SYMBOLS.index(column[0])
                yield from ((column.start(), STRIP * strip + bit, z) for bit in range(STRIP) if value >> bit & 1)


def _zeros(blank: re.Match[str]) -> str:
    if blank[1] == "":
        raise FormatError("the apgcode is cut off: it ends in the middle of a gap")
    return "0" * {"w": 2, "x": 3}.get(blank[0], 4 + SYMBOLS.index(blank[1] or "0"))


def write(pattern: Arrangement) -> Iterator[str]:
    from lifeplus.simulation.apgcodes import apgcode_of

    code = apgcode_of(pattern)
    if values_of(code).keys() != set(map(tuple, live_cells(pattern).normalized().cells().tolist())):
        note("An apgcode holds its object in one standard phase and orientation, which are not this pattern's.")
    yield code + "\n"
