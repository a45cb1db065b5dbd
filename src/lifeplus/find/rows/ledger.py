"""Where a search by rows stands, in the job's database. Only the round that is under way is kept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifeplus.base.errors import Message
from lifeplus.find.rows.branches import AT_LIMIT, OPEN, Branches, branch_type
from lifeplus.find.rows.strips import Paths, Strip
from lifeplus.jobs.database import Database

TABLES = (
    "CREATE TABLE round (number INTEGER, strip INTEGER, cut INTEGER, path_length INTEGER, turn_length INTEGER)",
    "CREATE TABLE branches (pile INTEGER NOT NULL, records BLOB NOT NULL)",
    "CREATE TABLE longest (strip INTEGER NOT NULL, path BLOB NOT NULL, height REAL NOT NULL)",
)
"""`round` has one row, which is a `Standing`. `longest` has at most one.

The pile `IN_TURN` has the branches that have a turn in this round. What the turns leave is added to the piles `OPEN`
and `AT_LIMIT`. Together, those piles and the turns that are not yet done cover all that is left to search of the strip.
"""
IN_TURN = -1
_BRANCHES_IN_A_BLOB = 1024


class Standing(NamedTuple):
    number: int
    strip: int
    """The index of the strip that is being searched. It is -1 before the first, and past the last at the end."""
    cut: int
    limit: int
    turn_length: int


class Ledger:
    """The caller makes the transactions."""

    def __init__(self, database: Database, strips: Sequence[Strip]) -> None:
        self._database, self._strips = database, strips

    def standing(self) -> Standing:
        return Standing(*self._database.only_row("SELECT * FROM round"))

    def begin_round(self, standing: Standing, branches: Branches, keeps_frontier: bool) -> None:
        self._database.execute("DELETE FROM branches WHERE NOT (? AND pile = ?)", keeps_frontier, AT_LIMIT)
        self._database.execute("DELETE FROM round")
        self._database.execute("INSERT INTO round VALUES (?, ?, ?, ?, ?)", *standing)
        self.add(IN_TURN, branches)

    def pile(self, pile: int) -> Branches:
        rows = self._database.execute("SELECT records FROM branches WHERE pile = ? ORDER BY rowid", pile)
        return np.frombuffer(b"".join(records for (records,) in rows), branch_type(self.standing().limit))

    def add(self, pile: int, branches: Branches) -> None:
        for first in range(0, len(branches), _BRANCHES_IN_A_BLOB):
            records = branches[first : first + _BRANCHES_IN_A_BLOB].tobytes()
            self._database.execute("INSERT INTO branches VALUES (?, ?)", pile, records)

    def bytes_of_branches(self) -> int:
        return int(self._database.only_row("SELECT total(length(records)) FROM branches")[0])

    def offer_longest(self, strip: int, path: Paths) -> None:
        height = (len(path) - self._strips[strip].start) / self._strips[strip].phases
        if height > self._database.only_row("SELECT total(height) FROM longest")[0]:
            self._database.execute("DELETE FROM longest")
            self._database.execute("INSERT INTO longest VALUES (?, ?, ?)", strip, path.astype("<u2").tobytes(), height)

    def longest(self) -> tuple[Strip, Paths] | None:
        for strip, path in self._database.execute("SELECT strip, path FROM longest"):
            return self._strips[strip], np.frombuffer(path, "<u2")
        return None

    def check(self) -> None:
        """Refuse a damaged database, since compiled code uses the rows of a branch as indices without checking them."""
        try:
            longest = self.longest()
            is_sound = longest is None or bool(longest[1][longest[0].start])
            is_sound &= all(isinstance(number, int) for number in self.standing())
            is_sound &= all(self._are_sound(self.pile(pile)) for pile in (IN_TURN, OPEN, AT_LIMIT))
        except (TypeError, ValueError, IndexError):
            is_sound = False
        if not is_sound:
            raise self._database.damaged(Message("a branch of the search cannot be read"))

    def _are_sound(self, branches: Branches) -> bool:
        if not len(branches):
            return True
        _, index, cut, limit, _ = self.standing()
        strip, roots = self._strips[index], branches["root"]
        rows = branches["path"][np.arange(limit) < roots[:, None]]
        are_within = strip.start < min(cut, roots.min()) and max(cut, roots.max()) < limit
        return bool(are_within and rows.max() >> strip.columns == 0)
