"""What every engine can do."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from lifeplus.base import clock, work
from lifeplus.compiler import Circuit, circuit_for
from lifeplus.compiler.circuit import Cost, gate_count
from lifeplus.compiler.step import CIRCUIT_REACH, CIRCUIT_STEPPINGS, circuit_refusal
from lifeplus.engines import jit
from lifeplus.storage import Cells
from lifeplus.world import World
from lifeplus.world.rules.stepping import RunningSums, Stepping
from lifeplus.world.space import Edge

SECONDS = work.EnginePrices()
"""What the engines' operations take in real time. To tune a forecast, give its field a new value here.

Only `auto` reads this, and only in real time. Under a budget it chooses by the fixed prices, which are the defaults.
"""


class Forecast(NamedTuple):
    """Rough costs in seconds, for choosing between engines."""

    start: float
    """Not counting the loading of the engine's code."""
    generation: float | None
    """None if only trying can tell."""
    call: float = 0
    """For each call of `advance` and the look at the cells after it, however few generations it takes."""


class Workload(NamedTuple):
    """What is known of a game when an engine is chosen for it."""

    world: World
    cells: Cells
    """Not empty."""
    active_area: int | None = None
    """About how many cells lie near one that differs from four generations before, if that was measured."""
    threads: int = 1
    """How many the game may use."""

    @property
    def prices(self) -> work.EnginePrices:
        """The prices that a forecast must use."""
        return work.ENGINES if clock.counts_work() else SECONDS


class Engine(ABC):
    """An engine is always at a whole generation, even after an error or an interrupt."""

    name: ClassVar[str]
    steppings: ClassVar[tuple[type[Stepping], ...]] = CIRCUIT_STEPPINGS
    """The ways of stepping that it runs. The default is those that compile to a circuit."""
    reach: ClassVar[int] = CIRCUIT_REACH
    """How far away a cell's neighbours may be under running sums. Other ways of stepping look one cell far."""
    needs_circuit: ClassVar[bool] = True
    """Whether it runs only through the circuit, and so not every rule of those steppings."""
    compiles_once: ClassVar[bool] = False
    """Whether its first use on a machine takes seconds, to fill a cache."""
    jumps: ClassVar[bool] = False
    """Whether it jumps to far generations, and follows cells beyond the reach of 64-bit coordinates."""
    generation: int

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        """`cells` must fit the world. They are read, never written to."""
        self.world, self.generation, self.threads = world, generation, threads

    @classmethod
    def refusal(cls, world: World) -> str | None:
        """Why this engine cannot play in that world, if it cannot."""
        rule = world.rule
        if not isinstance(rule.stepping, cls.steppings):
            return f"it cannot step by {rule.stepping.description}"
        if rule.reach > (reach := cls.reach if isinstance(rule.stepping, RunningSums) else CIRCUIT_REACH):
            return f"the rule looks {rule.reach} cells far, and it looks only {reach}"
        return (circuit_refusal(rule) if cls.needs_circuit else None) or cls._own_refusal(world)

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return None

    @classmethod
    def loading(cls) -> float:
        """The seconds that its code still costs to import, by the thread's clock."""
        return 0

    @classmethod
    @abstractmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        """What the game would cost here, on one thread. None if `auto` cannot use it, as for lack of memory."""

    @abstractmethod
    def advance(self, most: int) -> None:
        """Work for a small fraction of a second on stepping at most `most` generations, and tell the clock of it."""

    @property
    def unfinished_jump(self) -> int:
        """The generations of a jump that is under way, or 0."""
        return 0

    @property
    def progress(self) -> int:
        """About which generation the work has reached. Within a long jump that is ahead of `generation`."""
        return self.generation

    @abstractmethod
    def view(self) -> Cells:
        """The cells now. They may change at the next step, unless detached. Any work in making them is spent."""


class NumbaEngine(Engine):
    """One whose bookkeeping is compiled by Numba, once for each machine. It imports that only when it is made."""

    compiles_once = True
    _is_loaded: ClassVar[bool] = False

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        super().__init__(world, cells, generation, threads)
        type(self)._is_loaded = True

    @classmethod
    def refusal(cls, world: World) -> str | None:
        return super().refusal(world) or jit.refusal()

    @classmethod
    def loading(cls) -> float:
        return clock.current().seconds_to_load(cls.name, 0 if cls._is_loaded else jit.seconds_to_load())


def circuit_of(world: World, cost: Cost = gate_count) -> Circuit:
    return circuit_for(world.rule, tuple(world.space.limits) if world.space.edge is Edge.REFLECT else (), cost)
