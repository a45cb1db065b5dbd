"""Branches: the parts of the tree of paths that are still to be searched."""

import numpy as np
from numpy.typing import NDArray

Branches = NDArray[np.void]
"""An array of records, each with a `root`, a `status` and a `path`. All its paths have one length, called the *limit*.

The depth-first search tries rows in rising order, so it meets paths in the order of a dictionary. A branch is all the
paths that share their first `root` rows with its `path`, and do not come before it. So `path` is where the search of
the branch stands, and no work is done twice. A path that is shorter than the limit is filled up with empty rows.
"""

OPEN = 0
"""The status of a branch that has more to be searched before the limit."""
AT_LIMIT = 1
"""The status of a branch whose path is sound up to the limit."""
SHIP = 2
"""The status of a path that has returned to empty space. Its `root` is its length."""

HEAD = np.dtype([("root", "<i4"), ("status", "<i4")])


def branch_type(limit: int) -> np.dtype[np.void]:
    return np.dtype([*HEAD.descr, ("path", "<u2", (limit,))])


def limit_of(branches: Branches) -> int:
    return int(branches["path"].shape[1])


def reopened(branches: Branches, limit: int) -> Branches:
    """Return the same branches, open up to a greater limit."""
    longer = np.zeros(len(branches), branch_type(limit))
    longer["root"], longer["path"][:, : limit_of(branches)] = branches["root"], branches["path"]
    return longer


def split(branches: Branches, most: int) -> Branches:
    """Split the first branches at every row of their paths, until there are about `most` branches.

    Such a branch becomes the paths that go on from its own path, and for each row, those that have a greater row there.
    The order is kept.
    """
    places = np.arange(limit_of(branches))
    lengths = len(places) - (branches["path"][:, ::-1] != 0).argmax(axis=1)
    added = np.maximum(lengths - branches["root"], 0)
    added[added.cumsum() + len(branches) > most + added] = 0
    parts, firsts = branches.repeat(added + 1), (added + 1).cumsum() - (added + 1)
    ranks = np.arange(len(parts)) - firsts.repeat(added + 1)  # The parts of each branch are numbered from 0.
    parts["root"] += added.repeat(added + 1) - ranks
    changed_at = np.where(ranks > 0, parts["root"], len(places))[:, None]
    parts["path"] += places == changed_at
    parts["path"] *= places <= changed_at
    return parts


def in_order(branches: Branches) -> Branches:
    """Sort branches by their paths."""
    texts = branches["path"].astype(">u2").view(f"S{2 * limit_of(branches)}")
    return branches[np.argsort(texts.ravel(), kind="stable")]
