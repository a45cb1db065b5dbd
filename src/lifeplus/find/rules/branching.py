"""A depth-first search that plays a pattern, and branches only on the open transitions that the pattern meets.

A branch ends when the pattern is back, or can no longer come back: it has died, outgrown the box, entered another
cycle, gained a symmetry, or strayed too far. The rules that share a branch are a range, so the results are disjoint.
`phases.py` defines a phase and a draft.
"""

import numpy as np

from lifeplus.engines.jit.compiling import compiled, inlined, inner
from lifeplus.engines.jit.intrinsics import (
    bytes_at,
    greatest,
    least,
    longs_at,
    records_of,
)
from lifeplus.engines.jit.records import Record, integers
from lifeplus.find.rules.phases import (
    DRAFT,
    MARGIN,
    are_equal,
    digest_of,
    has_new_symmetry,
    has_strayed,
    measure,
    phase_at,
    repeats,
    row_of,
    rows_of,
    store,
)
from lifeplus.find.rules.transitions import FOUND, RANGE, SURVIVAL

DEAD, LIVE, OPEN = 0, 1, 2
"""What a transition makes of a cell."""
TRANSITIONS = 2 * SURVIVAL
_ENDED = -1

DECISION = integers("transition", "draft")
"""A transition is first decided as DEAD, and then as LIVE."""
SEARCH = integers(
    *("width", "height", "depth", "most_population", "least_period", "most_period"),
    *("shifts", "shift_count"),  # [shift, axis]; if there are none, any shift but zero is wanted
    *("matrices", "matrix_count"),  # [matrix, 3, 3]; symmetries that the first phase lacks
    "windows",  # [sheet, 9 cells]; the parts of the three sheets of a block add up to its transition
    *("reach_z", "stride", "rows_per_phase"),  # `reach_z` is 1 in 3D, and 0 in 2D
    *("phases", "phase_rows"),  # by generation
    "drafts",  # by the number of decisions that came before the draft
    "outcomes",  # by transition
    *("decisions", "decision_count"),
    *("found", "found_count", "most_found"),
    *("left", "left_count"),  # the ranges that were left unexplored
    *("work", "most_work"),  # in cells that were read
    *("tried", "cancelled"),
)

_draft_at, _decision_at = records_of(DRAFT), records_of(DECISION)
_range_at, _found_at = records_of(RANGE), records_of(FOUND)


@compiled
def explore(search: Record, birth: int, survival: int, greatest_birth: int, greatest_survival: int) -> None:
    """Search a range of rules, until it is done, or until `most_work` or `most_found` is reached."""
    outcomes = bytes_at(search.outcomes)
    for condition in range(SURVIVAL):
        outcomes[condition] = _outcome(birth >> condition, greatest_birth >> condition)
        outcomes[SURVIVAL + condition] = _outcome(survival >> condition, greatest_survival >> condition)
    search.decision_count = search.found_count = search.left_count = search.work = 0
    start = phase_at(search.phases, 0)
    start.digest = digest_of(search, 0)
    draft = _new_draft(search, 0)
    while draft != _ENDED and not bytes_at(search.cancelled)[0]:
        draft = _advance(search, draft)
        if draft == _ENDED:
            draft = _backtrack(search)


@inner
def _outcome(in_least: int, in_greatest: int) -> int:
    return LIVE if in_least & 1 else OPEN if in_greatest & 1 else DEAD


@inlined
def _byte(address: int, k: int) -> int:
    """Numba's own `int` would leave the byte unsigned."""
    return int(np.int64(bytes_at(address)[k]))


@inlined
def _window(rows: int, row: int, x: int) -> int:
    """Return the 9 cells round a cell, in reading order from the lowest bit."""
    words = longs_at(rows)
    return int(words[row - 1] >> x - 1 & 7 | (words[row] >> x - 1 & 7) << 3 | (words[row + 1] >> x - 1 & 7) << 6)


@inner
def _new_draft(search: Record, generation: int) -> int:
    """Step a phase as far as the decisions allow, and list its open cells. Return the number of the draft."""
    phase, draft = phase_at(search.phases, generation), _draft_at(search.drafts, search.decision_count)
    rows, stride, reach_z, last_x = rows_of(search, generation), search.stride, search.reach_z, phase.width + 2
    windows, outcomes, open_cells = search.windows, search.outcomes, longs_at(draft.open_cells)
    count = 0
    for z in range(reach_z, phase.depth + 3 * reach_z):
        for y in range(1, phase.height + 3):
            row, live = z * stride + y, 0
            for x in range(1, last_x + 1):
                if reach_z:
                    transition = _byte(windows, 512 + _window(rows, row, x))
                    transition += _byte(windows, _window(rows, row - stride, x))
                    transition += _byte(windows, 1024 + _window(rows, row + stride, x))
                else:
                    transition = _byte(windows, _window(rows, row, x))
                outcome = _byte(outcomes, transition)
                live |= (outcome & LIVE) << x
                open_cells[count] = transition | x << 8 | y << 16 | z << 24
                count += outcome >> 1  # This keeps the cell only if it is OPEN, and needs no jump.
            longs_at(draft.rows)[row] = live
    draft.generation, draft.open_count = generation, count
    search.work += last_x * (phase.height + 2) * (phase.depth + 2 * reach_z)
    search.tried += 1
    return int(search.decision_count)


@inner
def _advance(search: Record, number: int) -> int:
    """Finish a draft by making its open transitions DEAD. Return the next draft, or _ENDED if the branch ends."""
    draft = _draft_at(search.drafts, number)
    generation = draft.generation + 1
    phase = phase_at(search.phases, generation)
    measure(search, draft, phase)
    if phase.width > search.width or phase.height > search.height or phase.depth > search.depth:
        return _ENDED
    if phase.population > search.most_population:
        return _ENDED
    if generation == search.most_period:
        _close_cycles(search, draft, phase)
        return _ENDED
    outcomes, open_cells = bytes_at(search.outcomes), longs_at(draft.open_cells)
    for k in range(draft.open_count):
        transition = open_cells[k] & 255
        if outcomes[transition] == OPEN:
            decision = _decision_at(search.decisions, search.decision_count)
            decision.transition, decision.draft, outcomes[transition] = transition, number, DEAD
            search.decision_count += 1
    if not phase.population:
        return _ENDED
    store(search, draft, phase)
    if are_equal(search, generation, 0):
        if generation >= search.least_period and _is_wanted(search, phase.x, phase.y, phase.z):
            _add_result(search, generation, phase.x, phase.y, phase.z)
        return _ENDED
    if repeats(search, generation) or has_strayed(search, generation) or has_new_symmetry(search, generation):
        return _ENDED
    return _new_draft(search, generation)


@inner
def _backtrack(search: Record) -> int:
    """Turn the latest DEAD decision to LIVE and return its draft, or return _ENDED if there is no such decision.

    At the limit of work or of results, each such branch is added to `left` in place of being explored.
    """
    outcomes = bytes_at(search.outcomes)
    while search.decision_count:
        decision = _decision_at(search.decisions, search.decision_count - 1)
        was_live = outcomes[decision.transition] == LIVE
        outcomes[decision.transition] = LIVE
        if was_live:
            _toggle_cells(search, decision)
        elif search.work < search.most_work and search.found_count < search.most_found:
            _toggle_cells(search, decision)
            return int(decision.draft)
        else:
            _write_range(search, _range_at(search.left, search.left_count))
            search.left_count += 1
        outcomes[decision.transition] = OPEN
        search.decision_count -= 1
    return _ENDED


@inlined
def _toggle_cells(search: Record, decision: Record) -> None:
    """Add the cells that have the decision's transition to its draft, or take them away again."""
    draft = _draft_at(search.drafts, decision.draft)
    rows, open_cells = longs_at(draft.rows), longs_at(draft.open_cells)
    stride, transition = search.stride, decision.transition
    for k in range(draft.open_count):
        cell = open_cells[k]
        rows[(cell >> 24) * stride + (cell >> 16 & 255)] ^= int(cell & 255 == transition) << (cell >> 8 & 255)


@inner
def _close_cycles(search: Record, draft: Record, known: Record) -> None:
    """In the last generation, try the first phase at each place that covers the draft. This is quicker than branching.

    `known` holds the draft's measures.
    """
    start, phase = phase_at(search.phases, 0), phase_at(search.phases, draft.generation)
    if not 0 <= start.population - known.population <= draft.open_count:
        return
    outcomes, open_cells = bytes_at(search.outcomes), longs_at(draft.open_cells)
    for z in _places(phase.z, phase.depth, known.z, known.depth, start.depth, search.reach_z):
        for y in _places(phase.y, phase.height, known.y, known.height, start.height, 1):
            for x in _places(phase.x, phase.width, known.x, known.width, start.width, 1):
                if _is_wanted(search, x, y, z) and _covers(search, draft, x - phase.x, y - phase.y, z - phase.z):
                    added = _decide_towards(search, draft, x - phase.x, y - phase.y, z - phase.z)
                    if known.population + added == start.population:
                        _add_result(search, search.most_period, x, y, z)
                    for k in range(draft.open_count):
                        outcomes[open_cells[k] & 255] = OPEN


@inlined
def _places(earlier: int, earlier_side: int, known: int, known_side: int, side: int, reach: int) -> range:
    """Along one axis, return the places where a side covers the known cells and is within reach of the earlier ones."""
    first = greatest(earlier - reach, known + known_side - side)
    return range(first, least(earlier + earlier_side + reach - side, known) + 1)


@inlined
def _moved_start(search: Record, y: int, z: int, move_x: int, move_y: int, move_z: int) -> int:
    """Return a row of the first phase, moved and in the coordinates of a draft."""
    return row_of(search, 0, y - MARGIN - move_y, z - MARGIN * search.reach_z - move_z) << MARGIN + move_x


@inlined
def _covers(search: Record, draft: Record, move_x: int, move_y: int, move_z: int) -> bool:
    """Whether the moved first phase has every cell of the draft."""
    phase, rows = phase_at(search.phases, draft.generation), longs_at(draft.rows)
    for z in range(search.reach_z, phase.depth + 3 * search.reach_z):
        for y in range(1, phase.height + 3):
            if rows[z * search.stride + y] & ~_moved_start(search, y, z, move_x, move_y, move_z):
                return False
    return True


@inlined
def _decide_towards(search: Record, draft: Record, move_x: int, move_y: int, move_z: int) -> int:
    """Make the open cells agree with the moved first phase. Return how many come alive, or -1 if two disagree."""
    outcomes, open_cells, added = bytes_at(search.outcomes), longs_at(draft.open_cells), 0
    for k in range(draft.open_count):
        cell = open_cells[k]
        wanted = _moved_start(search, cell >> 16 & 255, cell >> 24, move_x, move_y, move_z) >> (cell >> 8 & 255) & 1
        if outcomes[cell & 255] == 1 - wanted:
            return -1
        outcomes[cell & 255] = wanted
        added += wanted
    return added


@inlined
def _is_wanted(search: Record, x: int, y: int, z: int) -> bool:
    shifts = longs_at(search.shifts)
    for k in range(search.shift_count):
        if shifts[3 * k] == x and shifts[3 * k + 1] == y and shifts[3 * k + 2] == z:
            return True
    return not search.shift_count and x | y | z != 0


@inner
def _add_result(search: Record, period: int, x: int, y: int, z: int) -> None:
    found = _found_at(search.found, search.found_count)
    _write_range(search, found)
    found.period, found.x, found.y, found.z = period, x, y, z
    search.found_count += 1


@inner
def _write_range(search: Record, rules: Record) -> None:
    """Write the range of rules that the decisions so far allow."""
    rules.least_birth, rules.greatest_birth = _words(search.outcomes)
    rules.least_survival, rules.greatest_survival = _words(search.outcomes + SURVIVAL)


@inlined
def _words(outcomes: int) -> tuple[int, int]:
    """Return a word with a bit for each outcome that is LIVE, and one with a bit for each that is not DEAD."""
    live = possible = 0
    for condition in range(SURVIVAL):
        live |= int(bytes_at(outcomes)[condition] == LIVE) << condition
        possible |= int(bytes_at(outcomes)[condition] != DEAD) << condition
    return live, possible
