"""Static timing: how long a layout takes to settle, and so when its clocks must fire.

The tiles keep every glider in phase, so timing decides only how long to wait. Each time here is an upper bound: all
gliders that pass a site from then on are correct.

In each tick, one pulse samples the inputs, and the logic settles. A second pulse then toggles the registers, and the
outputs settle. All clocks of one kind fire together, and every pulse has passed its last read before any pulse can
reach a register. So no toggle sees the result of another.
"""

from dataclasses import dataclass, field

from lifeplus.logic import tiles
from lifeplus.logic.layout import Layout
from lifeplus.logic.netlist import Netlist, Wire
from lifeplus.logic.tiles import COLUMN_PITCH, PERIOD, ROW_PITCH
from lifeplus.logic.waypoints import GENERATIONS_PER_CELL

_PER_COLUMN, _PER_ROW = COLUMN_PITCH * GENERATIONS_PER_CELL, ROW_PITCH * GENERATIONS_PER_CELL
_ROUND_A_TRACK = 4 * PERIOD  # an upper bound on the time that a track's corners add


@dataclass(frozen=True)
class Timing:
    delay: int
    tick: int | None = None
    pulses: dict[Wire, int] = field(default_factory=dict)
    """The time within a tick at which each register's pulse passes row 0."""


def timing_of(netlist: Netlist, layout: Layout) -> Timing:
    outputs_settled, toggles_settled = _settling(netlist, layout)
    if not netlist.registers:
        return Timing(outputs_settled)
    way_back = {}
    for column, depth in layout.tracks():
        register = layout.starts[column.gate.wire]
        cells = 2 * depth - register.row * ROW_PITCH + (column.number - register.column) * COLUMN_PITCH
        way_back[column.gate.wire] = cells * GENERATIONS_PER_CELL + _ROUND_A_TRACK
    time, pulses = tiles.CLOCK_DELAY, dict[Wire, int]()
    for group in netlist.samplers.values(), netlist.registers.values():
        if group:
            time += max(toggles_settled[wire] for wire in group)
            time += -time % PERIOD
            pulses |= dict.fromkeys(group, time)
            time += max(way_back[wire] for wire in group)
    tick = 1 << (time + max(outputs_settled, tiles.REGISTER_DELAY)).bit_length()
    return Timing(tick, tick, pulses)


def _settling(netlist: Netlist, layout: Layout) -> tuple[int, dict[Wire, int]]:
    """Return the times from a change of inputs or registers until the outputs show it, and until each pulse may go.

    A pulse's time is the earliest at which it may pass row 0.
    """
    inputs = set(netlist.inputs.values())
    # A wire's time is recorded as if at column 0, so that only reads change it.
    times = {
        wire: (0 if wire in inputs else tiles.REGISTER_DELAY) - place.column * _PER_COLUMN
        for wire, place in layout.starts.items()
    }
    toggles = {}
    for column in layout.columns:
        along = column.number * _PER_COLUMN
        probe = max(  # as if at row 0
            [-column.top * _PER_ROW, *(times[wire] + along - row * _PER_ROW for row, wire in column.reads.items())]
        )
        for wire in column.gate.reads:
            times[wire] += tiles.READ_DELAY
        if column.gate.toggles:
            toggles[column.gate.wire] = max(probe, 0)
        else:
            times[column.gate.wire] = probe + (2 * column.bottom - column.row) * _PER_ROW + tiles.TURN_DELAY - along
    ends = [times[wire] + layout.ends[wire].column * _PER_COLUMN for wire in netlist.outputs.values()]
    return max(ends, default=0) + PERIOD, toggles
