"""HashLife's compiled recursion, which computes what each block becomes. Nothing here depends on the rule.

A node's last two words are its result and the span of that result. The result of a node of level k is its central half
after 2^e generations, where e is the lesser of the store's exponent and k - 2. The span is e + 1, or 0 if the node has
no result yet. A result is computed in two stages. The node is divided into overlapping parts, 3 along each axis. Their
results are joined into inner parts, 2 along each axis, and the results of the inner parts make the node's result.

Nothing is freed or moved during a turn. When any thread runs out of room or of work, the recursions of all threads
unwind, and the next turn quickly returns to the same place through the results that are already known. Each level has
a frame, in which the block being computed keeps its grandchildren, its parts and their results, so that a garbage
collection between turns keeps them. The last word of a frame is the number of parts that were finished.

Every thread starts from the root, as in the ABDADA search of game trees. A thread records in `busy` which large nodes
it is working on. It postpones the parts that another thread has begun, and finally descends into those to help. `busy`
is only a hint: two threads that compute the same result get the same block number.

Most time goes on cache misses that depend on each other, so a cheaper hash or a larger base case gains nothing.
"""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import NamedTuple

from numba import from_dtype, int64, types

from lifeplus.engines.hashlife import cubes, squares
from lifeplus.engines.hashlife.tables import LOW_HALF, STORE, halves, intern_next_item, item_at
from lifeplus.engines.jit.compiling import compiled, compiled_as, inlined, inner, named_for
from lifeplus.engines.jit.intrinsics import greatest, least, load_acquire, store_release, word_at, words_at
from lifeplus.engines.jit.numba_internals import compile_now
from lifeplus.engines.jit.records import Record

UNFINISHED = -1
BUSY_NODES = 4096
_LEVELS_NOT_SHARED = 2  # levels above the leaves, where repeating work is quicker than recording it in `busy`
_STORE = from_dtype(STORE)


class Core(NamedTuple):
    """The compiled recursion for 2D or for 3D, and the sizes that its memory needs."""

    children: int
    stages: int
    """The number of parts and inner parts of a node."""
    frame_words: int
    room_per_level: int
    """The most nodes, and the most leaves, that one frame can create."""
    widen: Callable[[Record], bool]
    """Surround the root with the empty space that a jump needs, keeping its centre. Returns False if out of room."""
    result: Callable[[Record, int, int], int]
    """Given a non-empty node and its level, compute and return its result for the current span, or UNFINISHED."""


@inlined
def _has_room(store: Record, room_per_level: int) -> bool:
    nodes, leaves = store["nodes"], store["leaves"]
    has_nodes = nodes["next"] + room_per_level * store["level"] < nodes["end"]
    return bool(has_nodes and leaves["next"] + 2 * room_per_level < leaves["end"])


@inlined
def _span(store: Record, level: int) -> int:
    return int(least(store["exponent"], level - 2) + 1)


@inlined
def _result_at(store: Record, node: int, node_words: int) -> int:
    return int(store["nodes"]["items"] + 4 * (node_words * (node + 1) - 2))


@inlined
def _known_result(store: Record, node: int, level: int, node_words: int) -> int:
    """Return the node's stored result for the current span, or UNFINISHED if it has none."""
    word = load_acquire(_result_at(store, node, node_words))
    return int(word & LOW_HALF if word >> 32 == _span(store, level) or not node else UNFINISHED)


@inlined
def _busy_address(store: Record, node: int) -> int:
    """Return the address of the word that holds a node's number while a thread is working on that node."""
    return int(store["busy"] + 8 * (node & BUSY_NODES - 1))


@inlined
def _part_for_turn(store: Record, turn: int, count: int) -> int:
    """Return which part this thread takes at that turn. Threads start at different parts, and half go backwards."""
    part = (turn + (store["thread"] >> 1)) % count if store["thread"] > 1 else turn
    return int(count - 1 - part if store["thread"] & 1 else part)


@inner
def _is_central(store: Record, children: int) -> bool:
    """Return whether all cells lie in the middle quarter of the root's side, and so cannot leave its central half."""
    for child in range(children):
        block, inmost = word_at(item_at(store["nodes"], store["root"]), child), children - 1 - child
        for _ in range(2):
            for k in range(children):
                if k != inmost and word_at(item_at(store["nodes"], block), k):
                    return False
            block = word_at(item_at(store["nodes"], block), inmost)
    return True


@cache
def core_for(dimensions: int) -> Core:
    return _core(squares if dimensions == 2 else cubes)


def _core(shape: ModuleType) -> Core:
    children, parts, node_words = shape.CHILDREN, shape.PARTS, shape.NODE_WORDS
    first_part, room = children**2, children**2
    first_inner = first_part + 2 * parts
    done = first_inner + 2 * children

    @compiled
    @named_for(shape)
    def result(store: Record, node: int, level: int) -> int:
        store["work"] -= 1
        if store["work"] < 0 or not _has_room(store, room) or load_acquire(store["stop"]):
            return UNFINISHED
        table, leaves = store["nodes"], store["leaves"]
        own = words_at(table["items"] + 4 * node_words * node)
        frame = words_at(store["frames"] + 4 * (done + 1) * level)
        if level == store["leaf_level"] + 1:
            shape.step_leaves(store, own, 1 << _span(store, level) - 1, item_at(leaves, leaves["next"]))
            later = intern_next_item(leaves)
        else:
            is_full_step = store["exponent"] >= level - 2
            shape.list_grandchildren(words_at(table["items"]), own, frame)
            if is_full_step:
                shape.form_parts(table, own, frame)
            else:  # a short step spends all its generations on the inner parts
                shape.take_centres(store, frame, level == store["leaf_level"] + 2)
            shares = table["is_shared"] and level - 1 > store["leaf_level"] + _LEVELS_NOT_SHARED
            for half in range(0 if is_full_step else 1, 2):
                if half:
                    shape.form_inner_parts(table, frame)
                first, count, put_off = first_inner if half else first_part, children if half else parts, 0
                for turn in range(2 * count if shares else count):
                    is_second_round = turn >= count
                    k = _part_for_turn(store, turn - count if is_second_round else turn, count)
                    if is_second_round and not put_off >> k & 1:
                        continue
                    part = halves(frame[first + k], 0)
                    later = _known_result(store, part, level - 1, node_words)
                    if later == UNFINISHED:
                        if shares and not is_second_round:
                            if load_acquire(_busy_address(store, part)) == part:
                                put_off |= 1 << k
                                continue
                            store_release(_busy_address(store, part), part)
                        later = result(store, part, level - 1)
                        if later == UNFINISHED:
                            frame[done] = parts * half + least(turn, count - 1)
                            return UNFINISHED
                    frame[first + count + k] = later
            later = shape.node_of_children(table, frame, first_inner + children)
        store_release(_result_at(store, node, node_words), halves(later, _span(store, level)))
        return later

    @compiled_as(types.boolean(_STORE))
    @named_for(shape)
    def widen(store: Record) -> bool:
        table, spare = store["nodes"], words_at(store["frames"])  # no node has level 0, so that frame is free
        while store["level"] < greatest(store["exponent"], store["leaf_level"]) + 3 or not _is_central(store, children):
            if not _has_room(store, room):
                return False
            for child in range(children):
                for k in range(children):
                    spare[k] = word_at(item_at(table, store["root"]), child) if k == children - 1 - child else 0
                spare[children + child] = shape.node_of_children(table, spare, 0)
            store["root"], store["level"] = shape.node_of_children(table, spare, children), store["level"] + 1
        return True

    # `result` is recursive, so it can be compiled only once it is defined
    compile_now(result, int64(_STORE, int64, int64))
    return Core(children, parts + children, done + 1, room, widen, result)
