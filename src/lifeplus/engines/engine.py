"""What every engine can do."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from lifeplus.compiler import Circuit, circuit_for
from lifeplus.space import Edge
from lifeplus.storage import Cells
from lifeplus.world import World


class Forecast(NamedTuple):
    """Rough costs in seconds, for choosing between engines."""

    start: float
    generation: float


class Engine(ABC):
    """An engine is always at a whole generation, even after an error or an interrupt."""

    name: ClassVar[str]

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        """`cells` must fit the world. They are read, never written to."""
        self.world, self.generation, self.threads = world, generation, threads

    @classmethod
    def refusal(cls, world: World) -> str | None:
        """Why this engine cannot play in that world, if it cannot."""
        return None

    @classmethod
    @abstractmethod
    def forecast(cls, world: World, cells: Cells, threads: int) -> Forecast | None:
        """What these cells, of which there are some, would cost here. None if they would not fit in memory."""

    @abstractmethod
    def advance(self, most: int) -> None:
        """Step at least one generation and at most `most`: as many as take a small fraction of a second."""

    @abstractmethod
    def view(self) -> Cells:
        """The cells now. They may change at the next step, unless detached."""


def circuit_of(world: World) -> Circuit:
    return circuit_for(world.rule, tuple(world.space.limits) if world.space.edge is Edge.REFLECT else ())
