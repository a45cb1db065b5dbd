"""The memory of the bytes engine: filling it, reading it, and sharing its rows among threads."""

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box
from lifeplus.compiler.llvm.sums import LANES, sums_kernel, sums_plan
from lifeplus.compiler.tree_lookup import lookup_table, merged_tree
from lifeplus.engines.bytes import generations
from lifeplus.engines.halo import ghost_ring, source_layers
from lifeplus.engines.jit.records import new_record, set_fields
from lifeplus.engines.jit.threads import call_together
from lifeplus.storage import BitPlanes, CellList, Cells, bits
from lifeplus.world import World
from lifeplus.world.rules.stepping import DecisionTree, RunningSums, TransitionList

_WORK_PER_CALL = 5 * 10**7  # in cells
_WORK_PER_THREAD = 10**6  # with less work, waking a thread costs more than it saves
_TABLE_BAND = 32  # the rows that are dealt to a thread together, under a decision tree or a list of transitions
_SLAB_CELLS = 1 << 22
_MOST_GENERATIONS = 1 << 62


class ByteBoard:
    """The cells of a box, as one byte each. The module `generations` describes the arrays.

    The box has a margin of `_left` columns at either side and `_top` rows above and below. The margins hold the ghosts,
    and kernels may read them.
    """

    def __init__(self, world: World, box: Box, cells: Cells) -> None:
        self._world, self._box, reach = world, box, world.rule.reach
        self._left, self._top = LANES * (reach // LANES + 1), reach + 1
        tiles, rows = bits.words_for(box.size[0] + 2 * self._left) + 1, box.size[1] + 2 * self._top
        self._cells = np.zeros((2, rows, LANES * tiles), np.uint8)
        self._tiles = self._cells.reshape(2, rows, tiles, LANES)
        self._due_rows = np.zeros((2, bits.words_for(rows)), np.uint64)
        self._changed = np.zeros((3, rows, bits.words_for(tiles) + 2), np.uint64)
        self._masks = np.zeros((2, 0 if isinstance(world.rule.stepping, RunningSums) else rows, tiles), np.uint64)
        self._scratches: list[NDArray[np.uint8]] = []
        runs = self._listed_ghost_runs()
        source_rows = runs[:, 1] // (LANES * tiles)
        self._ghost_runs = runs[np.argsort(source_rows, kind="stable")]
        self._first_runs = np.r_[0, np.bincount(source_rows, minlength=rows).cumsum()]
        self._record = new_record(generations.BOARD)
        set_fields(
            self._record,
            cells=self._cells.ctypes.data,
            due_rows=self._due_rows.ctypes.data,
            changed=self._changed.ctypes.data,
            masks=self._masks.ctypes.data,
            ghost_runs=self._ghost_runs.ctypes.data,
            first_runs=self._first_runs.ctypes.data,
            rows=rows,
            row_words=self._due_rows.shape[1],
            tiles=tiles,
            blocks=self._changed.shape[2],
            left=self._left,
            top=self._top,
            width=box.size[0],
            height=box.size[1],
            reach=reach,
            is_open_in_x=0 in world.space.open_axes,
            is_open_in_y=1 in world.space.open_axes,
            parity=(sum(box.min) + world.space.parity) % 2,
            **self._stepping_fields(),
        )
        self._paint(cells)

    def _stepping_fields(self) -> dict[str, int]:
        """Return the fields that depend on the rule. `_owned` or the rule keeps the memory that they point to."""
        stepping = self._world.rule.stepping
        if isinstance(stepping, RunningSums):
            plan, kernel = sums_plan(stepping), sums_kernel(stepping)
            self._owned: object = kernel
            self._scratch_bytes = 8 * plan.most_rows + plan.scratch_bytes
            return {"kernel": kernel.address, "band": plan.most_rows, "most_tiles": plan.most_width // LANES}
        assert isinstance(stepping, DecisionTree | TransitionList)
        offsets = np.array(stepping.offsets, np.int64) @ (1, self._cells.shape[2])
        table = lookup_table(stepping) if isinstance(stepping, DecisionTree) else stepping.matches
        self._owned, self._scratch_bytes = (table, offsets), 0
        fields = {
            "band": _TABLE_BAND,
            "table": table.ctypes.data,
            "offsets": offsets.ctypes.data,
            "levels": len(offsets),
            "has_corners": any(map(all, stepping.offsets)),
        }
        if isinstance(stepping, TransitionList):
            self._scratch_bytes = generations.MATCH_CACHE_BYTES
            _, fields["states"], fields["words"] = stepping.matches.shape
            fields |= {"next_states": stepping.next_states.ctypes.data, "sorts_neighbours": stepping.sorts_neighbours}
        elif merged := merged_tree(stepping):
            terms = merged.terms @ [(1, 0), (self._cells.shape[2], 0), (0, 1)]
            self._owned, self._scratch_bytes = (table, offsets, merged, terms), generations.MERGED_INDEX_BYTES
            fields |= {"merged_table": merged.table.ctypes.data, "merged_terms": terms.ctypes.data}
        return fields

    def _listed_ghost_runs(self) -> NDArray[np.int64]:
        """Return the runs of ghosts to copy, as rows (first ghost, first source, length) of offsets in a buffer.

        Among the runs whose sources share a row the order matters, because a run may copy the ghosts of an earlier one.
        """
        space, reach, stride = self._world.space, self._world.rule.reach, self._cells.shape[2]
        (width, height), first = self._box.size, self._top * stride + self._left
        if space.joined_edges:
            ghosts, sources = ((places - 1) @ (1, stride) + first for places in ghost_ring(space))
            return np.column_stack([ghosts, sources, np.ones_like(ghosts)])
        runs: list[NDArray[np.int64]] = [np.zeros((0, 3), np.int64)]
        if space.wraps(0):
            starts, lengths = first + stride * np.arange(height), np.full(height, reach)
            beyond = np.array([-reach, width])
            for ghost, source in zip(beyond, source_layers(space, 0, beyond), strict=True):
                runs.append(np.column_stack([starts + ghost, starts + source, lengths]))
        if space.wraps(1):
            beyond = np.r_[-reach:0, height : height + reach]
            ends = first - reach + stride * np.column_stack([beyond, source_layers(space, 1, beyond)])
            runs.append(np.column_stack([ends, np.full(len(ends), width + 2 * reach)]))
        return np.concatenate(runs)

    def _paint(self, cells: Cells) -> None:
        """Write the cells. The two generations before them count as empty, so every cell is marked as changed."""
        everywhere = self._world.rule.stepping.fills_space
        if not (bounds := self._box if everywhere else cells.bounds):
            return
        left = (self._left + bounds.min[0] - self._box.min[0]) // LANES
        corner = self._box.min[0] - self._left + LANES * left
        depth = max(1, _SLAB_CELLS // bounds.size[0])
        for y in range(bounds.min[1], bounds.max[1] + 1, depth):
            slab = BitPlanes.window(cells, Box((corner, y), (bounds.max[0], min(y + depth - 1, bounds.max[1]))))
            (width, height), top = slab.box.size, self._top + y - self._box.min[1]
            words = bits.packed(np.ones((height, width), np.uint8)) if everywhere else bits.occupied(slab.words)
            ys, xs = np.nonzero(words)
            states = bits.unpacked(slab.words[:, ys, xs], LANES * len(xs))
            self._tiles[0, top + ys, left + xs] = states.reshape(-1, LANES)
            if self._masks.size:
                self._masks[0, top : top + height, left : left + words.shape[1]] = words
            occupied = np.pad(words > 0, ((0, 0), (LANES + left, 1))).astype(np.uint8)
            tiles = bits.packed(occupied | np.roll(occupied, 1, axis=1) | np.roll(occupied, -1, axis=1))
            self._changed[0, top : top + height, : tiles.shape[1]] = tiles
        self._due_rows[1] = bits.packed(self._changed[0].any(axis=1).astype(np.uint8))
        generations.note_changes(self._record, 0)
        # The second generation must step the same tiles again, because the painted cells were not made by a step.
        painted = self._changed[0].any(axis=1)
        self._changed[1, painted] = self._changed[0, painted]
        if self._masks.size:
            self._masks[1, painted] = self._masks[0, painted]

    @property
    def is_near_an_open_side(self) -> bool:
        return bool(self._record["is_near_an_open_side"])

    def step(self, most: int, threads: int) -> tuple[int, int, int]:
        """Step at most `most` generations. Return how many were taken, the work, and the rows that they had in all.

        The work is in cells. Under a list of transitions a cell counts once more for each word of the list.
        """
        record, band = self._record, int(self._record["band"])
        threads = max(1, min(threads, int(record["last_work"]) // _WORK_PER_THREAD, self._box.size[1] // band))
        self._scratches += [np.zeros(self._scratch_bytes, np.uint8) for _ in range(threads - len(self._scratches))]
        scratches = [scratch.ctypes.data for scratch in self._scratches]
        record["work"] = 0
        if threads == 1:
            taken = generations.run(record, min(most, _MOST_GENERATIONS), _WORK_PER_CALL, scratches[0])
        else:
            calls = [(record, share, threads, scratches[share]) for share in range(threads)]
            generations.finish(record, sum(call_together(generations.step_share, calls)))
            taken = 1
        return taken, int(record["work"]), taken * self._box.size[1]

    def view(self) -> Cells:
        """Return the cells, as bit planes over the part of the box in which a cell has ever changed."""
        touched, now = self._changed[generations.TOUCHED], int(self._record["steps"]) % 2
        if not len(rows := np.flatnonzero(touched.any(axis=1))):
            return CellList.empty(2)
        first, last = (LANES * (tile - LANES) for tile in bits.span(np.bitwise_or.reduce(touched)))
        corner = self._box.min[0] - self._left, self._box.min[1] - self._top
        area = Box((first, int(rows[0])), (last + LANES - 1, int(rows[-1]))).shifted(corner).overlap(self._box)
        assert area
        (left, top), (width, height) = area.shifted([-at for at in corner]).min, area.size
        words, depth = bits.blank(area, self._world.rule.planes), max(1, _SLAB_CELLS // width)
        for y in range(0, height, depth):
            marks = touched[np.newaxis, top + y : top + min(y + depth, height), 1:]
            ys, xs = np.nonzero(bits.unpacked(marks, bits.words_for(left + width))[:, left // LANES :])
            states = self._tiles[now, top + y + ys, left // LANES + xs].ravel()
            for plane, own in enumerate(words):
                own[y + ys, xs] = bits.packed(states & 1 << plane)
        return BitPlanes(words, area)
