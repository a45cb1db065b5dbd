"""A circuit as a WebAssembly module, for the player. It imports `player.memory`, and exports

    step(west)

which computes one column of a window. A *column* is 32 cells wide. It has a 32-bit word for each row, with cell x in
bit x, and y runs fastest. It has a margin of one row on either side, and in 3D a margin of one sheet too. The columns
of a plane follow one another. `west` is the byte address, in the first plane, of the column before the one to compute.

A vector holds four rows. The operand of a shift along y or z is stored by an earlier pass over the column, so the shift
is only a load from another address. The results in the margin mean nothing.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lifeplus.compiler.circuit import Circuit, Node, Op, X, Y, reachable

_I32, _V128 = b"\x7f", b"\x7b"
_LOOP, _BR_IF, _END = b"\x03\x40", b"\x0d", b"\x0b"
_GET, _SET, _TEE, _CONST = b"\x20", b"\x21", b"\x22", b"\x41"
_ADD, _LESS = b"\x6a", b"\x49"
_LOAD, _STORE, _ZEROS = b"\xfd\x00", b"\xfd\x0b", b"\xfd\x0c" + bytes(16)
_SHIFT_LEFT, _SHIFT_RIGHT = b"\xfd\xab\x01", b"\xfd\xad\x01"
_GATES = {Op.NOT: b"\xfd\x4d", Op.AND: b"\xfd\x4e", Op.OR: b"\xfd\x50", Op.XOR: b"\xfd\x51"}
_WEST, _ROW, _SOURCE, _FIRST_VECTOR = range(4)  # the locals
_LANES = 4


class WindowLayout(NamedTuple):
    """The distances, in 32-bit words, between the window's sheets, columns and planes."""

    sheet: int
    column: int
    plane: int


class WasmKernel(NamedTuple):
    """A compiled module, and the addresses of the memory that it uses. Addresses are counted in 32-bit words."""

    module: bytes
    results: int
    """The address of the columns that `step` writes, one for each plane."""
    walls: int
    """The address of the wall masks that `step` reads: a column for the low and then the high wall of each axis."""
    free: int
    """The first unused address. The window may lie anywhere from here on, and needs a spare column after it."""


@lru_cache(maxsize=64)
def kernel_for(circuit: Circuit, layout: WindowLayout) -> WasmKernel:
    """Assign each node to a pass and each stored node to an address, and join the passes into one function."""
    passes: dict[Node, int] = {}  # the first pass in which each node can be computed
    for node in reachable(circuit.outputs):
        passes[node] = max(map(passes.__getitem__, node.operands), default=0) + _is_stored_shift(node)
    last = max(passes.values())
    results = layout.column
    walls = results + circuit.planes * layout.column
    first_stored = walls + 2 * circuit.dimensions * layout.column
    operands = dict.fromkeys(node.operands[0] for node in passes if _is_stored_shift(node))
    stored = {node: first_stored + k * layout.column for k, node in enumerate(operands)}
    code, most_vectors = b"", 0
    for number in range(last + 1):
        stores = [(node, address) for node, address in stored.items() if passes[node] == number]
        if number == last:
            stores += [(node, results + k * layout.column) for k, node in enumerate(circuit.outputs)]
        one = _Pass(layout, walls, {node: address for node, address in stored.items() if passes[node] < number})
        code += one.loop(stores)
        most_vectors = max(most_vectors, len(one.locals))
    function = _vector([_unsigned(2) + _I32, _unsigned(most_vectors) + _V128]) + code + _END
    return WasmKernel(_module(function), results, walls, first_stored + len(stored) * layout.column)


class _Pass:
    """One loop down the column. `stored` has the address of each node that an earlier pass has stored."""

    def __init__(self, layout: WindowLayout, walls: int, stored: dict[Node, int]) -> None:
        self.layout, self.walls, self.stored = layout, walls, stored
        self.locals: dict[tuple[Node, int], int] = {}

    def loop(self, stores: Iterable[tuple[Node, int]]) -> bytes:
        """Return the loop that stores each of these nodes at its address."""
        start = _constant(0) + _SET + _unsigned(_ROW) + _LOOP
        source = _get(_ROW) + _get(_WEST) + _ADD + _SET + _unsigned(_SOURCE)
        body = b"".join(_get(_ROW) + self._pushed(node, 0) + _access(_STORE, address) for node, address in stores)
        next_row = _get(_ROW) + _constant(4 * _LANES) + _ADD + _TEE + _unsigned(_ROW)
        repeat = _constant(4 * self.layout.column) + _LESS + _BR_IF + _unsigned(0) + _END
        return start + source + body + next_row + repeat

    def _pushed(self, node: Node, eastwards: int) -> bytes:
        """Return code that pushes the node's value in the column `eastwards` columns away."""
        if (node, eastwards) in self.locals:
            return _get(self.locals[node, eastwards])
        code = self._computed(node, eastwards)
        return code + _TEE + _unsigned(self.locals.setdefault((node, eastwards), _FIRST_VECTOR + len(self.locals)))

    def _computed(self, node: Node, eastwards: int) -> bytes:
        layout = self.layout
        match node.op:
            case Op.FALSE:
                return _ZEROS
            case Op.STATE:
                return _get(_SOURCE) + _access(_LOAD, node.index * layout.plane + (1 + eastwards) * layout.column)
            case Op.WALL:
                return _load(self.walls + (2 * node.index + (node.sign > 0)) * layout.column)
            case _ if node in self.stored and not eastwards:
                return _load(self.stored[node])
            case Op.SHIFT if node.index != X:
                return _load(self.stored[node.operands[0]] + node.sign * (1 if node.index == Y else layout.sheet))
            case Op.SHIFT:
                towards, back = (_SHIFT_RIGHT, _SHIFT_LEFT) if node.sign > 0 else (_SHIFT_LEFT, _SHIFT_RIGHT)
                own = self._pushed(node.operands[0], 0) + _constant(1) + towards
                return own + self._pushed(node.operands[0], node.sign) + _constant(31) + back + _GATES[Op.OR]
        return b"".join(self._pushed(operand, eastwards) for operand in node.operands) + _GATES[node.op]


def _load(address: int) -> bytes:
    return _get(_ROW) + _access(_LOAD, address)


def _is_stored_shift(node: Node) -> bool:
    return node.op is Op.SHIFT and node.index != X


def _module(function: bytes) -> bytes:
    sections = {
        1: b"\x60" + _vector([_I32]) + _vector([]),  # the function's type
        2: _sized(b"player") + _sized(b"memory") + b"\x02\x00\x00",  # a memory of any size
        3: _unsigned(0),  # the function has that type
        7: _sized(b"step") + b"\x00\x00",  # the function is exported
        10: _sized(function),
    }
    return b"\0asm\1\0\0\0" + b"".join(bytes([kind]) + _sized(_vector([item])) for kind, item in sections.items())


def _unsigned(number: int) -> bytes:
    """Encode a number as unsigned LEB128."""
    return bytes([number]) if number < 128 else bytes([128 | number & 127]) + _unsigned(number >> 7)


def _constant(number: int) -> bytes:
    """Emit `i32.const` for a number that is not negative.

    The encoding is signed LEB128, so a last byte whose sign bit is set must be followed by a zero.
    """
    *rest, last = _unsigned(number)
    return _CONST + bytes([*rest, last] if last < 64 else [*rest, 128 | last, 0])


def _get(local: int) -> bytes:
    return _GET + _unsigned(local)


def _access(instruction: bytes, words: int) -> bytes:
    return instruction + _unsigned(2) + _unsigned(4 * words)  # aligned to 2^2 bytes


def _vector(items: list[bytes]) -> bytes:
    return _unsigned(len(items)) + b"".join(items)


def _sized(data: bytes) -> bytes:
    return _unsigned(len(data)) + data
