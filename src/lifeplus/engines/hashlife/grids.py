"""Making nodes from grids of blocks, in 2D and in 3D.

A grid is a square or cube of block numbers in reading order. The functions here take a batch of `count` grids, which
lie one after another at an address. Each 2x2 or 2x2x2 group in a grid is a node, so the nodes form a smaller grid:

     0  1  2  3        0 1 2
     4  5  6  7   ->   3 4 5   ->   0 1   ->   0
     8  9 10 11        6 7 8        2 3
    12 13 14 15

`children` is 4 or 8. It and the sides are constants once these functions are inlined, so the indices cost nothing.
"""

from lifeplus.engines.hashlife.tables import enqueue, halves, look_up
from lifeplus.engines.jit.compiling import inlined
from lifeplus.engines.jit.intrinsics import longs_at, word_at, words_at
from lifeplus.engines.jit.records import Record


@inlined
def place(k: int, own_side: int, side: int) -> int:
    """Convert index k of a grid of side `own_side` to the index of the same place in a grid of side `side`."""
    return k % own_side + side * (k // own_side % own_side + side * (k // (own_side * own_side)))


@inlined
def _size(side: int, children: int) -> int:
    return side * side * (side if children == 8 else 1)


@inlined
def node_at(table: Record, node: int, children: int) -> int:
    """Return the address of a node. This is `item_at` with a constant size."""
    return int(table["items"] + 4 * (children + 2) * node)


@inlined
def list_grandchildren(table: Record, nodes: int, count: int, children: int, grids: int) -> None:
    """Write a grid of side 4 for each of the nodes."""
    for n in range(count):
        own, grid = node_at(table, word_at(nodes, n), children), words_at(grids + 4 * children * children * n)
        for child in range(children):
            grandchildren = words_at(node_at(table, word_at(own, child), children))
            for k in range(children):
                grid[2 * place(child, 2, 4) + place(k, 2, 4)] = grandchildren[k]


@inlined
def _queue_group(table: Record, tail: int, first: int, side: int, children: int, target: int) -> int:
    """Queue the node whose first child is at the address `first`, in a grid of that side."""
    for row in range(children // 2):
        at = place(2 * row, 2, side)
        longs_at(tail)[row] = halves(word_at(first, at), word_at(first, at + 1))
    return enqueue(table, tail, children // 2, target)


@inlined
def form_groups(table: Record, grids: int, count: int, side: int, children: int, targets: int) -> bool:
    """Write to `targets` the node of each group in the grids, and return whether there was room."""
    tail, groups = table["queue"], _size(side - 1, children)
    for n in range(count):
        for k in range(groups):
            first = grids + 4 * (_size(side, children) * n + place(k, side - 1, side))
            tail = _queue_group(table, tail, first, side, children, targets + 4 * (groups * n + k))
    return look_up(table, tail)


@inlined
def form_parts(table: Record, nodes: int, grids: int, count: int, children: int, targets: int) -> bool:
    """Do as `form_groups` for the nodes' grandchildren. The groups at the corners are children, and need no lookup."""
    tail, parts = table["queue"], _size(3, children)
    for n in range(count):
        own = node_at(table, word_at(nodes, n), children)
        for k in range(parts):
            first, target = grids + 4 * (children * children * n + place(k, 3, 4)), targets + 4 * (parts * n + k)
            x, y, z = k % 3, k // 3 % 3, k // 9
            if (x | y | z) & 1:
                tail = _queue_group(table, tail, first, 4, children, target)
            else:
                words_at(target)[0] = word_at(own, x // 2 + y + 2 * z)
    return look_up(table, tail)


@inlined
def copy_central_node(table: Record, first: int, children: int, target: int) -> None:
    """Write to `target` the key of the central half of the group that starts at `first`, in a grid of side 4."""
    for row in range(children // 2):
        at, inmost = place(2 * row, 2, 4), children - 1 - 2 * row
        west, east = node_at(table, word_at(first, at), children), node_at(table, word_at(first, at + 1), children)
        longs_at(target)[row] = halves(word_at(west, inmost), word_at(east, inmost - 1))
