"""Placing and routing: a column for each gate, and a row for each wire from where it starts until its last read.

Any column can read any row and turn into any free one, so nothing is ever searched for or ripped up. A row is used
again once its wire has ended, and the grid is only as tall as the most wires that are live at once.

From the left, the registers come first, with a column each. The gates follow in the netlist's order. Between the gates
are columns of ports, where inputs start shortly before they are needed and where outputs end.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from lifeplus.logic.netlist import Netlist, Nor, Wire
from lifeplus.logic.tiles import COLUMN_PITCH, ROW_PITCH, TRACK_PITCH

_LOOKAHEAD = 8  # the inputs of this many consecutive gates start in one column
_LEVEL = COLUMN_PITCH / ROW_PITCH  # how many rows to climb in each column, to go due east
_UNDER_REGISTERS = 3  # rows left free for the last register's guns


class Place(NamedTuple):
    column: int
    row: int


@dataclass(frozen=True)
class Column:
    gate: Nor
    number: int
    reads: dict[int, Wire]
    """The wire that the gate reads in each row, from the top down."""
    last_reads: frozenset[Wire]
    """The wires that end at this gate."""
    row: int
    """The row in which the gate's own wire runs."""

    @property
    def top(self) -> int:
        """The gun stands above this row."""
        return min(self.reads, default=self.row + 1)

    @property
    def bottom(self) -> int:
        """The probe turns back below this row."""
        return max(self.top, self.row, *self.reads)


@dataclass(frozen=True)
class Layout:
    starts: dict[Wire, Place]
    """Where the wire of each input and register starts."""
    ends: dict[Wire, Place]
    """Where each output ends, and each wire that nothing reads."""
    columns: list[Column]

    def tracks(self) -> Iterator[tuple[Column, int]]:
        """Yield the column of each toggle, and how many cells below row 0 its pulse travels back.

        The tracks are nested, so they do not cross.
        """
        rows = [place.row for place in self.starts.values()] + [column.bottom for column in self.columns]
        depths = count((max(rows) + _UNDER_REGISTERS) * ROW_PITCH, TRACK_PITCH)
        return zip((column for column in self.columns if column.gate.toggles), depths, strict=False)

    @property
    def area(self) -> int:
        """Roughly the area of the machine's bounding box on the board."""
        places = [*self.starts.values(), *self.ends.values()]
        places += [Place(one.number, row) for one in self.columns for row in (one.row, one.top - 1, one.bottom + 1)]
        xs, ys = ([column * COLUMN_PITCH + sign * row * ROW_PITCH for column, row in places] for sign in (-1, 1))
        return (max(xs) - min(xs)) * (max(ys) - min(ys))


def layout_of(netlist: Netlist) -> Layout:
    """Lay out the netlist, either along the diagonal or as a level band.

    The grid lies diagonally, so the bounding box of a long grid is mostly empty. If wires are short-lived, as in an
    adder, each new wire can start higher than the last, and the machine is a level band. That lengthens the probes, so
    it is chosen only if it halves the area. Clocks and tracks work only along the diagonal.
    """
    diagonal = _Placing(netlist, climb=0).layout()
    if netlist.registers:
        return diagonal
    level = _Placing(netlist, climb=_LEVEL).layout()
    return level if 2 * level.area < diagonal.area else diagonal


class _Placing:
    def __init__(self, netlist: Netlist, climb: float) -> None:
        self._netlist, self._climb = netlist, climb
        self._layout = Layout({}, {}, [])
        self._column = 0
        self._rows: dict[Wire, int] = {}
        """The row of each wire that has started and has not yet ended."""
        self._last_reader = {wire: index for index, gate in enumerate(netlist.gates) for wire in gate.reads}

    def layout(self) -> Layout:
        gates, outputs = self._netlist.gates, set(self._netlist.outputs.values())
        for gate in reversed(gates):  # the register that is toggled first is the innermost
            if gate.toggles:
                self._start(gate.wire)
                self._column += 1
        waiting = set(self._netlist.inputs.values())
        for index, gate in enumerate(gates):
            if gate.reads & waiting:
                soon = waiting & {wire for later in gates[index : index + _LOOKAHEAD] for wire in later.reads}
                self._ports(soon, index)
                waiting -= soon
            self._gate(gate, frozenset(wire for wire in gate.reads - outputs if self._last_reader[wire] == index))
        if waiting:
            self._ports(waiting, len(gates))
        self._ports(set(), len(gates))
        return self._layout

    def _ports(self, inputs: set[Wire], next_gate: int) -> None:
        """Add a column of ports, which starts these inputs and ends every wire that no later gate reads."""
        finished = [wire for wire in self._rows if self._last_reader.get(wire, -1) < next_gate]
        for wire in sorted(inputs):
            self._start(wire)
        for wire in finished:
            self._layout.ends[wire] = Place(self._column, self._rows.pop(wire))
        self._column += 1

    def _gate(self, gate: Nor, last_reads: frozenset[Wire]) -> None:
        reads = dict(sorted((self._rows[wire], wire) for wire in gate.reads))
        row = self._layout.starts[gate.wire].row if gate.toggles else self._take_row(gate.wire)
        self._layout.columns.append(Column(gate, self._column, reads, last_reads, row))
        for wire in last_reads:
            del self._rows[wire]
        self._column += 1

    def _start(self, wire: Wire) -> None:
        self._layout.starts[wire] = Place(self._column, self._take_row(wire))

    def _take_row(self, wire: Wire) -> int:
        taken = set(self._rows.values())
        self._rows[wire] = next(row for row in count(-int(self._climb * self._column)) if row not in taken)
        return self._rows[wire]
