"""HashLife's compiled core: what each square becomes. Nothing here depends on the rule.

A node's last two words are its result and its result's span. The result of a node of level k is its central half after
2^e generations, where e is the store's exponent or k - 2, whichever is less; the span is e + 1, or 0 before there is
any result.

Nothing is freed or moved during a turn. When any thread's room or work runs out all their recursions unwind, and the
next turn finds its way back through the results that are already known. `frames` has a row for each level, in which the
square being worked on keeps its parts, so that a collection in between can keep them.

Every thread starts from the root, as in the ABDADA search of game trees. It says in `busy` which large nodes it is
working on, leaves until last the parts that another has begun, and then goes down into those to help. That is only a
hint: two threads that work out one result get the same number.

Most time goes on cache misses that depend on each other, so a cheaper hash or a larger base case gains nothing.
"""

from typing import Any

import numpy as np
from numba import from_dtype, int64, types

from lifeplus.engines.hashlife.byte_leaves import step_by_tree
from lifeplus.engines.hashlife.tables import LEAF, LOW_HALF, NODE_WORDS, TABLE, expect, leaf_of, node_of
from lifeplus.engines.jit.compiling import compiled_as, inlined, inner
from lifeplus.engines.jit.intrinsics import call, load_acquire, longs_at, store_release, words_at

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
STAGES = 13  # one for each of the nine parts, and then for each of the four
BUSY_NODES = 4096
_LEVELS_NOT_SHARED = 2  # above the leaves; so little work is quicker done twice than announced

STORE = np.dtype(  # each thread has its own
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
        ("thread", np.int64),
        ("stop", np.int64),  # the address of a flag that all threads share
        ("busy", np.int64),  # likewise, of BUSY_NODES nodes
    ]
)
Record = Any
_NODE_BYTES = 4 * NODE_WORDS
_LEFT_HALVES = 0x00FF00FF00FF00FF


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
        return node_of(store["nodes"], upper, lower)
    rows = longs_at(_leaf_address(store, store["leaves"]["next"]))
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
    return leaf_of(store["leaves"])


@inlined
def _has_room(store: Record) -> bool:
    nodes, leaves = store["nodes"], store["leaves"]
    has_nodes = nodes["next"] + ROOM_PER_LEVEL * store["level"] < nodes["end"]
    return bool(has_nodes and leaves["next"] + 2 * ROOM_PER_LEVEL < leaves["end"])


@inlined
def _result_of_leaves(store: Record, quarters: Any) -> int:
    """Step four leaves, and intern their central half."""
    north = _leaf_address(store, quarters[0]), _leaf_address(store, quarters[1])
    south = _leaf_address(store, quarters[2]), _leaf_address(store, quarters[3])
    generations = 1 << min(store["exponent"], store["leaf_level"] - 1)
    target = _leaf_address(store, store["leaves"]["next"])
    if store["kernel"]:
        call(store["kernel"], (*north, *south, generations, target))
    else:
        step_by_tree(store["tree"], (*north, *south), generations, target)
    return leaf_of(store["leaves"])


@inlined
def _list_sixteenths(nodes: Any, quarters: Any, frame: Any) -> None:
    for k in range(16):
        frame[k] = nodes[NODE_WORDS * quarters[k // 8 * 2 + k % 4 // 2] + k // 4 % 2 * 2 + k % 2]


@inlined
def _form_nine(table: Record, quarters: Any, frame: Any) -> None:
    for at in _BETWEEN_QUARTERS:
        expect(table, _pair(frame, at), _pair(frame, at + 4))
    frame[_NINE], frame[_NINE + 2] = quarters[0], quarters[1]
    frame[_NINE + 6], frame[_NINE + 8] = quarters[2], quarters[3]
    for at in _BETWEEN_QUARTERS:
        frame[_NINE + at - at // 4] = node_of(table, _pair(frame, at), _pair(frame, at + 4))


@inlined
def _take_nine_centres(store: Record, frame: Any, level: int) -> None:
    """In place of the nine parts' results: a short step spends all its generations on the four parts."""
    for k in range(9):
        frame[_NINE_LATER + k] = _centre(store, frame, k + k // 3, k + k // 3 + 4, level == store["leaf_level"] + 2)


@inlined
def _form_four(table: Record, frame: Any) -> None:
    for at in _NINE_LATER, _NINE_LATER + 1, _NINE_LATER + 3, _NINE_LATER + 4:
        expect(table, _pair(frame, at), _pair(frame, at + 3))
    for k in range(4):
        at = _NINE_LATER + k + k // 2
        frame[_FOUR + k] = node_of(table, _pair(frame, at), _pair(frame, at + 3))


@inlined
def _span(store: Record, level: int) -> int:
    return int(min(store["exponent"], level - 2) + 1)


@inlined
def _known(store: Record, node: int, level: int) -> int:
    """Its result for this span, or UNFINISHED."""
    word = load_acquire(store["nodes"]["items"] + _NODE_BYTES * node + 4 * RESULT)
    return int(word & LOW_HALF if word >> 32 == _span(store, level) or not node else UNFINISHED)


@inlined
def _remembered(store: Record, node: int, level: int, result: int) -> int:
    store_release(store["nodes"]["items"] + _NODE_BYTES * node + 4 * RESULT, _halves(result, _span(store, level)))
    return result


@inlined
def _busy(store: Record, node: int) -> int:
    """The address that holds the node while a thread is working on it."""
    return int(store["busy"] + 8 * (node & BUSY_NODES - 1))


@inlined
def _in_turn(store: Record, turn: int, count: int) -> int:
    """Threads start from different parts, and go both ways."""
    part = (turn + (store["thread"] >> 1)) % count if store["thread"] > 1 else turn
    return int(count - 1 - part if store["thread"] & 1 else part)


@compiled_as(int64(from_dtype(STORE), int64, int64))
def _result(store: Record, node: int, level: int) -> int:
    """Of a non-empty node that has none for this span yet; or UNFINISHED."""
    store["work"] -= 1
    if store["work"] < 0 or not _has_room(store) or load_acquire(store["stop"]):
        return UNFINISHED
    table = store["nodes"]
    own = words_at(table["items"] + _NODE_BYTES * node)
    if level == store["leaf_level"] + 1:
        return _remembered(store, node, level, _result_of_leaves(store, own))

    frame, is_full_step = words_at(store["frames"] + 4 * FRAME_WORDS * level), store["exponent"] >= level - 2
    _list_sixteenths(words_at(table["items"]), own, frame)
    if is_full_step:
        _form_nine(table, own, frame)
    else:
        _take_nine_centres(store, frame, level)
    shares = table["is_shared"] and level - 1 > store["leaf_level"] + _LEVELS_NOT_SHARED
    for half in range(0 if is_full_step else 1, 2):
        if half:
            _form_four(table, frame)
        first, count, put_off = _FOUR if half else _NINE, 4 if half else 9, 0
        for turn in range(2 * count if shares else count):
            is_second_round = turn >= count
            k = _in_turn(store, turn - count if is_second_round else turn, count)
            if is_second_round and not put_off >> k & 1:
                continue
            part = _halves(frame[first + k], 0)
            later = _known(store, part, level - 1)
            if later == UNFINISHED:
                if shares and not is_second_round:
                    if load_acquire(_busy(store, part)) == part:
                        put_off |= 1 << k
                        continue
                    store_release(_busy(store, part), part)
                later = _result(store, part, level - 1)
                if later == UNFINISHED:
                    frame[DONE] = 9 * half + min(turn, count - 1)
                    return UNFINISHED
            frame[first + count + k] = later
    return _remembered(store, node, level, node_of(table, _pair(frame, _FOUR_LATER), _pair(frame, _FOUR_LATER + 2)))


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
def widen(store: Record) -> bool:
    """Surround the root with the space that a jump needs, and say whether there was room to. Its centre stays put."""
    table = store["nodes"]
    while store["level"] < max(store["exponent"] + 3, store["leaf_level"] + 3) or not _is_central(store):
        if not _has_room(store):
            return False
        own = words_at(table["items"] + _NODE_BYTES * store["root"])
        nw, ne = node_of(table, 0, _halves(0, own[0])), node_of(table, 0, _halves(own[1], 0))
        sw, se = node_of(table, _halves(0, own[2]), 0), node_of(table, _halves(own[3], 0), 0)
        store["root"] = node_of(table, _halves(nw, ne), _halves(sw, se))
        store["level"] += 1
    return True


@compiled_as(int64(from_dtype(STORE)))
def take_turn(store: Record) -> int:
    """The root's result, or UNFINISHED. Either way the other threads stop."""
    result = _result(store, store["root"], store["level"])
    store_release(store["stop"], 1)
    return result
