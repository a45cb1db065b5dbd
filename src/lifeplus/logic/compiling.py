"""The compiler's stages in order, and the last stage itself, which puts the tiles on a board."""

from collections.abc import Callable, Collection, Iterator
from functools import cache

import numpy as np

from lifeplus.base.box import Point, added, format_size
from lifeplus.base.errors import Message
from lifeplus.base.quantities import counted
from lifeplus.logic import tiles
from lifeplus.logic.circuit import circuit_of
from lifeplus.logic.layout import Column, Layout, layout_of
from lifeplus.logic.machinery import Gate, Machine, Readout
from lifeplus.logic.netlist import Netlist, netlist_of
from lifeplus.logic.shapes import Shape
from lifeplus.logic.switch import Switch
from lifeplus.logic.syntax import parse
from lifeplus.logic.tiles import site
from lifeplus.logic.timing import Timing, timing_of
from lifeplus.logic.waypoints import HERE, Waypoint
from lifeplus.logic.words import stem_and_place
from lifeplus.pattern import Pattern
from lifeplus.storage import Points

_INPUT_LABEL = 4, -6  # the offset from the switch
# Offsets from the site, which put the labels beside the eater and beside the semi-Snark.
_OUTPUT_LABEL, _REGISTER_LABEL = (79, 69), (-32, -46)
_BETWEEN_LABELS = 12  # in cells, for a wire that has several names


def compile_formula(formula: str, name: str, about: str | None = None, on_by_default: Collection[str] = ()) -> Machine:
    netlist = netlist_of(circuit_of(parse(formula)))
    layout = layout_of(netlist)
    timing = timing_of(netlist, layout)
    parts = Pattern.from_cells(np.concatenate([*_tiles(netlist, layout, timing)]))

    switches = {
        port: Switch(
            tiles.switch_point(site(*layout.starts[netlist.inputs[port]])), port in on_by_default, _INPUT_LABEL
        )
        for port in sorted(netlist.inputs, key=stem_and_place)
    }
    sites = {port: site(*layout.ends[wire]) for port, wire in netlist.outputs.items()}
    sites |= {port: site(*layout.starts[wire]) for port, wire in netlist.registers.items()}
    labels: dict[str, Point] = {}
    for port, at in sites.items():
        label = at.at(*(_REGISTER_LABEL if port in netlist.registers else _OUTPUT_LABEL))
        while label in labels.values():
            label = added(label, (_BETWEEN_LABELS, 0))
        labels[port] = label
    return Machine(
        name,
        about or _summary(netlist, parts, timing),
        {port: switch.label for port, switch in switches.items()},
        labels,
        timing.delay,
        parts,
        switches,
        Readout.of_streams({port: tiles.watched(at) for port, at in sites.items()}),
        registers=tuple(netlist.registers),
        tick=timing.tick,
        gates=tuple(_labelled(column, netlist) for column in layout.columns),
        formula=formula,
    )


def _summary(netlist: Netlist, parts: Pattern, timing: Timing) -> str:
    assert parts.bounds
    logic = counted(len(netlist.gates), "gate")
    if netlist.registers:
        logic = Message("{} and {}", logic, counted(len(netlist.registers), "register"))
    pace = Message("a tick of {:,} generations" if timing.tick else "a delay of {:,} generations", timing.delay)
    return Message("{} in {} cells, with {}.", logic, format_size(parts.bounds.size), pace)


def _tiles(netlist: Netlist, layout: Layout, timing: Timing) -> Iterator[Points]:
    for wire in netlist.inputs.values():
        yield _placed(tiles.input_gun, site(*layout.starts[wire]))
    for place in layout.ends.values():
        yield _placed(tiles.row_end, site(*place))
    for column in layout.columns:
        for row, wire in column.reads.items():
            yield _placed(tiles.last_read if wire in column.last_reads else tiles.read, site(column.number, row))
        if not column.gate.toggles:
            yield _placed(tiles.probe_gun, site(column.number, column.top))
            yield _placed(tiles.u_turn, site(column.number, column.bottom))
            yield _placed(tiles.turn_into_row, site(column.number, column.row))
    if timing.tick:
        for column, depth in layout.tracks():
            wire, top = column.gate.wire, site(column.number, 0)
            yield _placed(tiles.register, site(*layout.starts[wire]), wire in netlist.set_at_start)
            yield _points(tiles.clock(top, timing.tick, timing.pulses[wire]))
            yield _points(tiles.track(top, column.number - layout.starts[wire].column, depth))


def _placed(tile: Callable[..., Shape], at: Waypoint, *settings: bool) -> Points:
    """Return a tile's cells at a site. Sites differ only in place and phase, so a tile is drawn once for each phase."""
    return _drawn(tile, at.arrival, *settings) + at.origin


@cache
def _drawn(tile: Callable[..., Shape], phase: int, *settings: bool) -> Points:
    return _points(tile(HERE.later(phase), *settings))


def _points(shape: Shape) -> Points:
    return np.array(list(shape), np.int64)


def _labelled(column: Column, netlist: Netlist) -> Gate:
    """Return a gate's label, placed at its first read, or at its gun if it reads nothing."""
    name, reads = netlist.names[column.gate.wire], [netlist.names[wire] for wire in column.reads.values()]
    at = site(column.number, column.top).then(tiles.PROBE).origin
    function = f"nor({', '.join(reads)})"
    if column.gate.toggles:
        return Gate(f"toggle {name} if {function}" if reads else f"toggle {name}", at)
    return Gate(f"{name} = {function if reads else 1}", at)
