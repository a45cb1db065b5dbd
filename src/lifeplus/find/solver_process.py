"""The program that holds one SAT solver. `solver.py` runs it as a script, so it must not import the rest of lifeplus.

A request is clauses to add, assumptions, a number of conflicts and a number of variables. The reply is the solver's
answer, with a byte for each of those variables if the answer is True.
"""

import os
import pickle
import sys
import threading
from array import array
from queue import SimpleQueue
from typing import Any

_OPTIONS = {"xor": "0", "maxnummatrices": "0", "sls": "0", "branchstr": "vsids", "rephase": "0"}
"""Proofs are faster without Gaussian elimination, local search and changes of heuristic."""
KEEP_BEST = "--keep-best"
"""This argument makes the solver keep to its best partial solution."""


def main() -> None:
    from pycryptosat import Solver

    requests, replies = SimpleQueue[Any](), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The solver's own remarks must not be taken for a reply.
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    solver = Solver(options=_OPTIONS | {"target": "2" if KEEP_BEST in sys.argv else "0"})
    while True:
        blocks, assumptions, conflicts, wanted = requests.get()
        while blocks:
            solver.add_clauses(array("i", blocks.pop(0)))
        answer, values = solver.solve(assumptions, confl_limit=conflicts)
        pickle.dump((answer, bytes(map(bool, values[:wanted])) if answer else b""), replies)
        replies.flush()


def _listen(requests: SimpleQueue[Any]) -> None:
    """Pass on the requests. If the search is killed, its pipe closes, and this process ends at once too."""
    try:
        with os.fdopen(0, "rb") as stream:
            while True:
                requests.put(pickle.load(stream))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
