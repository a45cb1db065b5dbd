"""The phases of a search for rules: how they are stored, and how they are compared.

A *phase* is one generation. A *draft* is the generation after a phase, with only those cells that the decisions so far
make alive. Both are stored as one word for each row, at index `z * stride + y`, with a bit for each x. A phase has its
corner at (2, 2), or at (2, 2, 2) in 3D, with empty cells round it. Its draft has the same coordinates.

Each function takes the `SEARCH` record of `branching.py`.
"""

from lifeplus.engines.jit.compiling import inlined
from lifeplus.engines.jit.intrinsics import (
    bit_count,
    greatest,
    leading_zeros,
    longs_at,
    records_of,
    trailing_zeros,
)
from lifeplus.engines.jit.records import Record, integers

MARGIN = 2
_RECENT = 12  # A phase is compared with so many before it. A longer cycle is found by Brent's method.

PHASE = integers("x", "y", "z", "width", "height", "depth", "population", "digest")
"""A phase's corner is counted from the corner of the first phase."""
DRAFT = integers("generation", "rows", "open_cells", "open_count")
"""`generation` is that of its phase. An open cell has a byte each for its transition, x, y and z."""

phase_at = records_of(PHASE)


@inlined
def rows_of(search: Record, generation: int) -> int:
    return int(search.phase_rows + 8 * generation * search.rows_per_phase)


@inlined
def measure(search: Record, draft: Record, phase: Record) -> None:
    """Give a phase the corner, size and population of a draft. An empty draft has a far corner and sides of -64."""
    earlier, rows = phase_at(search.phases, draft.generation), longs_at(draft.rows)
    xs = ys = zs = population = 0  # The first three have a bit for every coordinate at which there is a cell.
    for z in range(search.reach_z, earlier.depth + 3 * search.reach_z):
        for y in range(1, earlier.height + 3):
            row = rows[z * search.stride + y]
            xs |= row
            ys |= int(row != 0) << y
            zs |= int(row != 0) << z
            population += bit_count(row)
    phase.x, phase.width = earlier.x + trailing_zeros(xs) - MARGIN, _span(xs)
    phase.y, phase.height = earlier.y + trailing_zeros(ys) - MARGIN, _span(ys)
    phase.z, phase.depth = earlier.z + trailing_zeros(zs) - MARGIN * search.reach_z, _span(zs)
    phase.population = population


@inlined
def _span(bits: int) -> int:
    return int(64 - leading_zeros(bits) - trailing_zeros(bits))


@inlined
def store(search: Record, draft: Record, phase: Record) -> None:
    """Copy a draft into the rows of its measured phase."""
    earlier, source = phase_at(search.phases, draft.generation), longs_at(draft.rows)
    rows, stride, margin_z = longs_at(rows_of(search, draft.generation + 1)), search.stride, MARGIN * search.reach_z
    move, move_x = (phase.z - earlier.z) * stride + phase.y - earlier.y, phase.x - earlier.x
    height = phase.height
    for z in range(margin_z, margin_z + phase.depth):
        first = z * stride + MARGIN
        for row in range(first, first + height):
            rows[row] = source[row + move] << 1 >> move_x + 1  # `move_x` may be -1
        rows[first + height] = rows[first + height + 1] = 0
    for row in range((margin_z + phase.depth) * stride, (2 * margin_z + phase.depth) * stride):
        rows[row] = 0
    phase.digest = digest_of(search, draft.generation + 1)


@inlined
def digest_of(search: Record, generation: int) -> int:
    phase, digest = phase_at(search.phases, generation), 0
    for z in range(phase.depth):
        for y in range(phase.height):
            digest = digest << 7 ^ digest >> 50 ^ row_of(search, generation, y, z)
    return digest


@inlined
def row_of(search: Record, generation: int, y: int, z: int) -> int:
    """Return a row of a phase, with all coordinates counted from the phase's corner. A row outside it is empty."""
    phase = phase_at(search.phases, generation)
    if not (0 <= y < phase.height and 0 <= z < phase.depth):
        return 0
    row = (z + MARGIN * search.reach_z) * search.stride + y + MARGIN
    return int(longs_at(rows_of(search, generation))[row] >> MARGIN)


@inlined
def are_equal(search: Record, generation: int, other: int) -> bool:
    """Whether two phases differ only by a shift."""
    phase, earlier = phase_at(search.phases, generation), phase_at(search.phases, other)
    if phase.digest != earlier.digest or phase.population != earlier.population:
        return False
    for z in range(phase.depth):
        for y in range(phase.height):
            if row_of(search, generation, y, z) != row_of(search, other, y, z):
                return False
    return True


@inlined
def repeats(search: Record, generation: int) -> bool:
    for other in range(greatest(generation - _RECENT, 1), generation):
        if are_equal(search, generation, other):
            return True
    return generation > _RECENT and are_equal(search, generation, 1 << 63 - leading_zeros(generation - 1))


@inlined
def has_strayed(search: Record, generation: int) -> bool:
    """Whether no wanted shift can be reached in time, even at the speed of light."""
    start, phase = phase_at(search.phases, 0), phase_at(search.phases, generation)
    shifts, time = longs_at(search.shifts), search.most_period - generation
    for k in range(search.shift_count):
        if (
            -time <= shifts[3 * k] - phase.x <= phase.width - start.width + time
            and -time <= shifts[3 * k + 1] - phase.y <= phase.height - start.height + time
            and -time <= shifts[3 * k + 2] - phase.z <= phase.depth - start.depth + time
        ):
            return False
    return bool(search.shift_count > 0)


@inlined
def has_new_symmetry(search: Record, generation: int) -> bool:
    """A pattern never loses a symmetry, so a phase that is more symmetric than the first cannot lead back to it."""
    for k in range(search.matrix_count):  # noqa: SIM110  # compiled code has no generators
        if _is_symmetric(search, generation, search.matrices + 8 * 9 * k):
            return True
    return False


@inlined
def _is_symmetric(search: Record, generation: int, matrix: int) -> bool:
    """Whether a matrix maps a phase onto itself, about the centre of its box. Half cells make the centre whole."""
    phase, entries = phase_at(search.phases, generation), longs_at(matrix)
    last_x, last_y, last_z = phase.width - 1, phase.height - 1, phase.depth - 1
    for z in range(phase.depth):
        for y in range(phase.height):
            row = row_of(search, generation, y, z)
            while row:
                u, v, w = 2 * trailing_zeros(row) - last_x, 2 * y - last_y, 2 * z - last_z
                to_x = u * entries[0] + v * entries[3] + w * entries[6] + last_x
                to_y = u * entries[1] + v * entries[4] + w * entries[7] + last_y
                to_z = u * entries[2] + v * entries[5] + w * entries[8] + last_z
                if (to_x | to_y | to_z) & 1 or not 0 <= to_x <= 2 * last_x:
                    return False
                if not row_of(search, generation, to_y >> 1, to_z >> 1) >> (to_x >> 1) & 1:
                    return False
                row &= row - 1
    return True
