r"""Tiles: the few groups of parts of which every compiled machine is made.

The grid lies diagonally on the board. Turned so that its rows run to the right, one column is one NOR gate:

                 gun
                  |
    a ---[read]---x---+---      A read splits a's stream. One copy goes on along the row,
                  |   |         and the other shoots down the probe at x.
         ,--------+---,
         '--------+---+--- out  What is left of the probe comes back up, and turns into a free row.
                  |   |
    b ---[read]---x---+---
                  '---'

Rows run southeast and probes southwest. Every stream has the same period, and each tile returns a glider to its lane a
whole number of periods late. All gliders of one heading therefore pass a tile in the same phase, whichever way they
came. In every tile they collide at an x and miss at a +. So tiles that work separately also work together, whichever
gliders are missing.

A tile is a function of its site, which is the point at which its row enters its column. Distances are in cells along a
lane. Most were found by a search, to close a path in the right phase, so none can be changed alone.
"""

from dataclasses import dataclass, replace
from functools import cache

from lifeplus.base.box import Point
from lifeplus.logic.parts import BOUNCER, BUCKINGHAM_GUN, BUMPER, CROSSING, EATER, SEMI_SNARK, SNARK, SPLITTER, Part
from lifeplus.logic.shapes import Shape, advanced, union_of
from lifeplus.logic.waypoints import (
    GENERATIONS_PER_CELL,
    HERE,
    NORTHEAST,
    NORTHWEST,
    SOUTHEAST,
    SOUTHWEST,
    Stretch,
    Waypoint,
)

GUN = BUCKINGHAM_GUN
PERIOD = GUN.period
"""It is a power of two, so that a steady stream looks the same to HashLife after each of its jumps."""
COLUMN_PITCH, ROW_PITCH, TRACK_PITCH = 96, 64, 32
"""Spacings in cells. A glider takes a whole number of periods to travel any of them and come back."""

PROBE = Waypoint((31, 72), SOUTHWEST, 324)
"""The point, relative to a site, at which a read's copy meets the probe."""

READ_DELAY, TURN_DELAY = PERIOD, 4 * PERIOD
"""The delay that a read adds to its row, and the delay of a gate's output if it runs in the row of the U-turn."""


def site(column: int, row: int) -> Waypoint:
    along, across = column * COLUMN_PITCH, row * ROW_PITCH
    return Waypoint((along - across, along + across), SOUTHEAST, along * GENERATIONS_PER_CELL % PERIOD)


@dataclass(frozen=True)
class Route:
    """The point that a glider has reached, and the cells of the reflectors that took it there."""

    waypoint: Waypoint
    cells: Shape = frozenset()

    def turn(self, distance: int, reflector: Part, heading: Point) -> "Route":
        there = self.waypoint.ahead(distance)
        part = reflector.turning(there.heading, heading)
        return Route(there.then(part.exits[0]), self.cells | part.on(there))


# Gates


def probe_gun(site: Waypoint) -> Shape:
    """Return the gun of a gate's probe, which fits between this row and the one above."""
    return GUN.on(site.then(PROBE).ahead(-41))


def read(site: Waypoint) -> Shape:
    aside = Route(site.then(SPLITTER.exits[0]))
    back = aside.turn(28, BOUNCER, SOUTHEAST).turn(8, SNARK, SOUTHWEST).turn(11, BUMPER, SOUTHEAST)
    return _shooter(site) | back.cells


def last_read(site: Waypoint) -> Shape:
    """Return a read at which the row ends."""
    return _shooter(site) | EATER.on(site.then(SPLITTER.exits[0]).ahead(20))


def _shooter(site: Waypoint) -> Shape:
    """Return the splitter of a read, and an eater for the copy in case another read has already stopped the probe."""
    return SPLITTER.on(site) | EATER.on(site.then(SPLITTER.exits[1]).ahead(41))


def u_turn(site: Waypoint) -> Shape:
    return _rising(site).cells


def turn_into_row(site: Waypoint) -> Shape:
    """Return three reflectors that turn the rising probe into this row.

    A single reflector would put the row in the phase that hits the rising gliders of later gates.
    """
    rising = Route(_rising(site).waypoint)
    return rising.turn(56, SNARK, NORTHWEST).turn(59, SNARK, SOUTHWEST).turn(13, SNARK, SOUTHEAST).cells


def _rising(site: Waypoint) -> Route:
    return Route(site.then(PROBE)).turn(20, SNARK, SOUTHEAST).turn(23, SNARK, NORTHEAST)


# Ports, which have columns without a probe


def input_gun(site: Waypoint) -> Shape:
    return GUN.on(site.ahead(34))


def switch_point(site: Waypoint) -> Waypoint:
    return site.ahead(41)


def row_end(site: Waypoint) -> Shape:
    return EATER.on(site.ahead(70))


def watched(site: Waypoint) -> Stretch:
    """Return the stretch of a row that is read as an output. It holds one whole glider while the row is on.

    The site is just before the row's end, or just after a register.
    """
    return site.stretch(0, PERIOD)


# Registers

_FEED = HERE.ahead(-40).before(SEMI_SNARK.exits[0])
_MERGE = _FEED.ahead(-24).before(SPLITTER.exits[0]).later(PERIOD // 2)
_FEED_LENGTH = 136  # puts the feed's gun below the next register's parts
_WARMING = 5 * PERIOD

REGISTER_DELAY = _WARMING
"""An upper bound on the time from a pulse's arrival until the row shows the new bit."""


def register(site: Waypoint, bit: bool) -> Shape:
    """Return a toggle flip-flop, already running, whose stream starts at this site.

    Two guns, merged through a splitter, feed a semi-Snark twice in each period. The semi-Snark passes every second
    glider. If the bit is 1, it passes the gliders in the row's own phase. If the bit is 0 it passes the others, which a
    third gun shoots down. A pulse takes one glider out of the feed, and so exchanges the two cases. A glider is either
    there or not, so a bit is never half changed.
    """
    return site.placed(_running_register(bit, site.arrival))


@cache
def _running_register(bit: bool, phase: int) -> Shape:
    sieve = HERE.ahead(-16).later(PERIOD // 2).then(CROSSING)
    guns = _FEED.ahead(-_FEED_LENGTH), _MERGE.ahead(-28), sieve.ahead(-18)
    eaters = _MERGE.then(SPLITTER.exits[1]).ahead(20), sieve.ahead(14)
    halver = _holding(SEMI_SNARK, not bit)  # the first glider to arrive is not of the row's phase
    parts = [*map(GUN.on, guns), *map(EATER.on, eaters), SPLITTER.on(_MERGE), halver.on(_FEED)]
    running = advanced(union_of(parts), _WARMING - phase)
    return running - union_of(HERE.stretch(PERIOD, _WARMING).gliders(running))


@cache
def _holding(semi_snark: Part, bit: bool) -> Part:
    """Return the semi-Snark holding a bit. When it holds 1, it has taken one glider and will pass the next."""
    return replace(semi_snark, cells=advanced(semi_snark.cells | HERE.glider(-40), 120)) if bit else semi_snark


def track(site: Waypoint, columns_back: int, depth: int) -> Shape:
    """Return the reflectors that take a pulse back to the feed of an earlier register.

    The pulse travels under the grid, `depth` cells below this row.
    """
    pulse = Route(site.then(PROBE)).turn(depth + 17, SNARK, NORTHWEST)
    return pulse.turn(columns_back * COLUMN_PITCH + 138, BUMPER, NORTHEAST).cells


# Clocks

_SERPENTINE = (SOUTHEAST, 24), (SOUTHWEST, 44), (NORTHWEST, 24), (SOUTHWEST, 44)
"""The heading and length of the lane into each stage, from the last stage back. They keep a clock in its column."""
CLOCK_DELAY = 24 * PERIOD
"""An upper bound on the time that a glider takes through the longest clock."""


def clock(site: Waypoint, tick: int, first: int) -> Shape:
    """Return a gun and a chain of semi-Snarks above this row, which send a probe of one glider in each tick.

    The first probe is in step with the row's glider that passes the site in the period that starts at `first`.
    """
    waypoint, stages = site.later(first).then(PROBE).ahead(-100), []
    for number in range((tick // PERIOD).bit_length() - 1):
        heading, length = _SERPENTINE[number % len(_SERPENTINE)]
        part = SEMI_SNARK.turning(heading, waypoint.heading)
        waypoint = waypoint.before(part.exits[0])
        stages.append((part, waypoint))
        waypoint = waypoint.ahead(-length)
    # The stages are a binary counter, and the pulse is its overflow.
    count = tick // PERIOD - 1 - waypoint.arrival // PERIOD
    preset = [_holding(part, bool(count >> place & 1)).on(at) for place, (part, at) in enumerate(reversed(stages))]
    return GUN.on(waypoint) | union_of(preset)
