"""The 3D steps of HashLife's recursion. `squares` has the same functions for 2D, and explains them."""

from typing import Any

from lifeplus.engines.hashlife.tables import intern_next_item, item_at
from lifeplus.engines.jit.compiling import inlined, inner
from lifeplus.engines.jit.intrinsics import call, longs_at, words_at
from lifeplus.engines.jit.records import Record

CHILDREN, PARTS, NODE_WORDS = 8, 27, 10
ADDRESS_BYTES = 64
"""The size of the eight leaves' addresses with which the workspace starts. The kernel's scratch memory follows."""
_PARTS, _PARTS_LATER, _INNER = 64, 91, 118  # offsets in a frame, which starts with the 4x4x4 grandchildren
_QUARTER_SHEET = 0x0F0F0F0F  # each word of a leaf is a sheet, and each byte is a row


@inlined
def _place(k: int, own_side: int, side: int) -> int:
    """Convert index k of a cube of side `own_side` to the index of the same place in a cube of side `side`."""
    return k % own_side + side * (k // own_side % own_side + side * (k // (own_side * own_side)))


@inner
def _node_from(table: Record, words: Any, first: int, side: int) -> int:
    """Return the node whose children are the 2x2x2 blocks that start at `first`, in a cube of that side."""
    new = words_at(item_at(table, table["next"]))
    for k in range(NODE_WORDS):
        new[k] = words[first + _place(k, 2, side)] if k < CHILDREN else 0
    return intern_next_item(table)


@inlined
def _central_node(table: Record, frame: Any, first: int) -> int:
    new = words_at(item_at(table, table["next"]))
    for k in range(NODE_WORDS):
        new[k] = words_at(item_at(table, frame[first + _place(k, 2, 4)]))[CHILDREN - 1 - k] if k < CHILDREN else 0
    return intern_next_item(table)


@inlined
def _central_leaf(table: Record, frame: Any, first: int) -> int:
    sheets = longs_at(item_at(table, table["next"]))
    for half in range(2):
        at = first + 16 * half
        nw, ne = longs_at(item_at(table, frame[at])), longs_at(item_at(table, frame[at + 1]))
        sw, se = longs_at(item_at(table, frame[at + 4])), longs_at(item_at(table, frame[at + 5]))
        for plane in range(0, table["longs"], 8):
            for z in range(plane + 4 * half, plane + 4 * half + 4):
                north = nw[z ^ 4] >> 36 & _QUARTER_SHEET | (ne[z ^ 4] >> 32 & _QUARTER_SHEET) << 4
                south = sw[z ^ 4] >> 4 & _QUARTER_SHEET | (se[z ^ 4] & _QUARTER_SHEET) << 4
                sheets[z] = north | south << 32
    return intern_next_item(table)


@inlined
def step_leaves(store: Record, children: Any, generations: int, target: int) -> None:
    for k in range(CHILDREN):
        longs_at(store["workspace"])[k] = item_at(store["leaves"], children[k])
    call(store["kernel"], (store["workspace"], generations, target, store["workspace"] + ADDRESS_BYTES))


@inlined
def list_grandchildren(nodes: Any, children: Any, frame: Any) -> None:
    for child in range(CHILDREN):
        for k in range(CHILDREN):
            frame[2 * _place(child, 2, 4) + _place(k, 2, 4)] = nodes[NODE_WORDS * children[child] + k]


@inlined
def form_parts(table: Record, children: Any, frame: Any) -> None:
    for k in range(PARTS):
        frame[_PARTS + k] = _node_from(table, frame, _place(k, 3, 4), 4)


@inlined
def take_centres(store: Record, frame: Any, are_leaves: bool) -> None:
    for k in range(PARTS):
        if are_leaves:
            frame[_PARTS_LATER + k] = _central_leaf(store["leaves"], frame, _place(k, 3, 4))
        else:
            frame[_PARTS_LATER + k] = _central_node(store["nodes"], frame, _place(k, 3, 4))


@inlined
def form_inner_parts(table: Record, frame: Any) -> None:
    for k in range(CHILDREN):
        frame[_INNER + k] = _node_from(table, frame, _PARTS_LATER + _place(k, 2, 3), 3)


@inlined
def node_of_children(table: Record, words: Any, at: int) -> int:
    return _node_from(table, words, at, 2)
