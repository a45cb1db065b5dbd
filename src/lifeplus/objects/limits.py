"""The limits in the definition of ash. They are part of what a stored census means, so they cannot change."""

from lifeplus.world import Rule

MOST_PERIOD = 2048
"""The longest period of an object, and the longest common period of objects that come within reach of one another."""
MOST_CELLS_IN_PHASES = 1 << 18
"""The most cells that all the phases of an object may have together."""
MOST_GROWTH_FACTOR, MOST_GROWTH_MARGIN = 8, 256
"""An object first seen with n cells never has more than FACTOR * n + MARGIN."""
REACH = 2
"""Cells farther apart have no neighbour in common."""
WIDEST_GAP = 24
"""Cells farther than this from all the others are not tried as part of the same object."""


def can_be_split(rule: Rule) -> bool:
    """Objects can be told apart only if a cell acts one cell far and empty space stays empty."""
    return rule.reach == 1 and not rule.stepping.fills_space
