"""The census of endings where space has edges, and the slow census for whatever the compiled ones cannot play."""

import math

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Box
from lifeplus.base.budget import Limits, OverBudgetError, counting
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.engines import ENGINES
from lifeplus.engines.dense.board import BitBoard
from lifeplus.jobs.workers import CancelFlag
from lifeplus.objects import ash_of, census
from lifeplus.search import cycles
from lifeplus.search.growing_soups import add_unending, census_of_soup
from lifeplus.search.tally import EXTINCT, LIMIT, SETTLED, UNSETTLED, Tally, repeating
from lifeplus.simulation import Outcome, Simulation
from lifeplus.storage.bits import packed

_WORDS_AT_ONCE = 1 << 18
_MOST_CELLS_OFF_A_BOARD = 1 << 15


class BoardCensus:
    """Plays the soups of one spec on a board with walls or on a plain torus, on one thread."""

    def __init__(self, spec: SoupSpec) -> None:
        box = spec.world.space.board
        assert box
        self._spec, self._board = spec, BitBoard(spec.world, box.size)
        corner = np.subtract(Box.centred(spec.size).min, box.min).tolist()
        self._soup_area = [slice(start, start + side) for start, side in zip(corner, spec.size, strict=True)][::-1]
        self._kernel = self._board.kernel()  # The code at its address lives only as long as this object.
        self._buffer = self._board.new_buffers()[0]
        every_plane = (1 << spec.world.rule.planes) - 1
        cell_bits = self._laid_out(np.full((1, *box.size[::-1]), every_plane, np.uint8), ghosts=False)[0]
        task, buffers = np.array([0, 0, box.size[-1]], np.int64), np.zeros((2, 2, len(cell_bits)), np.int64)
        self._boards = cycles.Boards(self._kernel.address, self._board.layout_address, task, buffers, cell_bits)

    def add(self, tally: Tally, numbers: range, least_lifespan: int, cancelled: CancelFlag) -> None:
        at_once = 1 + _WORDS_AT_ONCE // self._buffer.size
        for first in range(0, max(len(numbers), 1), at_once):
            part = numbers[first : first + at_once]
            states = np.zeros((len(part), *self._board.size[::-1]), np.uint8)
            states[:, *self._soup_area] = self._spec.soups(part)
            endings = np.zeros(len(part), cycles.ENDING)
            cycles.play_boards(self._boards, self._laid_out(states, ghosts=True), LIMIT, endings, cancelled)
            if cancelled[0]:
                return
            for number, (since, period) in zip(part, endings.tolist(), strict=True):
                ending = {cycles.EXTINCT: EXTINCT, cycles.NO_REPEAT: UNSETTLED}.get(period) or repeating(period)
                _record(tally, number, ending, since, least_lifespan)

    def _laid_out(self, states: NDArray[np.uint8], ghosts: bool) -> NDArray[np.int64]:
        """Turn boards of states into the rows that `cycles` plays: each is a leading word and then a buffer."""
        board, buffer = self._board, self._buffer
        planes = np.stack([states >> plane & 1 for plane in range(len(buffer))], axis=1)
        whole = board.with_leading_word(buffer)
        result = np.empty((len(states), len(whole)), np.uint64)
        for words, row in zip(packed(planes), result, strict=True):
            whole[:] = 0
            board.cells_of(buffer)[:] = words
            if ghosts:
                board.add_ghosts(buffer)
            row[:] = whole
        return result.view(np.int64)


class SimulationCensus:
    """Plays soups in any world, such as a tube, a twisted board or a rule table. It is far slower on short games."""

    def __init__(self, spec: SoupSpec) -> None:
        self._spec = spec
        self._most_cells = None if spec.world.space.board else _MOST_CELLS_OFF_A_BOARD + 2 * spec.volume

    def add(self, tally: Tally, numbers: range, least_lifespan: int, cancelled: CancelFlag) -> None:
        for number in numbers:
            try:
                simulation, outcome = self._played(number, cancelled)
            except OverBudgetError:
                return
            if outcome.reason == "memory":  # It must not count as unsettled, since another machine might finish it.
                raise MemoryError
            if simulation.space.edge or outcome.kind == "extinct":
                _record(tally, number, _name_of_ending(outcome), outcome.since or 0, least_lifespan)
            elif outcome.kind != "limit" and (ash := ash_of(simulation.world, simulation.position.storage)):
                for code, count in census(ash.objects).items():
                    tally.objects.add(code, count, [number])
                _record(tally, number, SETTLED, outcome.since or 0, least_lifespan)
            else:
                add_unending(tally, number, census_of_soup(self._spec, number, cancelled))

    def _played(self, number: int, cancelled: CancelFlag) -> tuple[Simulation, Outcome]:
        """Play a soup by counted work, since real time would decide when its population is checked."""
        with counting(Limits(math.inf, is_cancelled=lambda: bool(cancelled[0]))) as budget:
            for engine in ENGINES:  # a census loads an engine only once, so no soup should avoid one for that cost
                budget.loaded(engine)
            simulation = Simulation(self._spec.pattern(number))
            return simulation, simulation.run(LIMIT, None, self._most_cells)


def _name_of_ending(outcome: Outcome) -> str:
    if outcome.shift:
        return f"moving, period {outcome.period}"
    return {"limit": UNSETTLED, "extinct": EXTINCT}.get(outcome.kind) or repeating(outcome.period or 1)


def _record(tally: Tally, number: int, ending: str, since: int, least_lifespan: int) -> None:
    tally.endings.add(ending, 1, [number])
    if ending != UNSETTLED and since >= least_lifespan:
        tally.add_lifespans([(number, since)])
