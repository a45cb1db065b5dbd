"""What HashLife's recursion does with 3D leaves. `squares` has the same functions for 2D, and explains them."""

from typing import Any

from lifeplus.engines.hashlife.tables import item_at
from lifeplus.engines.jit.compiling import inlined
from lifeplus.engines.jit.intrinsics import call, longs_at
from lifeplus.engines.jit.records import Record

CHILDREN, PARTS = 8, 27
ADDRESS_BYTES = 64
"""The size of the eight leaves' addresses with which the workspace starts. The kernel's scratch memory follows."""
_QUARTER_SHEET = 0x0F0F0F0F  # each word of a leaf is a sheet, and each byte is a row


@inlined
def step_leaves(store: Record, children: Any, generations: int, target: int) -> None:
    for k in range(CHILDREN):
        longs_at(store["workspace"])[k] = item_at(store["leaves"], children[k])
    call(store["kernel"], (store["workspace"], generations, target, store["workspace"] + ADDRESS_BYTES))


@inlined
def copy_central_leaf(store: Record, grid: Any, target: int) -> None:
    leaves, sheets = store["leaves"], longs_at(target)
    for half in range(2):
        at = 16 * half
        nw, ne = longs_at(item_at(leaves, grid[at])), longs_at(item_at(leaves, grid[at + 1]))
        sw, se = longs_at(item_at(leaves, grid[at + 4])), longs_at(item_at(leaves, grid[at + 5]))
        for plane in range(0, leaves["longs"], 8):
            for z in range(plane + 4 * half, plane + 4 * half + 4):
                north = nw[z ^ 4] >> 36 & _QUARTER_SHEET | (ne[z ^ 4] >> 32 & _QUARTER_SHEET) << 4
                south = sw[z ^ 4] >> 4 & _QUARTER_SHEET | (se[z ^ 4] & _QUARTER_SHEET) << 4
                sheets[z] = north | south << 32
