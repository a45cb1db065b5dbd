"""Recovering cells after the device that held them has failed, by stepping them again on the processor."""

from typing import NamedTuple

from lifeplus.base.errors import note
from lifeplus.base.quantities import counted
from lifeplus.engines.dense.engine import Dense
from lifeplus.engines.jit.threads import available_threads
from lifeplus.storage import BitPlanes, Cells
from lifeplus.world import World


class Replay(NamedTuple):
    """An earlier generation that lies on the host, and the number of generations that the device has stepped since."""

    world: World
    start: Cells
    generations: int = 0

    def on_processor(self) -> BitPlanes:
        note("The GPU failed, so the processor is stepping {} again.", counted(self.generations, "generation"))
        engine = Dense(self.world, self.start, 0, available_threads())
        while engine.generation < self.generations:
            engine.advance(self.generations - engine.generation)
        cells = engine.view()
        assert isinstance(cells, BitPlanes)
        return cells
