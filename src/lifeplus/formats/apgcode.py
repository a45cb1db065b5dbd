"""apgcodes, such as `xq4_153`: a prefix that says what an object does, and its cells in the extended Wechsler format.

A volume's code is our own: the same prefix with a `3` before it, and its sheets joined by `-`. Dying
states are the bit planes of the state, least first, joined by `_`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase, digits

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import memory
from lifeplus.base.errors import FormatError, quoted
from lifeplus.pattern import Pattern

_SYMBOLS = digits + ascii_lowercase
STRIP = 5
_LONGEST = 1 << 20
_BYTES_PER_SYMBOL = 1200  # five cells, as tuples
_CODE = re.compile(
    r"\s*(?:(3?)x([spq])(\d{1,9})_([-_0-9a-z]*)|(yl|ov_|zz_|PATHOLOGICAL|methuselah|messless|megasized)\w*)\s*"
)
_BLANKS = re.compile(r"y(.?)|w|x")


def recognises(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def is_ship(code: str) -> bool:
    return code.startswith(("xq", "3xq", "ov_q"))


def read(text: str) -> Pattern:
    if not (code := _CODE.fullmatch(text)):
        raise FormatError(f"{quoted(text)} is not an apgcode")
    if len(text) > _LONGEST:
        raise FormatError("the apgcode is over the limit of 1 MB")
    memory.require(_BYTES_PER_SYMBOL * len(text), "reading the apgcode")
    solid, kind, number, body, cellless = code.groups()
    if cellless:
        raise FormatError(f"the apgcode {quoted(text.strip())} names a kind of growth or of soup, and holds no cells")
    if "-" in body and not solid:
        raise FormatError("'-' cannot stand in a flat apgcode")
    cells: Counter[tuple[int, ...]] = Counter()
    for plane, layer in enumerate(body.split("_")):
        cells.update({cell[: 2 + bool(solid)]: 1 << min(plane, 8) for cell in _cells(layer)})
    if kind == "s" and len(cells) != int(number):
        raise FormatError(f"the apgcode is cut off or mistyped: it promises {int(number)} cells and holds {len(cells)}")
    return Pattern.from_cells(cells, list(cells.values())).normalized()


def _cells(layer: str) -> Iterator[tuple[int, int, int]]:
    for z, sheet in enumerate(layer.split("-")):
        for strip, columns in enumerate(_BLANKS.sub(_zeros, sheet).split("z")):
            for column in re.finditer("[^0]", columns):
                value = _SYMBOLS.index(column[0])
                yield from ((column.start(), STRIP * strip + bit, z) for bit in range(STRIP) if value >> bit & 1)


def _zeros(blank: re.Match[str]) -> str:
    if blank[1] == "":
        raise FormatError("the apgcode is cut off: it ends in the middle of a gap")
    return "0" * {"w": 2, "x": 3}.get(blank[0], 4 + _SYMBOLS.index(blank[1] or "0"))


def wechsler(cells: NDArray[np.uint8]) -> str:
    """Of an array of 0s and 1s, indexed [y, x] or [z, y, x], as it stands."""
    if cells.ndim == 3:
        return "-".join(wechsler(sheet).rstrip("z") for sheet in cells)  # no strip ends in a gap, so none in `yz`
    strips = np.zeros((-(-len(cells) // STRIP), STRIP, cells.shape[1]), np.uint8)
    strips.reshape(-1, cells.shape[1])[: len(cells)] = cells
    symbols = np.frombuffer(_SYMBOLS.encode(), np.uint8)[(1 << np.arange(STRIP)) @ strips]
    return "z".join(re.sub("0{2,39}", _gap, strip.tobytes().decode().rstrip("0")) for strip in symbols)


def _gap(zeros: re.Match[str]) -> str:
    return {2: "w", 3: "x"}.get(len(zeros[0])) or "y" + _SYMBOLS[len(zeros[0]) - 4]


def write(pattern: Pattern) -> Iterator[str]:
    yield pattern.apgcode() + "\n"
