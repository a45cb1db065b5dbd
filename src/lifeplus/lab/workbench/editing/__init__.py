"""Edits. Each takes a scene and returns another.

The selection is a box. Moving or pasting makes its cells float (see `Floating`), and then the box may reach past an
edge of the board. On a plain torus the part beyond the edge stands for the cells on the opposite side.
"""

from lifeplus.lab.workbench.editing.drawing import (
    drawn,
    drawn_unknown,
    erased,
    erased_outside,
    filled,
    inverted,
    switched,
)
from lifeplus.lab.workbench.editing.floating import selection_parts
from lifeplus.lab.workbench.editing.pasting import can_take, copied, has_same_rule, in_paste_mode, pasted
from lifeplus.lab.workbench.editing.picking import picked
from lifeplus.lab.workbench.editing.selecting import selected, selected_again, selected_whole, shrunk
from lifeplus.lab.workbench.editing.transforming import flipped, moved, rotated, stepped_inside
from lifeplus.lab.workbench.editing.unknown_cells import selection_made_unknown, with_unknown

__all__ = [
    "can_take",
    "copied",
    "drawn",
    "drawn_unknown",
    "erased",
    "erased_outside",
    "filled",
    "flipped",
    "has_same_rule",
    "in_paste_mode",
    "inverted",
    "moved",
    "pasted",
    "picked",
    "rotated",
    "selected",
    "selected_again",
    "selected_whole",
    "selection_made_unknown",
    "selection_parts",
    "shrunk",
    "stepped_inside",
    "switched",
    "with_unknown",
]
