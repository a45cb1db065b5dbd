"""The compiled depth-first search of branches. Nothing here depends on the rule.

Let P be the number of phases. The row at place n is the `below` of the rows at n - 2P and n - P, so it is bound as soon
as the next generation of the row at n - P is placed. That is well before n itself is reached, and the search uses the
time to look ahead. Placing a row does three things:

1. The row is a result, so it binds a later place. That place's *options* are listed.
2. Each option could give only certain results. Their union is the set that is *allowed* at the place of the options'
   next generation, and will cut down the options there. So what is known is handed on through all the generations.
3. The row is also a `middle`. Of the options for its own next generation, the *candidates* are those that leave an
   allowed row below it. If there are none, the row is taken back.

Each step removes only rows that no ship can have there. Checking the options again after later rows are placed, and a
table of dead ends that were met before, were both measured to cost more than they save.
"""

from collections.abc import Iterator

import numpy as np

from lifeplus.engines.jit.compiling import compiled, inlined, inner
from lifeplus.engines.jit.intrinsics import bytes_at, greatest, longs_at, records_of
from lifeplus.engines.jit.records import Record, integers, new_record, point_at, set_fields
from lifeplus.find.rows.branches import AT_LIMIT, HEAD, OPEN, SHIP, Branches, branch_type, limit_of
from lifeplus.find.rows.strips import Paths, Strip
from lifeplus.find.rows.tables import has_row_below, list_rows_below, results_word, tables_for
from lifeplus.jobs.workers import CancelFlag

_MOST_GIVEN = 64  # A branch's turn ends when it has given so many branches or ships.
_HEAD_BYTES = HEAD.itemsize

_PLACE = integers(
    "earlier", "later", "flips", "looks_ahead",
    "row", "latest_live", "options", "options_end", "candidates", "candidates_end", "next_candidate", "free",
)  # fmt: skip
"""What the search knows of one place in the sequence.

The first four fields are fixed: the places of the row's previous and next generations, whether the next is held as its
mirror image, and whether the options of the next are listed by the time that this row is placed.

`latest_live` is the last place up to this one whose row is not empty. The options and the candidates are lists in one
stack, and the other fields are addresses in it. Placing this row writes its lists from `free` on.
"""
_SEARCH = integers(
    "phases", "cut", "limit", "rows_in_a_turn", "places", "allowed", "stack",
    "branch_bytes", "given", "given_count", "longest", "longest_length", "tried", "cancelled",
)  # fmt: skip
"""`allowed` has a set of rows for each place. `given` has the branches that the turns give back."""
_place_at, _head_at, _row_at = records_of(_PLACE), records_of(HEAD), records_of(np.dtype([("row", np.uint16)]))


class Explorer:
    """Gives some open branches a turn each. It is for one thread.

    Whenever a path reaches the limit, the rest of the search below its first `cut` rows becomes a branch of its own.
    What a turn gives depends only on its branch, and not on the turns before it.
    """

    def __init__(self, rule: bytes, strip: Strip, branches: Branches, cut: int, rows_in_a_turn: int) -> None:
        self._tables, self._branches = tables_for(rule, strip), np.ascontiguousarray(branches)
        limit, phases = limit_of(branches), strip.phases
        numbers = np.arange(limit + phases)
        later = strip.later(numbers)
        self.places = np.zeros(limit + 2 * phases, _PLACE)
        self.places["earlier"][later] = numbers
        fixed = self.places[: len(numbers)]
        fixed["later"], fixed["flips"] = later, strip.flips(numbers)
        fixed["looks_ahead"] = strip.later(later - phases) <= numbers
        self.allowed = np.empty((len(numbers), self._tables.record["words"]), np.int64)
        depth = limit + 2 * phases - int(branches["root"].min(initial=limit))
        self.stack = np.empty(2 * depth << strip.columns, np.int64)  # Very little of it is ever touched.
        self.given, self.longest = np.empty(4 * _MOST_GIVEN, branch_type(limit)), np.empty(limit, np.uint16)
        self._search = new_record(_SEARCH)
        set_fields(self._search, phases=phases, cut=cut, limit=limit, rows_in_a_turn=rows_in_a_turn)
        set_fields(self._search, branch_bytes=branches.itemsize)
        point_at(self._search, self)

    @property
    def tried(self) -> int:
        return int(self._search["tried"])

    @property
    def longest_path(self) -> Paths:
        """The longest path so far. If several are equally long, it is the first."""
        return self.longest[: self._search["longest_length"]]

    def turns(self, cancelled: CancelFlag) -> Iterator[Branches]:
        """Yield what is left of the branches, and the ships, in portions. A turn that meets a ship ends its portion."""
        search, waiting = self._search, self._branches
        while len(waiting) and not cancelled[0]:
            set_fields(search, given_count=0, cancelled=cancelled.ctypes.data)
            waiting = waiting[_take_turns(search, self._tables.record, waiting.ctypes.data, len(waiting)) :]
            yield self.given[: search["given_count"]].copy()


@inlined
def _as_held(tables: Record, row: int, flips: int) -> int:
    return int(longs_at(tables["mirrored"])[row] if flips else row)


@inlined
def _allowed_at(search: Record, tables: Record, n: int) -> int:
    return int(search["allowed"] + 8 * n * tables["words"])


@inlined
def _place_row(search: Record, tables: Record, n: int, row: int) -> bool:
    """Put a row at place n and look ahead, in the module's three steps. Return whether the path may go on."""
    places, phases = search["places"], search["phases"]
    here = _place_at(places, n)
    here["row"] = row
    here["latest_live"] = n if row else _place_at(places, n - 1)["latest_live"]

    earlier = here["earlier"]
    parent, bound = _place_at(places, earlier), _place_at(places, earlier + phases)
    above, middle, flips = _place_at(places, earlier - phases)["row"], parent["row"], parent["flips"]
    options, allowed = here["free"], _allowed_at(search, tables, earlier + phases)
    count = list_rows_below(tables, above, middle, _as_held(tables, row, flips), allowed, options)
    free = options + 8 * count
    bound["options"] = bound["candidates"] = options
    bound["options_end"] = bound["candidates_end"] = free

    allowed, middle = _allowed_at(search, tables, n + phases), _as_held(tables, middle, flips)
    for word in range(tables["words"]):
        results, option = 0, options
        while option != free:
            results |= results_word(tables, middle, _as_held(tables, longs_at(option)[0], flips), word)
            option += 8
        longs_at(allowed)[word] = results

    if here["looks_ahead"]:
        child, above, flips = _place_at(places, here["later"]), _place_at(places, n - phases)["row"], here["flips"]
        option, end, candidates = child["options"], child["options_end"], free
        while option != end:
            longs_at(free)[0] = result = longs_at(option)[0]
            free += 8 * has_row_below(tables, above, row, _as_held(tables, result, flips), allowed)
            option += 8
        child["candidates"], child["candidates_end"] = candidates, free
        count = free - candidates
    _place_at(places, n + 1)["free"] = free
    return count != 0


@inner
def _place_root(search: Record, tables: Record, path: int, root: int) -> bool:
    """Place the rows before a branch's root. Return whether the path may go on.

    Only the last P rows affect later places. Each is first made the only option at its own place.
    """
    places, first, latest_live = search["places"], root - search["phases"], 0
    for n in range(root):
        row, place = _row_at(path, n)["row"] + 0, _place_at(places, n)
        place["row"] = row
        place["latest_live"] = latest_live = n if row else latest_live
        if n >= first:
            place["options"] = option = search["stack"] + 8 * (n - first)
            place["options_end"], longs_at(option)[0] = option + 8, row
            for word in range(tables["words"]):
                longs_at(_allowed_at(search, tables, n))[word] = (word == row >> 6) << (row & 63)
    _place_at(places, first)["free"] = search["stack"] + 8 * search["phases"]
    n = first
    while n < root and _place_row(search, tables, n, _place_at(places, n)["row"]):
        n += 1
    return bool(n == root)


@inner
def _copy_path(search: Record, length: int, path: int) -> None:
    for n in range(search["limit"]):
        _row_at(path, n)["row"] = _place_at(search["places"], n)["row"] if n < length else 0


@inner
def _give(search: Record, status: int, root: int, length: int) -> None:
    """Add a branch to those that are given back. Its path is the first `length` rows that are placed."""
    branch = search["given"] + search["given_count"] * search["branch_bytes"]
    _head_at(branch, 0)["root"], _head_at(branch, 0)["status"] = root, status
    _copy_path(search, length, branch + _HEAD_BYTES)
    search["given_count"] += 1


@inner
def _take_turn(search: Record, tables: Record, branch: int) -> bool:
    """Search a branch until it is exhausted or its turn is over. Return whether a ship was met."""
    places, root, path = search["places"], _head_at(branch, 0)["root"] + 0, branch + _HEAD_BYTES
    if not _place_root(search, tables, path, root):
        return False
    cut, most_given = greatest(search["cut"], root), search["given_count"] + _MOST_GIVEN
    # While `is_resuming`, the rows placed so far are those of the branch's path, and smaller candidates are skipped.
    n, tried, is_resuming, met_ship = root, 0, True, False
    _place_at(places, n)["next_candidate"] = _place_at(places, n)["candidates"]
    while n >= root and not bytes_at(search["cancelled"])[0]:
        here = _place_at(places, n)
        if here["next_candidate"] == here["candidates_end"]:
            n -= 1
            continue
        row = longs_at(here["next_candidate"])[0]
        here["next_candidate"] += 8
        if is_resuming:
            if row < _row_at(path, n)["row"]:
                continue
            is_resuming = row == _row_at(path, n)["row"]
        tried += 1
        if not _place_row(search, tables, n, row):
            continue
        if n >= search["longest_length"]:
            search["longest_length"] = n + 1
            _copy_path(search, n + 1, search["longest"])
        if n - here["latest_live"] == 2 * search["phases"]:
            _give(search, SHIP, n + 1, n + 1)
            met_ship = True
        elif n + 1 == search["limit"]:
            _give(search, AT_LIMIT, cut, n + 1)
            n = cut - 1
        elif (tried >= search["rows_in_a_turn"] or search["given_count"] >= most_given) and not is_resuming:
            _give(search, OPEN, root, n + 1)
            break
        else:
            n += 1
            _place_at(places, n)["next_candidate"] = _place_at(places, n)["candidates"]
    search["tried"] += tried
    return met_ship


@compiled
def _take_turns(search: Record, tables: Record, branches: int, count: int) -> int:
    """Give turns to the first of so many branches, while `given` surely has room. Return how many had a turn."""
    done, met_ship = 0, False
    while done < count and not met_ship and search["given_count"] <= 2 * _MOST_GIVEN:
        met_ship = _take_turn(search, tables, branches + done * search["branch_bytes"])
        done += 1
    return done
