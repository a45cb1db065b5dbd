"""HashLife's compiled core: interned squares, and what each becomes. Nothing here depends on the rule.

A square's number is 0 if it is empty, whatever its size; LEAF plus its index if it is a leaf; and otherwise
its index among the nodes. So leaves and nodes cannot be confused, and a node's quarters imply its level.

A node is NODE_WORDS 32-bit words: its quarters in reading order, its result, and its result's span. The result of a
node of level k is its central half after 2^e generations, where e is the store's exponent or k - 2, whichever is less;
the span is e + 1, or 0 before there is any result.

Under a circuit a leaf is 16x16 cells, with sixteen 16-bit rows for each plane. Under a decision tree it is 4x4 bytes.

Each kind has an open-addressed table whose slots hold the top half of a hash above an index, or 0.

Nothing is freed or moved during a call. When the room or the turn's work runs out the recursion unwinds, and the next
call finds its way back through the results that are already known. `frames` has a row for each level, in which the
square being worked on keeps its parts, so that a collection in between can keep them.

Most time goes on cache misses that depend on each other, so a cheaper hash or a larger base case gains nothing.
"""

from typing import Any

import numpy as np
from numba import from_dtype, int64, types
from numpy.typing import NDArray

from lifeplus.engines.hashlife.byte_leaves import step_by_tree
from lifeplus.engines.jit.compiling import compiled_as, inlined, inner
from lifeplus.engines.jit.intrinsics import call, longs_at, prefetch, words_at

LEAF = 1 << 31
NODE_WORDS = 6
RESULT, SPAN = 4, 5
UNFINISHED = -1
ROOM_PER_LEVEL = 16
"""No frame makes more nodes, or more leaves, than this."""

# A frame's row: the 4x4 sixteenths, the 3x3 overlapping parts, what those become, and the same again for 2x2.
# Each part is the 2x2 squares whose north-west one has its place in the grid before:
#
#     0  1  2  3        0 1 2
#     4  5  6  7   ->   3 4 5   ->   0 1
#     8  9 10 11        6 7 8        2 3
#    12 13 14 15
_NINE, _NINE_LATER, _FOUR, _FOUR_LATER, DONE = 16, 25, 34, 38, 42
_BETWEEN_QUARTERS = 1, 4, 5, 6, 9  # the sixteenths at which the five parts start that are not the node's own quarters
FRAME_WORDS = 43
_FIRST_STAGES, STAGES = 9, 13  # one for each of the nine parts, and then for each of the four
REHASH_LEAD = 16

TABLE = np.dtype(
    [
        ("items", np.int64),  # the address of the nodes or the leaves
        ("longs", np.int64),  # the 64-bit words of each
        ("count", np.int64),
        ("room", np.int64),
        ("slots", np.int64),  # an address
        ("shift", np.int64),  # a hash's top half, shifted right by this, is its first slot
    ]
)
STORE = np.dtype(
    [
        ("nodes", TABLE),
        ("leaves", TABLE),
        ("frames", np.int64),  # an address
        ("leaf_level", np.int64),
        ("kernel", np.int64),  # an address, or 0 under a decision tree
        ("tree", np.int64),  # the address of what `byte_leaves` needs
        ("root", np.int64),
        ("level", np.int64),  # of the root
        ("exponent", np.int64),
        ("work", np.int64),  # how many more results this turn may work out
    ]
)
Record = Any
_NODE_LONGS, _NODE_BYTES = NODE_WORDS // 2, 4 * NODE_WORDS
_LOW_HALF = 0xFFFFFFFF
_LEFT_HALVES = 0x00FF00FF00FF00FF


@inlined
def _hashed(first: int, second: int) -> int:
    mixed = first * 0x2545F4914F6CDD1D
    mixed = (mixed ^ (mixed >> 29) ^ second) * 0x5851F42D4C957F2D
    return (mixed ^ (mixed >> 32)) * 0x369DEA0F31A53F85 >> 32 & _LOW_HALF


@inlined
def _leaf_hash(rows: Any, longs: int) -> int:
    tag = 0
    for at in range(0, longs, 4):
        north = tag + rows[at] + rows[at + 1] * 0x1D8E4E27C47D124F + (rows[at + 1] >> 31)
        tag = _hashed(north, rows[at + 2] + _hashed(rows[at + 3], 0) * 0x1B873593)
    return tag


@inlined
def _differ(leaves: Any, first: int, second: int, longs: int) -> bool:
    differing = 0
    for at in range(0, longs, 4):
        for k in range(4):
            differing |= leaves[longs * first + at + k] ^ leaves[longs * second + at + k]
    return differing != 0


@inner
def _node(table: Record, north: int, south: int) -> int:
    """The square whose quarters are the halves of two words, western halves low."""
    if not north | south:
        return 0
    nodes, slots, tag = longs_at(table["items"]), longs_at(table["slots"]), _hashed(north, south)
    at = tag >> table["shift"]
    while slots[at]:
        node = slots[at] & _LOW_HALF
        own = _NODE_LONGS * node
        if slots[at] >> 32 & _LOW_HALF == tag and nodes[own] == north and nodes[own + 1] == south:
            return int(node)
        at = at + 1 & _LOW_HALF >> table["shift"]
    node = table["count"]
    own = _NODE_LONGS * node
    nodes[own], nodes[own + 1], nodes[own + RESULT // 2] = north, south, 0
    slots[at], table["count"] = tag << 32 | node, node + 1
    return int(node)


@inner
def _leaf(table: Record) -> int:
    """The leaf whose rows have been written just past the last one."""
    leaves, slots, longs = longs_at(table["items"]), longs_at(table["slots"]), table["longs"]
    if not _differ(leaves, table["count"], 0, longs):
        return 0
    tag = _leaf_hash(longs_at(table["items"] + 8 * longs * table["count"]), longs)
    at = tag >> table["shift"]
    while slots[at]:
        leaf = slots[at] & _LOW_HALF
        if slots[at] >> 32 & _LOW_HALF == tag and not _differ(leaves, table["count"], leaf, longs):
            return int(LEAF | leaf)
        at = at + 1 & _LOW_HALF >> table["shift"]
    slots[at] = tag << 32 | table["count"]
    table["count"] += 1
    return int(LEAF | table["count"] - 1)


@inlined
def _halves(west: int, east: int) -> int:
    return int(np.int64(west) | np.int64(east) << 32)


@inlined
def _pair(words: Any, at: int) -> int:
    return _halves(words[at], words[at + 1])


@inlined
def _leaf_address(store: Record, leaf: int) -> int:
    return int(store["leaves"]["items"] + 8 * store["leaves"]["longs"] * (np.int64(leaf) & ~LEAF))


@inner
def _centre(store: Record, words: Any, north: int, south: int, are_leaves: bool) -> int:
    """The central half of the square whose quarters are the pairs at `north` and `south` in `words`."""
    if not are_leaves:
        nodes = words_at(store["nodes"]["items"])
        upper = _halves(nodes[NODE_WORDS * words[north] + 3], nodes[NODE_WORDS * words[north + 1] + 2])
        lower = _halves(nodes[NODE_WORDS * words[south] + 1], nodes[NODE_WORDS * words[south + 1]])
        return _node(store["nodes"], upper, lower)
    rows = longs_at(_leaf_address(store, store["leaves"]["count"]))
    nw, ne = longs_at(_leaf_address(store, words[north])), longs_at(_leaf_address(store, words[north + 1]))
    sw, se = longs_at(_leaf_address(store, words[south])), longs_at(_leaf_address(store, words[south + 1]))
    if store["kernel"]:
        for plane in range(0, store["leaves"]["longs"], 4):
            for k in range(plane, plane + 2):  # a word is four rows
                rows[k] = nw[k + 2] >> 8 & _LEFT_HALVES | (ne[k + 2] & _LEFT_HALVES) << 8
                rows[k + 2] = sw[k] >> 8 & _LEFT_HALVES | (se[k] & _LEFT_HALVES) << 8
    else:
        for k in range(2):  # a word is a row
            rows[k], rows[k + 2] = nw[k + 2] >> 16 | (ne[k + 2] & 0xFFFF) << 16, sw[k] >> 16 | (se[k] & 0xFFFF) << 16
    return _leaf(store["leaves"])


@inlined
def _expect(table: Record, north: int, south: int) -> None:
    """Asking for several slots before reading any lets their cache misses overlap."""
    prefetch(table["slots"] + 8 * (_hashed(north, south) >> table["shift"]))


@inlined
def _has_room(store: Record) -> bool:
    spare = ROOM_PER_LEVEL * store["level"]
    nodes, leaves = store["nodes"], store["leaves"]
    return bool(nodes["count"] + spare < nodes["room"] and leaves["count"] + 2 * ROOM_PER_LEVEL < leaves["room"])


@inlined
def _result_of_leaves(store: Record, quarters: Any) -> int:
    """Step four leaves, and write their central half just past the last leaf."""
    north = _leaf_address(store, quarters[0]), _leaf_address(store, quarters[1])
    south = _leaf_address(store, quarters[2]), _leaf_address(store, quarters[3])
    generations = 1 << min(store["exponent"], store["leaf_level"] - 1)
    target = _leaf_address(store, store["leaves"]["count"])
    if store["kernel"]:
        call(store["kernel"], (*north, *south, generations, target))
    else:
        step_by_tree(store["tree"], (*north, *south), generations, target)
    return _leaf(store["leaves"])


@inlined
def _list_sixteenths(nodes: Any, quarters: Any, frame: Any) -> None:
    for k in range(16):
        frame[k] = nodes[NODE_WORDS * quarters[k // 8 * 2 + k % 4 // 2] + k // 4 % 2 * 2 + k % 2]


@inlined
def _form_nine(table: Record, quarters: Any, frame: Any) -> None:
    for at in _BETWEEN_QUARTERS:
        _expect(table, _pair(frame, at), _pair(frame, at + 4))
    frame[_NINE], frame[_NINE + 2] = quarters[0], quarters[1]
    frame[_NINE + 6], frame[_NINE + 8] = quarters[2], quarters[3]
    for at in _BETWEEN_QUARTERS:
        frame[_NINE + at - at // 4] = _node(table, _pair(frame, at), _pair(frame, at + 4))


@inlined
def _take_nine_centres(store: Record, frame: Any, level: int) -> None:
    """In place of the nine parts' results: a short step spends all its generations on the four parts."""
    for k in range(9):
        frame[_NINE_LATER + k] = _centre(store, frame, k + k // 3, k + k // 3 + 4, level == store["leaf_level"] + 2)


@inlined
def _form_four(table: Record, frame: Any) -> None:
    for at in _NINE_LATER, _NINE_LATER + 1, _NINE_LATER + 3, _NINE_LATER + 4:
        _expect(table, _pair(frame, at), _pair(frame, at + 3))
    for k in range(4):
        at = _NINE_LATER + k + k // 2
        frame[_FOUR + k] = _node(table, _pair(frame, at), _pair(frame, at + 3))


@inlined
def _places(stage: int) -> tuple[int, int]:
    """In the frame: of the part that a stage steps, and of its result."""
    if stage < _FIRST_STAGES:
        return _NINE + stage, _NINE_LATER + stage
    return _FOUR + stage - _FIRST_STAGES, _FOUR_LATER + stage - _FIRST_STAGES


@inlined
def _span(store: Record, level: int) -> int:
    return int(min(store["exponent"], level - 2) + 1)


@inlined
def _remembered(store: Record, own: Any, level: int, result: int) -> int:
    own[RESULT], own[SPAN] = result, _span(store, level)
    return result


@compiled_as(int64(from_dtype(STORE), int64, int64))
def _result(store: Record, node: int, level: int) -> int:
    """Of a non-empty node that has none for this span yet; or UNFINISHED."""
    store["work"] -= 1
    if store["work"] < 0 or not _has_room(store):
        return UNFINISHED
    table = store["nodes"]
    nodes, own = words_at(table["items"]), words_at(table["items"] + _NODE_BYTES * node)
    if level == store["leaf_level"] + 1:
        return _remembered(store, own, level, _result_of_leaves(store, own))

    frame, is_full_step = words_at(store["frames"] + 4 * FRAME_WORDS * level), store["exponent"] >= level - 2
    _list_sixteenths(nodes, own, frame)
    if is_full_step:
        _form_nine(table, own, frame)
    else:
        _take_nine_centres(store, frame, level)
    span = _span(store, level - 1)
    for stage in range(0 if is_full_step else _FIRST_STAGES, STAGES):
        if stage == _FIRST_STAGES:
            _form_four(table, frame)
        source, target = _places(stage)
        part = _halves(frame[source], 0)
        later = _halves(nodes[NODE_WORDS * part + RESULT], 0)
        if part and nodes[NODE_WORDS * part + SPAN] != span:
            later = _result(store, part, level - 1)
            if later == UNFINISHED:
                frame[DONE] = stage
                return UNFINISHED
        frame[target] = later
    return _remembered(store, own, level, _node(table, _pair(frame, _FOUR_LATER), _pair(frame, _FOUR_LATER + 2)))


@inner
def _is_central(store: Record) -> bool:
    """Whether all cells lie in the middle quarter of the root's side, and so cannot leave its central half."""
    nodes = words_at(store["nodes"]["items"])
    for quarter in range(4):
        square = nodes[NODE_WORDS * store["root"] + quarter]
        for _ in range(2):
            for part in range(4):
                if part != 3 - quarter and nodes[NODE_WORDS * square + part]:
                    return False
            square = nodes[NODE_WORDS * square + 3 - quarter]
    return True


@compiled_as(types.boolean(from_dtype(STORE)))
def jump(store: Record) -> bool:
    """Work on taking the root through 2^exponent generations, and say whether that is done. Its centre stays put."""
    table = store["nodes"]
    while store["level"] < max(store["exponent"] + 3, store["leaf_level"] + 3) or not _is_central(store):
        if not _has_room(store):
            return False
        own = words_at(table["items"] + _NODE_BYTES * store["root"])
        nw, ne = _node(table, 0, _halves(0, own[0])), _node(table, 0, _halves(own[1], 0))
        sw, se = _node(table, _halves(0, own[2]), 0), _node(table, _halves(own[3], 0), 0)
        store["root"] = _node(table, _halves(nw, ne), _halves(sw, se))
        store["level"] += 1
    result = _result(store, store["root"], store["level"]) if store["root"] else 0
    if result != UNFINISHED:
        store["root"], store["level"] = result, store["level"] - 1
    return bool(result != UNFINISHED)


@compiled_as(types.void(from_dtype(TABLE), int64[:, ::1], int64[::1]))
def intern(table: Record, squares: NDArray[np.int64], numbers: NDArray[np.int64]) -> None:
    """Number some leaves, given whole, or nodes, given as two words."""
    for k in range(len(squares)):
        if squares.shape[1] == 2:
            numbers[k] = _node(table, squares[k, 0], squares[k, 1])
        else:
            for word in range(table["longs"]):
                longs_at(table["items"])[table["longs"] * table["count"] + word] = squares[k, word]
            numbers[k] = _leaf(table)


@compiled_as(types.void(from_dtype(TABLE), types.boolean, int64[::1]))
def rehash(table: Record, are_leaves: bool, tags: NDArray[np.int64]) -> None:
    """Fill empty slots. Each is asked for some turns before it is written, while its hash waits in `tags`."""
    slots, mask = longs_at(table["slots"]), _LOW_HALF >> table["shift"]
    for index in range(1, table["count"] + REHASH_LEAD):
        if index > REHASH_LEAD:
            at = tags[index % REHASH_LEAD] >> table["shift"]
            while slots[at]:
                at = at + 1 & mask
            slots[at] = tags[index % REHASH_LEAD] << 32 | index - REHASH_LEAD
        if index < table["count"]:
            words = longs_at(table["items"] + 8 * table["longs"] * index)
            tags[index % REHASH_LEAD] = _leaf_hash(words, table["longs"]) if are_leaves else _hashed(words[0], words[1])
            prefetch(table["slots"] + 8 * (tags[index % REHASH_LEAD] >> table["shift"]))
