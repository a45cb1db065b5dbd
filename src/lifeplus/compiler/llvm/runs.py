"""Stepping a run, which is a sequence of layers that lie end to end in memory.

A layer is one row in 2D, and a sheet of 16 rows in 3D. A shift from one layer to the next is therefore only a load from
another address. Nothing is known of the cells outside the run, so each generation leaves one more cell invalid on every
side.
"""

from llvmlite import ir

from lifeplus.compiler.circuit import Circuit, Node, X, Y, Z
from lifeplus.compiler.llvm.builder import I64, Builder
from lifeplus.world import Rule

LANES = 16
MOST_ROWS = 896
_PADDING = 64  # rows before a run, which are loaded but whose values are never used
# The rows from one run to the next. With a whole number of pages, one run's loads would wait for the other's stores.
_STRIDE = 1536
# A circuit's shifts along x apply only to states, and most of its other shifts are along y. These orders of the axes
# are therefore the fastest. They suit any rule that does not change when its axes are exchanged in that way.
_TURNED_AXES = {2: (Y, X), 3: (Z, X, Y)}

Axes = tuple[int, ...]
"""For each axis of a circuit, the axis of the cells that it stands for."""


def axes_for(rule: Rule) -> Axes:
    """Return the fastest order of axes that leaves the rule unchanged.

    A rule with colours keeps its own order, because a tie between colours is decided by the parents' positions.
    """
    turned, own = _TURNED_AXES[rule.dimensions], tuple(range(rule.dimensions))
    matrix = [[int(axis == k) for k in own] for axis in turned]
    is_symmetry = any(matrix == [*map(list, symmetry)] for symmetry in rule.symmetries)
    return turned if is_symmetry and rule.colours == 1 else own


def scratch_rows(circuit: Circuit) -> int:
    return 2 * circuit.planes * _STRIDE


class RunBuffers:
    """Two runs in scratch memory, which alternate as source and target. The cells start in `first`."""

    def __init__(self, b: Builder, circuit: Circuit, axes: Axes, row: ir.IntType, scratch: ir.Value) -> None:
        self._b, self._circuit, self._axes, self._row = b, circuit, axes, row
        self._layer_rows = 1 if circuit.dimensions == 2 else LANES
        self.first, self._second = (b.element(scratch, _PADDING + k * _STRIDE, row) for k in range(2))

    def planes(self, run: ir.Value, row: ir.Value) -> list[ir.Value]:
        """Return the address of one row of a run in each plane."""
        start = self._b.element(run, row, self._row)
        return [self._b.element(start, 2 * plane * _STRIDE, self._row) for plane in range(self._circuit.planes)]

    def stepped(self, rows: ir.Value, generations: ir.Value) -> ir.Value:
        """Emit the loop over generations, and return the address of the run that holds the last one."""
        b = self._b
        with b.loop(I64(0), generations, carried=[self.first, self._second]) as generation:
            now, later = generation.carried
            invalid = b.mul(b.add(generation.counter, I64(1)), I64(self._layer_rows))
            with b.loop(b.and_(invalid, I64(-LANES)), b.sub(rows, invalid), LANES) as row:
                outputs = self._outputs(self.planes(now, row.counter))
                for plane, value in zip(self.planes(later, row.counter), outputs, strict=True):
                    b.write(plane, 0, value, self._row)
            generation.carried.reverse()
        return generation.carried[0]

    def _outputs(self, planes: list[ir.Value]) -> list[ir.Value]:
        """Emit the circuit for the LANES rows that start at an address in each plane."""
        return self._b.outputs(
            self._circuit,
            ir.VectorType(self._row, LANES),
            lambda plane, layer: self._b.read(planes[plane], layer * self._layer_rows, self._row, LANES),
            self._shifted_within_layer,
            layer_axis=self._axes.index(self._circuit.dimensions - 1),
        )

    def _shifted_within_layer(self, rows: ir.Value, shift: Node) -> ir.Value:
        if self._axes[shift.index] == X:
            return self._b.bits_shifted(rows, shift.sign, 1)
        return self._b.lanes([(row + shift.sign) % LANES for row in range(LANES)], rows)
