"""The program that holds one SAT solver. `solver.py` runs it as a script, so it must not import the rest of lifeplus.

A request is clauses to add, assumptions, a number of conflicts and a number of variables. The reply is the solver's
answer, with a byte for each of those variables if the answer is True.
"""

import os
import pickle
import sys
import threading
from array import array
from collections.abc import Sequence
from queue import SimpleQueue
from typing import Any

KEEP_BEST = "--keep-best"
"""This argument makes CryptoMiniSat keep to its best partial solution."""
USE_Z3 = "--z3"


class _CryptoMiniSat:
    def __init__(self) -> None:
        from pycryptosat import Solver

        # Proofs are faster without Gaussian elimination, local search and changes of heuristic.
        options = {"xor": "0", "maxnummatrices": "0", "sls": "0", "branchstr": "vsids", "rephase": "0"}
        self._solver = Solver(options=options | {"target": "2" if KEEP_BEST in sys.argv else "0"})

    def add(self, clauses: Sequence[int]) -> None:
        self._solver.add_clauses(clauses)

    def solve(self, assumptions: Sequence[int], conflicts: int, wanted: int) -> tuple[bool | None, bytes]:
        answer, values = self._solver.solve(assumptions, confl_limit=conflicts)
        return answer, bytes(map(bool, values[:wanted])) if answer else b""


class _Z3:
    """Z3 reads clauses quickest as DIMACS text, and then names each variable by its number."""

    def __init__(self) -> None:
        import z3

        self._z3, self._solver = z3, z3.SolverFor("QF_FD")  # This logic selects its SAT solver.

    def add(self, clauses: Sequence[int]) -> None:
        self._solver.from_string(f"p cnf 0 0\n{' '.join(map(str, clauses))}\n")  # Z3 ignores the header's counts.

    def solve(self, assumptions: Sequence[int], conflicts: int, wanted: int) -> tuple[bool | None, bytes]:
        z3 = self._z3
        self._solver.set("max_conflicts", conflicts)
        answer = self._solver.check([z3.Bool(one) if one > 0 else z3.Not(z3.Bool(-one)) for one in assumptions])
        if answer != z3.sat:
            return False if answer == z3.unsat else None, b""
        model = self._solver.model()
        return True, bytes(z3.is_true(model[z3.Bool(variable)]) for variable in range(wanted))


def main() -> None:
    requests, replies = SimpleQueue[Any](), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The solver's own remarks must not be taken for a reply.
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    solver = _Z3() if USE_Z3 in sys.argv else _CryptoMiniSat()
    while True:
        blocks, *question = requests.get()
        while blocks:
            solver.add(array("i", blocks.pop(0)))
        pickle.dump(solver.solve(*question), replies)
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
