"""What a worker does in a search for rules: it explores some ranges of rules, and checks what it finds."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeplus.engines.jit.records import Record, new_record, point_at, set_fields
from lifeplus.find.rules import branching, replaying
from lifeplus.find.rules.branching import DECISION, TRANSITIONS
from lifeplus.find.rules.phases import DRAFT, MARGIN, PHASE
from lifeplus.find.rules.question import Question
from lifeplus.find.rules.transitions import FOUND, RANGE
from lifeplus.jobs.workers import CancelFlag
from lifeplus.storage import Points
from lifeplus.world.grids import block

PART_WORK, PART_RESULTS = 10**7, 10**4
"""After reading so many cells, or finding so many results, a part hands back the rest of its range."""


class Explored(NamedTuple):
    found: bytes
    """Records of the type `FOUND`, all of which have been checked."""
    left: bytes
    """Records of the type `RANGE`, which are still to be explored. Each part's smallest range is its last."""
    tried: int


def bytes_for_a_worker(question: Question) -> int:
    width, *other_sides = _padded_size(question)
    rows = math.prod(other_sides)
    phases = (question.most_period + 1) * (8 * rows + PHASE.itemsize)
    return phases + 8 * TRANSITIONS * rows * width + (PART_RESULTS + rows * width) * FOUND.itemsize


def explore(question: Question, ranges: NDArray[np.void], numbers: range, cancelled: CancelFlag) -> Explored:
    """This is the job's task. Each part is one range."""
    brancher, replayer = _Brancher(question, cancelled), Replayer(question)
    if not numbers:  # The task is asked only to load its code, and a rule with no transitions takes no time.
        replayer.check(brancher.explore(0, 0, 0, 0)[0])
    found, left = [], []
    for number in numbers:
        results, rest = brancher.explore(*ranges[number].tolist())
        replayer.check(results)
        found.append(results.tobytes())
        left.append(rest.tobytes())
        if cancelled[0] or (len(results) and not question.wants_all):
            break
    return Explored(b"".join(found), b"".join(left), int(brancher.record["tried"]))


class _Brancher:
    """The memory of `branching.explore`."""

    def __init__(self, question: Question, cancelled: CancelFlag) -> None:
        transitions, dimensions = question.transitions, len(question.size)
        self._lay_out(question)
        self.shifts = _in_3d(np.array(question.shifts, np.int64).reshape(-1, dimensions))
        self.matrices = np.zeros((len(question.new_symmetries), 3, 3), np.int64)
        self.matrices[:, :dimensions, :dimensions] = np.reshape(question.new_symmetries, (-1, dimensions, dimensions))
        is_live = np.arange(512)[:, np.newaxis] >> np.arange(9) & 1
        self.windows = np.ascontiguousarray(transitions.by_weight[transitions.weights.reshape(-1, 9) @ is_live.T])
        self.outcomes, self.cancelled = np.zeros(TRANSITIONS, np.uint8), cancelled
        self.decisions, self.left = np.zeros(TRANSITIONS, DECISION), np.zeros(TRANSITIONS, RANGE)
        self.found = np.empty(PART_RESULTS + math.prod(_padded_size(question)), FOUND)  # One branch may add many.
        self.record = new_record(branching.SEARCH)
        point_at(self.record, self)
        _set_bounds(self.record, question)
        set_fields(
            self.record,
            least_period=question.least_period,
            most_period=question.most_period,
            shift_count=len(self.shifts),
            matrix_count=len(self.matrices),
            reach_z=dimensions - 2,
            stride=_padded_size(question)[1],
            rows_per_phase=self.phase_rows[0].size,
            most_work=PART_WORK,
            most_found=PART_RESULTS if question.wants_all else 1,
        )

    def _lay_out(self, question: Question) -> None:
        """Make room for the phases and the drafts, and write the first phase."""
        cells, rows = question.cells, _padded_size(question)[:0:-1]
        self.phases = np.zeros(question.most_period + 1, PHASE)
        self.phases[0] = 0, 0, 0, *(_in_3d(cells).max(axis=0) + 1), len(cells), 0
        self.phase_rows = np.zeros((question.most_period + 1, *rows), np.int64)
        np.add.at(self.phase_rows[0], tuple(cells.T[:0:-1] + MARGIN), 1 << cells[:, 0] + MARGIN)
        self._draft_rows = np.empty((TRANSITIONS, *rows), np.int64)
        self._open_cells = np.empty((TRANSITIONS, math.prod(_padded_size(question))), np.int64)
        self.drafts = np.zeros(TRANSITIONS, DRAFT)
        for field, array in ("rows", self._draft_rows), ("open_cells", self._open_cells):
            self.drafts[field] = array.ctypes.data + array.strides[0] * np.arange(TRANSITIONS)

    def explore(self, *words: int) -> tuple[NDArray[np.void], NDArray[np.void]]:
        """Explore a range. Return the results and the ranges that are left, which the next call overwrites."""
        branching.explore(self.record, *words)
        return self.found[: self.record["found_count"]], self.left[: self.record["left_count"]][::-1]


class Replayer:
    """The memory of `replaying`. Only one thread may use it at a time."""

    def __init__(self, question: Question) -> None:
        transitions, dimensions = question.transitions, len(question.size)
        self._shifts = replaying.AXIS_BITS * np.arange(dimensions)
        places, room = 1 << replaying.AXIS_BITS * dimensions, math.prod(_padded_size(question))
        self.start, self.is_start = (question.cells + 1) @ (1 << self._shifts), np.zeros(places, np.uint8)
        self.is_start[self.start] = 1
        is_seen = transitions.weights > 0
        self.moves = -np.array(block(dimensions), np.int64)[is_seen] @ (1 << self._shifts)
        self.weights, self.by_weight = transitions.weights[is_seen], transitions.by_weight
        self.sums = np.zeros(places, np.uint32)
        self.candidates, self.cells = np.empty(room, np.int64), np.empty(room, np.int64)
        self._record = new_record(replaying.REPLAY)
        point_at(self._record, self)
        _set_bounds(self._record, question)
        set_fields(self._record, corner_z=dimensions - 2, start_population=len(self.start), move_count=len(self.moves))

    def all_work(self, results: NDArray[np.void]) -> bool:
        return replaying.all_work(self._record, results.ctypes.data, len(results))

    def check(self, results: NDArray[np.void]) -> None:
        if not self.all_work(results):
            raise RuntimeError("the search found a range of rules in which the pattern does not work")

    def phases(self, result: Record) -> Iterator[bytes]:
        """Yield each phase of a valid result, as bytes that are equal for phases that differ only by a shift."""
        for generation in range(result["period"]):
            replaying.step(self._record, result, generation)
            yield np.sort(self.cells[: self._record["population"]]).tobytes()

    def points_of(self, phase: bytes) -> Points:
        return np.frombuffer(phase, np.int64)[:, np.newaxis] >> self._shifts & replaying.AXIS


def _padded_size(question: Question) -> list[int]:
    return [side + 2 * MARGIN for side in question.size]


def _set_bounds(record: Record, question: Question) -> None:
    width, height, depth = (*question.size, 1)[:3]
    set_fields(record, width=width, height=height, depth=depth, most_population=question.most_population)


def _in_3d(points: Points) -> Points:
    padded = np.zeros((len(points), 3), np.int64)
    padded[:, : points.shape[1]] = points
    return padded
