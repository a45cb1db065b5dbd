"""Stepping a run: layers of rows, end to end in memory, whose outer cells spoil by one each generation.

A layer is a row if cells are flat, and a sheet of 16 rows if they are solid. A shift from layer to layer is only a load
from another address.
"""

from collections import defaultdict

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Node, Op, X, Y, Z, reachable
from lifeplus.compiler.llvm.builder import I64, Builder, filled
from lifeplus.world.rules import Rule

LANES = 16
MOST_ROWS = 896
_PADDING = 64  # rows before a run, which are read and never used
_STRIDE = 1536  # rows; not whole pages, so that one run's loads are not taken to depend on another's stores
# A circuit shifts only states along x, and most along y. So these are quickest, for a rule that cannot tell.
_TURNED_AXES = {2: (Y, X), 3: (Z, X, Y)}

Axes = tuple[int, ...]
"""For each axis of a circuit, the axis of the cells that it stands for."""


def axes_for(rule: Rule) -> Axes:
    """Colours can tell, since a tie between them goes by the parents' places."""
    turned, own = _TURNED_AXES[rule.dimensions], tuple(range(rule.dimensions))
    matrix = [[int(axis == k) for k in own] for axis in turned]
    is_symmetry = any(matrix == [*map(list, symmetry)] for symmetry in rule.symmetries)
    return turned if is_symmetry and rule.colours == 1 else own


def scratch_rows(circuit: Circuit) -> int:
    return 2 * circuit.planes * _STRIDE


class Runs:
    """Two runs in scratch memory, which take turns. The cells start in `first`."""

    def __init__(self, b: Builder, circuit: Circuit, axes: Axes, row: ir.IntType, scratch: ir.Value) -> None:
        self._b, self._circuit, self._axes, self._row = b, circuit, axes, row
        self._layer_rows = 1 if circuit.dimensions == 2 else LANES
        self.first, self._second = (b.element(scratch, _PADDING + k * _STRIDE, row) for k in range(2))

    def planes(self, run: ir.Value, row: ir.Value) -> list[ir.Value]:
        """The address of a row in each."""
        start = self._b.element(run, row, self._row)
        return [self._b.element(start, 2 * plane * _STRIDE, self._row) for plane in range(self._circuit.planes)]

    def stepped(self, rows: ir.Value, generations: ir.Value) -> ir.Value:
        """Returns the run that has the last generation."""
        b = self._b
        with b.loop(I64(0), generations, carried=[self.first, self._second]) as generation:
            now, later = generation.carried
            spoilt = b.mul(b.add(generation.counter, I64(1)), I64(self._layer_rows))
            with b.loop(b.and_(spoilt, I64(-LANES)), b.sub(rows, spoilt), LANES) as row:
                outputs = self._outputs(self.planes(now, row.counter))
                for plane, value in zip(self.planes(later, row.counter), outputs, strict=True):
                    b.write(plane, 0, value, self._row)
            generation.carried.reverse()
        return generation.carried[0]

    def _layers_on(self, node: Node) -> int:
        return node.sign if node.op is Op.SHIFT and self._axes[node.index] == self._circuit.dimensions - 1 else 0

    def _outputs(self, planes: list[ir.Value]) -> list[ir.Value]:
        """A node is worked out once for each layer in which it is wanted: this one, the one before or the one after."""
        b, outputs = self._b, self._circuit.outputs
        nodes, wanted = reachable(outputs), defaultdict(set, {node: {0} for node in outputs})
        for node in reversed(nodes):
            for operand in node.operands:
                wanted[operand] |= {layer + self._layers_on(node) for layer in wanted[node]}
        values: dict[tuple[Node, int], ir.Value] = {}
        for node, layer in [(one, layer) for one in nodes for layer in sorted(wanted[one])]:
            operands = [values[operand, layer + self._layers_on(node)] for operand in node.operands]
            match node.op:
                case Op.FALSE:
                    value = filled(ir.VectorType(self._row, LANES), 0)
                case Op.STATE:
                    value = b.read(planes[node.index], layer * self._layer_rows, self._row, LANES)
                case Op.SHIFT if self._layers_on(node):
                    value = operands[0]
                case Op.SHIFT if self._axes[node.index] == X:
                    value = b.bits_shifted(operands[0], node.sign, 1)
                case Op.SHIFT:
                    value = b.lanes([(row + node.sign) % LANES for row in range(LANES)], operands[0])
                case _:
                    value = b.gate(node.op, operands)
            values[node, layer] = value
        return [values[node, 0] for node in outputs]
