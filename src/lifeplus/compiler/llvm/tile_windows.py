"""Gathering a tile's window and storing it again, for the tile kernel.

A tile is a stack of layers along its last axis. A layer is a row in 2D, and a sheet of rows in 3D. The tile's window is
the tile with a margin on every side. For each tile, `neighbours` lists the 3x3 or 3x3x3 block of tiles around it,
itself included, in reading order. Three tiles of that block that differ only along the last axis are called a column.

Bit k of a tile's word in `changes` is set if layer k of its window has changed. A report is two words: an index into
`neighbours`, and the bits to set in that neighbour's word of `changes`.

The kernel loads rows from beyond the ends of tiles and then ignores them, so a buffer has a spare tile at each end.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from llvmlite import ir

from lifeplus.compiler.llvm.builder import I32, I64, Builder, filled
from lifeplus.storage.tile_set import SHAPES, WIDTH

_WHOLE_ROW = (1 << WIDTH) - 1
_LANES = 16
Addresses = Sequence[ir.Value]


class Span(NamedTuple):
    """The layers of a tile that are to be stepped."""

    first: ir.Value
    stop: ir.Value


class TileWindow(ABC):
    """The geometry of a tile's window, and the code that copies a window into a run and back."""

    margin: int
    """The width of the margin in cells, which is also the number of generations in a visit."""
    layer_rows: int
    """The number of rows in one layer of the window."""

    def __init__(self, dimensions: int) -> None:
        self.shape = SHAPES[dimensions]
        self.layers = self.shape[-1]
        self.tile_rows = self.layers * (self.shape[1] if dimensions == 3 else 1)
        self.rows = (self.layers + 2 * self.margin) * self.layer_rows
        edge = (1 << self.margin) - 1
        self.row_parts = edge, _WHOLE_ROW, edge << WIDTH - self.margin
        """Masks of the bits of a row that lie in the western neighbour's window, its own, and the eastern one's."""

    def span(self, b: Builder, changes: ir.Value) -> Span:
        """Return the layers of a tile that its changes can reach within one visit.

        The span starts at layer 0 or at least a whole margin in, so that the margin before it lies within one tile.
        """
        first = b.sub(b.cttz(changes, ir.IntType(1)(1)), I64(2 * self.margin))
        stop = b.sub(I64(64), b.ctlz(changes, ir.IntType(1)(1)))
        is_near_start = b.icmp_signed("<", first, I64(self.margin))
        return Span(b.select(is_near_start, I64(0), first), b.least(stop, I64(self.layers)))

    def rows_for(self, b: Builder, span: Span) -> ir.Value:
        return b.mul(b.add(b.sub(span.stop, span.first), I64(2 * self.margin)), I64(self.layer_rows))

    def shifts(self) -> list[tuple[int, int]]:
        """Return a mask and a shift for each tile of a column, which convert the middle tile's changed layers.

        The mask selects the layers that lie in that tile's window. The left shift numbers them as layers of that
        window.
        """
        edge, whole = (1 << self.margin) - 1, (1 << self.layers) - 1
        return [
            (edge, self.layers + self.margin),
            (whole, self.margin),
            (whole - (whole >> self.margin), self.margin - self.layers),
        ]

    def side_by_side(self, b: Builder, west: ir.Value, centre: ir.Value, east: ir.Value) -> ir.Value:
        sides = b.or_(b.bits_shifted(west, 1, WIDTH - self.margin), b.bits_shifted(east, -1, WIDTH + self.margin))
        return b.or_(sides, b.bits_shifted(centre, -1, self.margin))

    @abstractmethod
    def gather(self, b: Builder, block: Addresses, span: Span, run: ir.Value) -> None:
        """Copy one plane of the span and its margins into `run`. Rows after them in the run may be overwritten."""

    @abstractmethod
    def store(self, b: Builder, span: Span, runs: Addresses, sources: Addresses, targets: Addresses) -> list[ir.Value]:
        """Write the stepped span to `targets`, and return for each column the changed layers that its windows cover.

        `runs`, `sources` and `targets` each hold one address for each plane.
        """


class _Window2D(TileWindow):
    """A 2D window. Whatever the span, it handles three vectors of rows, which is quicker than branching."""

    margin, layer_rows = 4, 1

    def gather(self, b: Builder, block: Addresses, span: Span, run: ir.Value) -> None:
        def rows(tiles: Addresses, first: ir.Value | int, count: int) -> ir.Value:
            return self.side_by_side(b, *(b.read(tile, first, I32, count) for tile in tiles))

        top = b.sub(span.first, I64(self.margin))
        for aligned in range(0, self.layers, _LANES):
            row = b.greatest(I64(aligned), top)  # rows above the top would overwrite the previous window
            b.write(run, b.sub(row, top), rows(block[3:6], row, _LANES), I32)
        # Unless the span starts at row 0, the northern margin is not needed and is written beyond the window.
        north_at = b.select(b.icmp_signed("==", span.first, I64(0)), I64(0), I64(self.rows))
        b.write(run, north_at, rows(block[:3], self.layers - self.margin, self.margin), I32)
        b.write(run, b.sub(I64(self.layers), top), rows(block[6:], 0, self.margin), I32)

    def store(self, b: Builder, span: Span, runs: Addresses, sources: Addresses, targets: Addresses) -> list[ir.Value]:
        kind, report = ir.VectorType(I32, _LANES), [I64(0)] * 3
        in_span = b.sub(b.shl(I64(1), span.stop), b.shl(I64(1), span.first))  # a bit for each row
        runs = [b.element(run, b.sub(I64(self.margin), span.first), I32) for run in runs]
        for row in range(0, self.layers, _LANES):
            flags = b.trunc(b.lshr(in_span, I64(row)), ir.IntType(_LANES))
            is_stepped = b.bitcast(flags, ir.VectorType(ir.IntType(1), _LANES))
            stepped, changes = b.select(is_stepped, filled(kind, _WHOLE_ROW), filled(kind, 0)), []
            for run, source, target in zip(runs, sources, targets, strict=True):
                old, new = (b.read(rows, row, I32, _LANES) for rows in (source, run))
                changes.append(b.and_(b.xor(old, b.bits_shifted(new, 1, self.margin)), stepped))
                b.write(target, row, b.xor(old, changes[-1]), I32)
            change = reduce(b.or_, changes)
            for column, part in enumerate(self.row_parts):
                seen = change if part == _WHOLE_ROW else b.and_(change, filled(kind, part))
                report[column] = b.or_(report[column], b.shl(b.lanes_set(seen), I64(row)))
        return report


class _Window3D(TileWindow):
    """A 3D window. Its reports are coarse: a column whose windows cover any change is told of all changed layers."""

    margin, layer_rows = 2, 16

    def gather(self, b: Builder, block: Addresses, span: Span, run: ir.Value) -> None:
        height, rows = self.shape[1], self.layer_rows
        first, stop = b.sub(span.first, I64(self.margin)), b.add(span.stop, I64(self.margin))

        def sheet(north: ir.Value, middle: ir.Value, south: ir.Value, at: ir.Value) -> ir.Value:
            own, above, below = (
                b.read(b.element(tile, at, I32), start - self.margin, I32, rows)
                for tile, start in ((middle, 0), (north, height), (south, -height))
            )
            own = b.lanes([row + rows * (row < self.margin) for row in range(rows)], own, above)
            return b.lanes([row + rows * (row >= rows - self.margin) for row in range(rows)], own, below)

        for band in range(3):
            start, tiles = (band - 1) * self.layers, block[9 * band : 9 * band + 9]
            low, high = b.greatest(first, I64(start)), b.least(stop, I64(start + self.layers))
            with b.if_then(b.icmp_signed("<", low, high)), b.loop(low, high) as layer:
                at = b.mul(b.sub(layer.counter, I64(start)), I64(height))
                whole = self.side_by_side(b, *(sheet(tiles[x], tiles[x + 3], tiles[x + 6], at) for x in range(3)))
                b.write(run, b.mul(b.sub(layer.counter, first), I64(rows)), whole, I32)

    def store(self, b: Builder, span: Span, runs: Addresses, sources: Addresses, targets: Addresses) -> list[ir.Value]:
        height = self.shape[1]
        kind = ir.VectorType(I32, height)
        with b.loop(*span, carried=[filled(kind, 0), I64(0)]) as layer:
            at, changes = b.mul(layer.counter, I64(height)), []
            in_run = b.mul(b.add(b.sub(layer.counter, span.first), I64(self.margin)), I64(self.layer_rows))
            for run, source, target in zip(runs, sources, targets, strict=True):
                rows = b.read(b.element(run, in_run, I32), self.margin, I32, height)
                new = b.and_(b.bits_shifted(rows, 1, self.margin), filled(kind, _WHOLE_ROW))
                changes.append(b.xor(new, b.read(source, at, I32, height)))
                b.write(target, at, new, I32)
            change, (union, layers) = reduce(b.or_, changes), layer.carried
            quarter = reduce(b.or_, (b.lanes(range(row, row + 4), change) for row in range(0, height, 4)))
            has_changed = b.zext(b.icmp_unsigned("!=", b.bitcast(quarter, ir.IntType(128)), ir.IntType(128)(0)), I64)
            layer.carried[:] = b.or_(union, change), b.or_(layers, b.shl(has_changed, layer.counter))
        union, layers = layer.carried
        edge = (1 << self.margin) - 1
        across = [b.lanes_set(b.and_(union, filled(kind, part))) for part in self.row_parts]
        seen = [b.and_(rows, I64(part)) for part in (edge, -1, edge << height - self.margin) for rows in across]
        return [b.select(b.icmp_unsigned("!=", rows, I64(0)), layers, I64(0)) for rows in seen]


WINDOWS: dict[int, TileWindow] = {2: _Window2D(2), 3: _Window3D(3)}
