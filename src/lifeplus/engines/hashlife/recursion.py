"""HashLife's compiled recursion, which computes what each block becomes. Nothing here depends on the rule.

A node's last two words are its result and the span of that result. The result of a node of level k is its central half
after 2^e generations, where e is the lesser of the store's exponent and k - 2. The span is e + 1, or 0 if the node has
no result yet. A result is computed in two stages. The node is divided into overlapping parts, 3 along each axis. Their
results are joined into inner parts, 2 along each axis, and the results of the inner parts make the node's result.

The lookups for one node depend on each other, and each waits for memory. So the recursion takes a batch of nodes of
one level through each stage together. Their cache misses then overlap, and few branches depend on what is loaded.

Nothing is freed or moved during a turn. When any thread runs out of room or of work, the recursions of all threads
unwind, and the next turn quickly returns to the same place through the results that are already known. Each level has
a frame, so that a garbage collection between turns keeps what is under way. A frame holds the batch, its results, its
grandchildren, its parts, their results, its inner parts, and their results.

A thread claims each node that it puts in a batch, so that the node is not put there twice. Every thread starts from the
root, as in the ABDADA search of game trees, and the claims of large nodes are shared. A thread postpones the nodes that
another has claimed, and finally descends into those to help. A claim is only a hint, which a later one may overwrite:
computing a result twice gives the same block number.
"""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import NamedTuple

from numba import from_dtype, int64, types

from lifeplus.engines.hashlife import cubes, grids, squares
from lifeplus.engines.hashlife.tables import LOW_HALF, STORE, enqueue, halves, item_at, look_up
from lifeplus.engines.jit.compiling import compiled, compiled_as, inlined, inner, named_for
from lifeplus.engines.jit.intrinsics import (
    greatest,
    least,
    load_acquire,
    store_release,
    word_at,
    words_at,
)
from lifeplus.engines.jit.numba_internals import compile_now
from lifeplus.engines.jit.records import Record

CLAIMS = 4096
_LEVELS_NOT_SHARED = 2  # levels above the leaves, where repeating work is quicker than sharing the claims
_STORE = from_dtype(STORE)


class Core(NamedTuple):
    """The compiled recursion for 2D or for 3D, and the sizes that its memory needs."""

    children: int
    parts: int
    frame_words: int
    """The 32-bit words that a frame needs for each node of its batch."""
    widen: Callable[[Record], bool]
    """Surround the root with the empty space that a jump needs, keeping its centre. Returns False if out of room."""
    find_results: Callable[[Record, int, int, int], bool]
    """Given the address, count and level of some nodes, write their results after them, unless the turn ends first.

    Returns whether all the results were found. Otherwise each missing result is written as 0.
    """


@inlined
def _span(store: Record, level: int) -> int:
    return int(least(store["exponent"], level - 2) + 1)


@inlined
def _result_at(store: Record, node: int, children: int) -> int:
    return grids.node_at(store["nodes"], node, children) + 4 * children


@inlined
def _list_unknown(store: Record, nodes: int, count: int, span: int, children: int, indices: int) -> int:
    """Write to `indices` the index of each node whose result is unknown, and return how many there are."""
    unknown = 0
    for k in range(count):
        node, words_at(indices)[unknown] = word_at(nodes, k), k
        unknown += (load_acquire(_result_at(store, node, children)) >> 32 != span) & (node != 0)
    return unknown


@inlined
def _keep_results(store: Record, batch: int, count: int, span: int, children: int) -> None:
    """Store in the nodes of a batch the results that follow the batch."""
    for k in range(count):
        store_release(_result_at(store, word_at(batch, k), children), halves(word_at(batch, count + k), span))
    store["work"] -= count


@inlined
def _copy_results(store: Record, nodes: int, count: int, span: int, children: int) -> None:
    """Write after the nodes the result of each, or 0 if it is unknown."""
    for k in range(count):
        word = load_acquire(_result_at(store, word_at(nodes, k), children))
        words_at(nodes)[count + k] = word if word >> 32 == span else 0


@inlined
def _claim(store: Record, node: int, is_shared: bool, is_helping: bool) -> bool:
    """Claim a node, and return whether this thread should compute its result.

    A thread skips a node that it has claimed before. Unless it is helping, it also skips one that another has claimed.
    """
    address = (store["shared_claims"] if is_shared else store["own_claims"]) + 8 * (node & CLAIMS - 1)
    claim, own = load_acquire(address), halves(node, store["thread"])
    is_free = claim != own if is_helping else claim & LOW_HALF != node
    store_release(address, own if is_free else claim)
    return bool(is_free)


@inlined
def _fill_batch(
    store: Record, nodes: int, indices: int, unknown: int, taken: int, is_shared: bool, is_helping: bool, batch: int
) -> tuple[int, int]:
    """Claim a batch from the unknown nodes, after the first `taken`. Return the batch's size, and the new `taken`.

    Half of the threads go through the nodes backwards, so that they meet the others less often.
    """
    count, most = 0, store["shared_batch"] if is_shared else store["batch"]
    while taken < unknown and count < most:
        node = word_at(nodes, word_at(indices, unknown - 1 - taken if store["thread"] & 1 else taken))
        words_at(batch)[count] = node
        count += _claim(store, node, is_shared, is_helping)
        taken += 1
    return count, taken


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
    children, parts = shape.CHILDREN, shape.PARTS
    frame_words = 2 + children**2 + 2 * parts + 2 * children

    @inlined
    @named_for(shape)
    def step_leaves(store: Record, batch: int, count: int, generations: int, targets: int) -> bool:
        """Write the results of a batch of the smallest nodes, and return whether there was room."""
        leaves = store["leaves"]
        tail = leaves["queue"]
        for n in range(count):
            own = words_at(grids.node_at(store["nodes"], word_at(batch, n), children))
            shape.step_leaves(store, own, generations, tail)
            tail = enqueue(leaves, tail, leaves["key"], targets + 4 * n)
        return look_up(leaves, tail)

    @inlined
    @named_for(shape)
    def take_centres(store: Record, grandchildren: int, count: int, level: int, targets: int) -> bool:
        """Write the central half of each part in place of its result, and return whether there was room."""
        are_leaves = level == store["leaf_level"] + 2
        table = store["leaves"] if are_leaves else store["nodes"]
        tail = table["queue"]
        for n in range(count):
            for k in range(parts):
                first = grandchildren + 4 * (children**2 * n + grids.place(k, 3, 4))
                target = targets + 4 * (parts * n + k)
                if are_leaves:
                    shape.copy_central_leaf(store, words_at(first), tail)
                    tail = enqueue(table, tail, table["key"], target)
                else:
                    grids.copy_central_node(table, first, children, tail)
                    tail = enqueue(table, tail, children // 2, target)
        return look_up(table, tail)

    @compiled
    @named_for(shape)
    def find_results(store: Record, nodes: int, total: int, level: int) -> bool:
        table, span, is_full_step = store["nodes"], _span(store, level), store["exponent"] >= level - 2
        batch = store["frames"] + 4 * frame_words * store["batch"] * level
        indices = nodes + 4 * total  # the place of the results is free until the end
        is_shared = table["is_shared"] and level > store["leaf_level"] + _LEVELS_NOT_SHARED
        is_done = True
        for is_helping in range(1 + is_shared):
            unknown, taken = _list_unknown(store, nodes, total, span, children, indices), 0
            while is_done and taken < unknown:
                first = taken
                count, taken = _fill_batch(store, nodes, indices, unknown, first, is_shared, is_helping != 0, batch)
                results, grandchildren = batch + 4 * count, batch + 8 * count
                outer = grandchildren + 4 * children**2 * count
                outer_later, inner = outer + 4 * parts * count, outer + 8 * parts * count
                inner_later, stage, store["share"] = inner + 4 * children * count, 0, 0
                if store["work"] <= 0 or load_acquire(store["stop"]):
                    is_done = False
                elif level == store["leaf_level"] + 1:
                    is_done = step_leaves(store, batch, count, 1 << span - 1, results)
                else:
                    grids.list_grandchildren(table, batch, count, children, grandchildren)
                    if is_full_step:
                        is_done = grids.form_parts(table, batch, grandchildren, count, children, outer)
                        is_done = is_done and find_results(store, outer, parts * count, level - 1)
                    else:  # a short step spends all its generations on the inner parts
                        is_done = take_centres(store, grandchildren, count, level, outer_later)
                    if is_done:
                        stage, is_done = 1, grids.form_groups(table, outer_later, count, 3, children, inner)
                        is_done = is_done and find_results(store, inner, children * count, level - 1)
                        is_done = is_done and grids.form_groups(table, inner_later, count, 2, children, results)
                if is_done:
                    _keep_results(store, batch, count, span, children)
                else:
                    share = (stage + store["share"]) / 2 if is_full_step else store["share"]
                    start, end = word_at(indices, first), word_at(indices, taken) if taken < unknown else total
                    store["share"] = (start + share * (end - start)) / total
        _copy_results(store, nodes, total, span, children)
        return is_done

    @compiled_as(types.boolean(_STORE))
    @named_for(shape)
    def widen(store: Record) -> bool:
        """Frame 0 must be clear. Each child of the root becomes the inmost corner of an otherwise empty group."""
        table, groups = store["nodes"], store["frames"]
        wider = groups + 4 * children**2
        while store["level"] < greatest(store["exponent"], store["leaf_level"]) + 3 or not _is_central(store, children):
            for child in range(children):
                inmost = children - 1 - child
                words_at(groups)[children * child + inmost] = word_at(item_at(table, store["root"]), child)
            has_room = grids.form_groups(table, groups, children, 2, children, wider)
            if not (has_room and grids.form_groups(table, wider, 1, 2, children, wider + 4 * children)):
                return False
            store["root"], store["level"] = word_at(wider, children), store["level"] + 1
        return True

    # `find_results` is recursive, so it can be compiled only once it is defined
    compile_now(find_results, types.boolean(_STORE, int64, int64, int64))
    return Core(children, parts, frame_words, widen, find_results)
