"""The program that holds one SAT solver. `solver.py` runs it as a script, so it must not import the rest of lifeplus.

A request is clauses to add, assumptions and a number of conflicts. The reply is the solver's answer, with a byte for
each of the first variables if the answer is True.
"""

import os
import pickle
import sys
from array import array


def main(options: list[str]) -> None:
    from pycryptosat import Solver

    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The solver's own remarks must not be taken for a reply.
    solver = Solver(options=dict(option.split("=") for option in options))
    while requests.peek(1):
        blocks, assumptions, conflicts, wanted = pickle.load(requests)
        while blocks:
            solver.add_clauses(array("i", blocks.pop(0)))
        answer, values = solver.solve(assumptions, confl_limit=conflicts)
        pickle.dump((answer, bytes(map(bool, values[:wanted])) if answer else b""), replies)
        replies.flush()


if __name__ == "__main__":
    main(sys.argv[1:])
