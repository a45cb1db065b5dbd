r"""Gates. A stream of gliders is 1 and an empty lane is 0; where two streams cross, both end.

Each gate is a row of guns. The last fires a probe across the others' lanes, until a stream stops it.

      NOT              AND                   OR
    a   probe      a   b   probe     gun   a   b   probe
     \ /            \   \ /             \   \   \ /
      X              \   X               \   \   X
     / \              \ / \               \   \ / \
   out                 X                   \   X
                      / \                   \ / \
                        out                  X
                                            / \
                                              out

Both gliders of a crossing have come equally far, so all guns start in one phase, and inputs that are switched together
take effect together.
"""

from functools import cache

from lifeplus.base.errors import Message
from lifeplus.logic.machinery import Machine, Readout
from lifeplus.logic.parts import CROSSING, EATER, GOSPER_GUN
from lifeplus.logic.shapes import union_of
from lifeplus.logic.switch import Switch
from lifeplus.logic.waypoints import Waypoint
from lifeplus.pattern import Pattern

# Distances along a lane, in cells.
_TO_SWITCH = 6  # from the gun
_TO_FIRST_CROSSING = 24  # from the gun
_BETWEEN_CROSSINGS = 21  # the guns are then twice this far apart, and each is 36 cells wide
_TO_EATER = 12  # this and the next two are from a lane's last crossing
_TO_READING = 8
_TO_OUTPUT_EATER = 30


@cache
def not_gate() -> Machine:
    about = Message("NOT: the stream a shoots down a gun's stream, which gets out only while a is off.")
    return _gate("not-gate", about, [("a", False)], probe_is_output=True)


@cache
def and_gate() -> Machine:
    about = Message("AND: the stream a gets out only while b shoots down the stream that would stop it.")
    return _gate("and-gate", about, [("b", True), ("a", True)])


@cache
def or_gate() -> Machine:
    about = Message("OR: a gun's stream gets out while a or b shoots down the stream that would stop it.")
    return _gate("or-gate", about, [("b", False), ("a", True), None])


def _gate(name: str, about: str, streams: list[tuple[str, bool] | None], probe_is_output: bool = False) -> Machine:
    """Build a gate in which a probe crosses some streams, in the order of `streams`.

    Each stream is an input's name and default, or None for a stream that is always on. The output is what is left of
    the last stream, or of the probe if `probe_is_output`.
    """
    probe = Waypoint((0, 0), (-1, 1), GOSPER_GUN.ready_at)
    guns, ends, switches = [probe], [], {}
    for number, stream in enumerate(streams):
        distance = _TO_FIRST_CROSSING + number * _BETWEEN_CROSSINGS
        ends.append(probe.ahead(distance).then(CROSSING))
        guns.append(ends[-1].ahead(-distance))
        if stream:
            switches[stream[0]] = Switch(guns[-1].ahead(_TO_SWITCH), default=stream[1])
    ends.append(probe.ahead(distance))
    output = ends.pop(-1 if probe_is_output else -2)
    eaters = [*(end.ahead(_TO_EATER) for end in ends), output.ahead(_TO_OUTPUT_EATER)]
    reading = output.ahead(_TO_READING)
    watched = reading.stretch(0, GOSPER_GUN.period)
    switches = dict(sorted(switches.items()))
    return Machine(
        name,
        about,
        {port: switch.label for port, switch in switches.items()},
        {"out": reading.at(12, -1)},
        reading.arrival,
        Pattern.from_cells(union_of([*map(GOSPER_GUN.on, guns), *map(EATER.on, eaters)])),
        switches,
        Readout.of_streams({"out": watched}),
    )
