"""What HashLife's recursion does with 2D leaves."""

from typing import Any

from lifeplus.engines.hashlife.byte_leaves import step_by_tree
from lifeplus.engines.hashlife.tables import item_at
from lifeplus.engines.jit.compiling import inlined
from lifeplus.engines.jit.intrinsics import call, longs_at
from lifeplus.engines.jit.records import Record

CHILDREN, PARTS = 4, 9
_LEFT_HALVES = 0x00FF00FF00FF00FF


@inlined
def step_leaves(store: Record, quarters: Any, generations: int, target: int) -> None:
    """Step the square of four leaves, and write the leaf at its centre to `target`."""
    leaves = store["leaves"]
    north = item_at(leaves, quarters[0]), item_at(leaves, quarters[1])
    south = item_at(leaves, quarters[2]), item_at(leaves, quarters[3])
    if store["kernel"]:
        call(store["kernel"], (*north, *south, generations, target))
    else:
        step_by_tree(store["workspace"], (*north, *south), generations, target)


@inlined
def copy_central_leaf(store: Record, grid: Any, target: int) -> None:
    """Write to `target` the central half of the 2x2 leaves that start at `grid`, in a grid that is 4 leaves wide."""
    leaves, rows = store["leaves"], longs_at(target)
    nw, ne = longs_at(item_at(leaves, grid[0])), longs_at(item_at(leaves, grid[1]))
    sw, se = longs_at(item_at(leaves, grid[4])), longs_at(item_at(leaves, grid[5]))
    if store["kernel"]:
        for plane in range(0, leaves["longs"], 4):
            for k in range(plane, plane + 2):  # a word is four rows
                rows[k] = nw[k + 2] >> 8 & _LEFT_HALVES | (ne[k + 2] & _LEFT_HALVES) << 8
                rows[k + 2] = sw[k] >> 8 & _LEFT_HALVES | (se[k] & _LEFT_HALVES) << 8
    else:
        for k in range(2):  # a word is a row
            rows[k], rows[k + 2] = nw[k + 2] >> 16 | (ne[k + 2] & 0xFFFF) << 16, sw[k] >> 16 | (se[k] & 0xFFFF) << 16
