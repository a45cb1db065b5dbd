"""A ripple counter: a gun, and a zigzag of semi-Snarks with the lowest bit on the right.

A semi-Snark's middle block has two places, 0 and 1. A glider turns 0 into 1 and is lost, or turns 1 into 0 and is
reflected to the next semi-Snark as the carry.

A long carry outlasts several pulses, so the blocks alone would never show 8. The reading is the sum of what each stage
holds and of the gliders flying towards it, times the stage's weight. No step of a carry changes that sum.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import product

from lifeplus.base.errors import Message
from lifeplus.logic.machinery import Machine, Readout
from lifeplus.logic.parts import EATER, SEMI_SNARK, SIMKIN_GUN
from lifeplus.logic.shapes import Shape, box_of, evolution, union_of
from lifeplus.logic.switch import REACH, Switch
from lifeplus.logic.waypoints import HERE, Waypoint
from lifeplus.pattern import Pattern

BITS = tuple(f"bit{place}" for place in range(4))
PERIOD = SIMKIN_GUN.period
"""The number of generations between counts."""

# Distances along a lane, in cells.
_TO_SWITCH = 4  # from the gun
_TO_COUNTING = 7  # from the switch, far enough to be out of its reach
_TO_FIRST_STAGE = 10  # from the counting point
_TO_NEXT_STAGE = 20  # from a stage's exit
_TO_EATER = 10  # from the last stage's exit

# The times at which a glider is still outside a semi-Snark's box, is wholly inside it, and has left it at rest.
_OUTSIDE, _TAKEN_IN, _AT_REST = -32, -16, 56


@cache
def binary_counter() -> Machine:
    # Timed so that pulse k is counted at generation k * PERIOD.
    counting = Waypoint((0, 0), (-1, 1), PERIOD)
    switch = counting.ahead(-_TO_COUNTING)
    stages = [_Stage(counting, _TO_FIRST_STAGE)]
    while len(stages) < len(BITS):
        stages.append(_Stage(stages[-1].exit, _TO_NEXT_STAGE))
    ends = [SIMKIN_GUN.on(switch.ahead(-_TO_SWITCH)), EATER.on(stages[-1].exit.ahead(_TO_EATER))]

    parts, count = union_of([*ends, *(stage.reflector for stage in stages)]), Switch(switch, default=True)
    return Machine(
        "binary-counter",
        Message(
            "Counts a gun's gliders in {} bits: each reflector holds one, and passes every second glider on.", len(BITS)
        ),
        {"count": count.label},
        {bit: stage.label for bit, stage in zip(BITS, stages, strict=True)},
        PERIOD + counting.arrival - (switch.arrival + REACH[0]),  # a pulse may be lost as the switch opens
        Pattern.from_cells(parts),
        {"count": count},
        Readout((box_of(parts),), partial(_bits_in, stages)),
        registers=BITS,
        tick=PERIOD,
    )


class _Stage:
    """A semi-Snark, and the lane that leads to it from `entry`."""

    def __init__(self, entry: Waypoint, distance: int) -> None:
        waypoint = entry.ahead(distance)
        self.reflector = SEMI_SNARK.on(waypoint)
        self.exit = waypoint.then(SEMI_SNARK.exits[0])
        self.label = waypoint.at(-1, 20)
        self._approach = waypoint.stretch(entry.arrival - waypoint.arrival, _TAKEN_IN)
        self._window = waypoint.placed(_window())
        self._held = {waypoint.placed(view): held for view, held in _pulses_by_appearance().items()}

    def pulses(self, live: Shape) -> int:
        """Count the pulses that this stage holds or that are flying towards it. A wrecked semi-Snark holds none."""
        return len(self._approach.gliders(live)) + self._held.get(live & self._window, 0)


def _bits_in(stages: Sequence[_Stage], live: Shape) -> dict[str, bool]:
    total = sum(stage.pulses(live) << place for place, stage in enumerate(stages))
    return {bit: bool(total >> place & 1) for place, bit in enumerate(BITS)}


@cache
def _window() -> Shape:
    (left, top), (right, bottom) = box_of(SEMI_SNARK.on(HERE))
    return frozenset(product(range(left, right + 1), range(top, bottom + 1)))


@cache
def _pulses_by_appearance() -> dict[Shape, int]:
    """Map each appearance of a working semi-Snark to the number of pulses that it then holds.

    The appearances are found by playing two gliders into one. It holds 2 pulses from when it takes in the second glider
    until the carry reaches the exit, where the next stage's approach begins.
    """
    views, reflector = {}, SEMI_SNARK.on(HERE)
    for bit in 0, 1:
        for time, shape in enumerate(evolution(reflector | HERE.glider(_OUTSIDE), _AT_REST - _OUTSIDE), _OUTSIDE):
            held = bit + (time >= _TAKEN_IN)
            reflector = shape & _window()
            views[reflector] = held % 2 if time >= SEMI_SNARK.exits[0].arrival else held
    return views
