"""The breadth-first search, which works in rounds. In a round, each open branch has a turn of depth-first search.

A depth-first search alone could follow one endless path, or stay for ever in one rich part of the tree. So it goes only
as far as a *limit*, and a turn is short. A branch that outlasts its turn is split, which makes work for many cores.

When no branch is open, those that have reached the limit are the *frontier*. Any that repeat a state are dropped, which
ends the paths that would go round in a cycle. Then the limit moves on, and so does the *cut*: the paths that reach the
new limit become separate branches if they differ before the cut.

Nothing here depends on the clock or the number of workers, so a search always meets its ships in the same order.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from lifeplus.find.job import Harvest, Hit
from lifeplus.find.rows.branches import SHIP, Branches, branch_type, in_order, limit_of, reopened
from lifeplus.find.rows.exploring import Explorer
from lifeplus.find.rows.repeats import repeat_any, repeat_themselves
from lifeplus.find.rows.request import Request
from lifeplus.find.rows.strips import Strip, Symmetry
from lifeplus.jobs.workers import CancelFlag

MOST_OPEN = 4096
"""No branch is split while so many are open."""
_LOOKAHEAD = 16  # The limit lies at least so many rows of each phase beyond the cut.
_SMALL_FRONTIER, _LARGE_FRONTIER = 256, 1024
_SHORTEST_TURN, _LONGEST_TURN = 1 << 16, 1 << 21  # A million rows take about a tenth of a second.


class Frontier(NamedTuple):
    cut: int
    branches: Branches


def first_frontier(strip: Strip) -> Frontier:
    rows, cut = strip.first_rows(), strip.start + 1
    branches = np.zeros(len(rows), branch_type(cut + _LOOKAHEAD * strip.phases))
    branches["root"], branches["path"][:, strip.start] = cut, rows
    return Frontier(cut, branches)


def next_frontier(strip: Strip, reached: Frontier, wants_all: bool) -> Frontier:
    """Drop the branches that repeat a state, and open the others up to a new limit.

    The cut moves quickly while there are few branches. While there are many, the limit moves faster than the cut, so
    that more of them come to a dead end before they are divided.
    """
    branches = in_order(reached.branches)
    cut = int(branches["root"].min())
    paths = branches["path"][:, :cut]
    repeats = repeat_themselves(strip, paths, reached.cut - strip.phases) if wants_all else repeat_any(strip, paths)
    branches = branches[~repeats]
    step = min(max(strip.phases * _SMALL_FRONTIER // max(len(branches), 1), 1), strip.phases)
    limit = limit_of(branches) + step + (strip.phases if len(branches) > _LARGE_FRONTIER else 0)
    return Frontier(cut + step, reopened(branches, max(limit, cut + step + _LOOKAHEAD * strip.phases)))


def turn_length(tried: int) -> int:
    """Return how many rows a branch may try in a turn. A long search has longer turns, so that workers wait less."""
    return min(max(tried // (4 * MOST_OPEN), _SHORTEST_TURN), _LONGEST_TURN)


@dataclass(frozen=True, eq=False)
class Round:
    """A job's task, whose items are turns. `branches` holds the branches of the turns from number `first` on."""

    request: Request
    strip: Strip
    cut: int
    rows_in_a_turn: int
    branches: Branches
    first: int = 0

    def only(self, numbers: range) -> "Round":
        branches = self.branches[numbers.start - self.first : numbers.stop - self.first]
        return replace(self, branches=branches, first=numbers.start)

    def __call__(self, numbers: range, cancelled: CancelFlag) -> Harvest:
        """The harvest leaves two things for the job: what remains of the branches, and the longest path."""
        if not numbers:
            _compile()
            return Harvest([], 0)
        branches = self.only(numbers).branches
        explorer = Explorer(self.request.table, self.strip, branches, self.cut, self.rows_in_a_turn)
        hits, left = list[Hit](), [branches[:0]]
        for given in explorer.turns(cancelled):
            is_ship = given["status"] == SHIP
            left.append(given[~is_ship])
            if is_ship.any():
                hits += self._hits(given[is_ship])
            if hits and not self.request.wants_all:
                break
        return Harvest(hits, explorer.tried, [np.concatenate(left), explorer.longest_path])

    def _hits(self, ships: Branches) -> list[Hit]:
        has_period = (self.strip.full_period_from(ships["path"]) <= limit_of(ships)).all(axis=1)
        paths = [ship["path"][: ship["root"]] for ship in ships[has_period]]
        if self.request.wants_all:
            wanted = [path for path in paths if not repeat_themselves(self.strip, path[None], 0)[0]]
        else:
            wanted = sorted(paths, key=len)[:1]
        return [self.request.hit_for(self.strip, path) for path in wanted]


@cache
def _compile() -> None:
    strip = Strip(2, 1, 1, Symmetry.NONE)
    cut, branches = first_frontier(strip)
    next(Explorer(bytes(512), strip, branches, cut, 1).turns(np.zeros(1, np.uint8)))
