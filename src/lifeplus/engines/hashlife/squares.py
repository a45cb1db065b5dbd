"""The 2D steps of HashLife's recursion."""

from typing import Any

from lifeplus.engines.hashlife.byte_leaves import step_by_tree
from lifeplus.engines.hashlife.tables import halves, intern_next_item, item_at, node_of, prefetch_slot
from lifeplus.engines.jit.compiling import inlined, inner
from lifeplus.engines.jit.intrinsics import call, longs_at, words_at
from lifeplus.engines.jit.records import Record

CHILDREN, PARTS, NODE_WORDS = 4, 9, 6
# A frame holds the 4x4 grandchildren, the 3x3 overlapping parts, their results, the 2x2 inner parts, and their results.
# Each part is made of 2x2 squares of the grid before it, and has the same position as the north-western one:
#
#     0  1  2  3        0 1 2
#     4  5  6  7   ->   3 4 5   ->   0 1
#     8  9 10 11        6 7 8        2 3
#    12 13 14 15
_NINE, _NINE_LATER, _FOUR = 16, 25, 34
_BETWEEN_QUARTERS = 1, 4, 5, 6, 9  # the first grandchild of each of the five parts that are not children of the node
_LEFT_HALVES = 0x00FF00FF00FF00FF


@inlined
def _pair(words: Any, at: int) -> int:
    return halves(words[at], words[at + 1])


@inner
def _centre(store: Record, words: Any, north: int, south: int, are_leaves: bool) -> int:
    """Return the central half of the square whose quarters are the pairs at `north` and `south` in `words`."""
    if not are_leaves:
        nodes = words_at(store["nodes"]["items"])
        upper = halves(nodes[NODE_WORDS * words[north] + 3], nodes[NODE_WORDS * words[north + 1] + 2])
        lower = halves(nodes[NODE_WORDS * words[south] + 1], nodes[NODE_WORDS * words[south + 1]])
        return node_of(store["nodes"], upper, lower)
    leaves = store["leaves"]
    rows = longs_at(item_at(leaves, leaves["next"]))
    nw, ne = longs_at(item_at(leaves, words[north])), longs_at(item_at(leaves, words[north + 1]))
    sw, se = longs_at(item_at(leaves, words[south])), longs_at(item_at(leaves, words[south + 1]))
    if store["kernel"]:
        for plane in range(0, leaves["longs"], 4):
            for k in range(plane, plane + 2):  # a word is four rows
                rows[k] = nw[k + 2] >> 8 & _LEFT_HALVES | (ne[k + 2] & _LEFT_HALVES) << 8
                rows[k + 2] = sw[k] >> 8 & _LEFT_HALVES | (se[k] & _LEFT_HALVES) << 8
    else:
        for k in range(2):  # a word is a row
            rows[k], rows[k + 2] = nw[k + 2] >> 16 | (ne[k + 2] & 0xFFFF) << 16, sw[k] >> 16 | (se[k] & 0xFFFF) << 16
    return intern_next_item(leaves)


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
def list_grandchildren(nodes: Any, quarters: Any, frame: Any) -> None:
    for k in range(16):
        frame[k] = nodes[NODE_WORDS * quarters[k // 8 * 2 + k % 4 // 2] + k // 4 % 2 * 2 + k % 2]


@inlined
def form_parts(table: Record, quarters: Any, frame: Any) -> None:
    """Fill in the frame's nine overlapping parts, from its grandchildren."""
    for at in _BETWEEN_QUARTERS:
        prefetch_slot(table, _pair(frame, at), _pair(frame, at + 4))
    frame[_NINE], frame[_NINE + 2] = quarters[0], quarters[1]
    frame[_NINE + 6], frame[_NINE + 8] = quarters[2], quarters[3]
    for at in _BETWEEN_QUARTERS:
        frame[_NINE + at - at // 4] = node_of(table, _pair(frame, at), _pair(frame, at + 4))


@inlined
def take_centres(store: Record, frame: Any, are_leaves: bool) -> None:
    """Fill in the results of the nine parts with their central halves, without stepping them."""
    for k in range(9):
        frame[_NINE_LATER + k] = _centre(store, frame, k + k // 3, k + k // 3 + 4, are_leaves)


@inlined
def form_inner_parts(table: Record, frame: Any) -> None:
    """Fill in the frame's four inner parts, from the results of the nine parts."""
    for at in _NINE_LATER, _NINE_LATER + 1, _NINE_LATER + 3, _NINE_LATER + 4:
        prefetch_slot(table, _pair(frame, at), _pair(frame, at + 3))
    for k in range(4):
        at = _NINE_LATER + k + k // 2
        frame[_FOUR + k] = node_of(table, _pair(frame, at), _pair(frame, at + 3))


@inlined
def node_of_children(table: Record, words: Any, at: int) -> int:
    """Return the node whose children are listed in `words` from index `at` on."""
    return node_of(table, _pair(words, at), _pair(words, at + 2))
