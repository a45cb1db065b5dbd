"""A SAT solver in a process of its own.

The solver is CryptoMiniSat. It is incremental, it counts its work in conflicts and not in seconds, and `pycryptosat`
has wheels for every system under a free licence. Kissat and CaDiCaL are faster on some searches and slower on others.
`pycryptosat` has no wheels after Python 3.13, so later versions use Z3, which is about half as fast.

A thread is unsafe. While it solves, `pycryptosat` takes over Ctrl-C for the whole process, and two threads can leave
its handler in place for good. A process can also be stopped at any moment, and its memory can be measured.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec

import numpy as np
import psutil
from numpy.typing import NDArray

from lifeplus.base.errors import LifeError, MemoryLimitError, Message
from lifeplus.base.quantities import format_bytes
from lifeplus.compiler.formula import Formula, Literals
from lifeplus.find import solver_process
from lifeplus.jobs.workers import CancelFlag

_USES_Z3 = find_spec("pycryptosat") is None
_SECONDS_BETWEEN_LOOKS = 0.05
_bytes_in_use: dict[int, int] = {}
"""The memory of each solver that this process runs, by its process's id. The limit is for all of them together."""


class CancelledError(Exception):
    """The solver was stopped because its work is no longer wanted."""


class Solver:
    """Only the variables up to `last_variable` are reported. Close the solver after use."""

    def __init__(
        self, formula: Formula, last_variable: int, keeps_best: bool, cancelled: CancelFlag, most_bytes: int
    ) -> None:
        self._unsent, self._last_variable = list(formula.blocks), last_variable
        self.add(np.array([formula.variables, -formula.variables, 0], np.int32))  # This declares every variable.
        flags = [solver_process.KEEP_BEST] * keeps_best + [solver_process.USE_Z3] * _USES_Z3
        command = [sys.executable, "-P", solver_process.__file__, *flags]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
        )
        self._stop: Exception | None = None
        self._is_closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, args=(cancelled, most_bytes), daemon=True)
        self._watcher.start()

    def add(self, clauses: Literals) -> None:
        """Add clauses, each of which ends with 0."""
        self._unsent.append(clauses)

    def solve(self, assumptions: Sequence[int], conflicts: int) -> tuple[bool | None, NDArray[np.bool_]]:
        """Return whether there is a solution, or None if that is still open after so many conflicts.

        A solution comes with the value of each variable, indexed by its number.
        """
        requests, replies, errors = self._process.stdin, self._process.stdout, self._process.stderr
        assert requests
        assert replies
        assert errors
        blocks, self._unsent = [block.tobytes() for block in self._unsent], []
        try:
            pickle.dump((blocks, list(assumptions), conflicts, self._last_variable + 1), requests)
            requests.flush()
            answer, values = pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            cause = last_line or Message("its exit status was {}", self._process.wait())
            raise self._stop or LifeError("the SAT solver stopped: {}", cause) from None
        return answer, np.frombuffer(values, np.bool_)

    def _watch(self, cancelled: CancelFlag, most_bytes: int) -> None:
        with suppress(psutil.NoSuchProcess):
            while not (self._stop or self._is_closed.wait(_SECONDS_BETWEEN_LOOKS)):
                process = psutil.Process(self._process.pid)
                family = [process, *process.children()] if sys.platform == "win32" else [process]  # a venv's launcher
                _bytes_in_use[process.pid] = sum(one.memory_info().rss for one in family)
                if cancelled[0]:
                    self._stop = CancelledError()
                elif sum(list(_bytes_in_use.values())) > most_bytes:
                    self._stop = MemoryLimitError("the solver needs more than {} of memory", format_bytes(most_bytes))
        self._process.kill()
        _bytes_in_use.pop(self._process.pid, None)

    def close(self) -> None:
        self._is_closed.set()
        self._watcher.join()
        self._process.communicate()
