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
    printer = _WasmPrinter(circuit, layout)
    return WasmKernel(_module(printer.function()), printer.results, printer.walls, printer.free)


def _is_stored_shift(node: Node) -> bool:
    return node.op is Op.SHIFT and node.index != X


class _WasmPrinter:
    """Assigns each node to a pass and each stored node to an address, and then joins the passes into one function."""

    def __init__(self, circuit: Circuit, layout: WindowLayout) -> None:
        self.circuit, self.layout = circuit, layout
        self.passes: dict[Node, int] = {}
        """The first pass in which each node can be worked out."""
        for node in reachable(circuit.outputs):
            self.passes[node] = max(map(self.passes.__getitem__, node.operands), default=0) + _is_stored_shift(node)
        stored = dict.fromkeys(node.operands[0] for node in self.passes if _is_stored_shift(node))
        self.results = layout.column
        self.walls = self.results + circuit.planes * layout.column
        first = self.walls + 2 * circuit.dimensions * layout.column
        self.stored = {node: first + k * layout.column for k, node in enumerate(stored)}
        self.free = first + len(stored) * layout.column

    def function(self) -> bytes:
        stores = [(self.passes[node], node, address) for node, address in self.stored.items()]
        last = max(self.passes.values())
        stores += [(last, node, self.results + k * self.layout.column) for k, node in enumerate(self.circuit.outputs)]
        passes = [_Pass(self, number) for number in range(last + 1)]
        code = b"".join(
            one.loop((node, address) for number, node, address in stores if number == one.number) for one in passes
        )
        vectors = max(len(one.locals) for one in passes)
        return _vector([_unsigned(2) + _I32, _unsigned(vectors) + _V128]) + code + _END


class _Pass:
    """One loop down the column."""

    def __init__(self, printer: _WasmPrinter, number: int) -> None:
        self.printer, self.layout, self.number = printer, printer.layout, number
        self.code = bytearray()
        self.locals: dict[tuple[Node, int], int] = {}

    def loop(self, stores: Iterable[tuple[Node, int]]) -> bytes:
        self.code += _constant(0) + _SET + _unsigned(_ROW) + _LOOP
        self.code += _get(_ROW) + _get(_WEST) + _ADD + _SET + _unsigned(_SOURCE)
        for node, address in stores:
            self.code += _get(_ROW)
            self._push(node, 0)
            self.code += _access(_STORE, address)
        self.code += _get(_ROW) + _constant(4 * _LANES) + _ADD + _TEE + _unsigned(_ROW)
        return bytes(self.code + _constant(4 * self.layout.column) + _LESS + _BR_IF + _unsigned(0) + _END)

    def _push(self, node: Node, eastwards: int) -> None:
        """Emit code that pushes the node's value in the column `eastwards` columns away."""
        if (node, eastwards) in self.locals:
            self.code += _get(self.locals[node, eastwards])
            return
        self._compute(node, eastwards)
        self.code += _TEE + _unsigned(self.locals.setdefault((node, eastwards), _FIRST_VECTOR + len(self.locals)))

    def _compute(self, node: Node, eastwards: int) -> None:
        printer, layout = self.printer, self.layout
        if node.op is Op.FALSE:
            self.code += _ZEROS
        elif node.op is Op.STATE:
            self.code += _get(_SOURCE) + _access(_LOAD, node.index * layout.plane + (1 + eastwards) * layout.column)
        elif node.op is Op.WALL:
            self._load(printer.walls + (2 * node.index + (node.sign > 0)) * layout.column)
        elif node in printer.stored and printer.passes[node] < self.number and not eastwards:
            self._load(printer.stored[node])
        elif _is_stored_shift(node):
            self._load(printer.stored[node.operands[0]] + node.sign * (1 if node.index == Y else layout.sheet))
        elif node.op is Op.SHIFT:
            own, carried = (_SHIFT_RIGHT, _SHIFT_LEFT) if node.sign > 0 else (_SHIFT_LEFT, _SHIFT_RIGHT)
            self._push(node.operands[0], 0)
            self.code += _constant(1) + own
            self._push(node.operands[0], node.sign)
            self.code += _constant(31) + carried + _GATES[Op.OR]
        else:
            for operand in node.operands:
                self._push(operand, eastwards)
            self.code += _GATES[node.op]

    def _load(self, address: int) -> None:
        self.code += _get(_ROW) + _access(_LOAD, address)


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
