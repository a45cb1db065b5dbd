"""`Engine`, the interface that every way of stepping implements, and the values by which `auto` compares engines."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from lifeplus.base import clock, work
from lifeplus.base.errors import Message
from lifeplus.compiler import Circuit, circuit_for
from lifeplus.compiler.circuit import Cost, gate_count
from lifeplus.compiler.step import CIRCUIT_REACH, CIRCUIT_STEPPINGS, circuit_refusal
from lifeplus.engines import jit
from lifeplus.storage import Cells
from lifeplus.world import Edge, World
from lifeplus.world.rules.stepping import RunningSums, Stepping

SECONDS = work.EnginePrices(tile_further_plane_2d=8e-9, tiles_growing=1.85, bytes_cell_loaded=3e-9, bytes_row=0.1e-9)
"""What the engines' operations take in real time. To tune a forecast, give its field a new value here.

Only `auto` reads this, and only in real time. Under a budget it chooses by the fixed prices, which are the defaults.
"""


class Forecast(NamedTuple):
    """Rough costs in seconds, for choosing between engines."""

    start: float
    """The cost of taking over the game. It does not include loading the engine's code."""
    generation: float | None
    """The cost of one generation, or None if only trying the engine can tell."""
    call: float = 0
    """The cost of one call of `advance` and of viewing the cells after it, however few generations it steps."""


class Workload(NamedTuple):
    """What is known of a game when an engine is chosen for it."""

    world: World
    cells: Cells
    """There is at least one cell, unless the rule gives birth in empty space."""
    active_area: int | None = None
    """About how many cells lie near one that differs from four generations before, if that was measured."""
    threads: int = 1
    """The number of threads that the game may use."""
    is_growing: bool = False

    @property
    def prices(self) -> work.EnginePrices:
        """The prices that a forecast must use."""
        return work.ENGINES if clock.current().counts_work else SECONDS


class Engine(ABC):
    """A way to store the cells of one game and to step them.

    An engine is always at a whole generation, even after an error or Ctrl-C. So it changes its cells and `generation`
    either within `uninterrupted`, or in one assignment with no call between the stores.
    """

    name: ClassVar[str]
    steppings: ClassVar[tuple[type[Stepping], ...]] = CIRCUIT_STEPPINGS
    """The ways of stepping that the engine runs. The default is the ways that compile to a circuit."""
    reach: ClassVar[int] = CIRCUIT_REACH
    """How far away a cell's neighbours may be under running sums. Other ways of stepping look one cell far."""
    needs_circuit: ClassVar[bool] = True
    """Whether the engine runs only circuits, and so refuses a rule of its `steppings` that has no circuit."""
    needs_unbounded_space: ClassVar[bool] = False
    compiles_once: ClassVar[bool] = False
    """Whether the engine's first use on a machine takes seconds, to fill a cache."""
    jumps: ClassVar[bool] = False
    """Whether the engine jumps to far generations, and follows cells beyond the reach of 64-bit coordinates."""
    unfinished_jump = 0
    """The length in generations of the jump that is under way, or 0 if there is none."""

    def __init__(self, world: World, cells: Cells, generation: int, threads: int) -> None:
        self.world, self.generation, self.threads = world, generation, threads
        self._load(cells)

    @abstractmethod
    def _load(self, cells: Cells) -> None:
        """Take over the cells of the current generation. They fit the world, and must not be written to."""

    @classmethod
    def refusal(cls, world: World) -> str | None:
        """Return why this engine cannot play in that world, or None if it can."""
        rule = world.rule
        if not isinstance(rule.stepping, cls.steppings):
            return Message("it cannot step by {}", rule.stepping.description)
        if rule.reach > (reach := cls.reach if isinstance(rule.stepping, RunningSums) else CIRCUIT_REACH):
            return Message("the rule looks {} cells far, and it looks only {}", rule.reach, reach)
        if cls.needs_circuit and (refusal := circuit_refusal(rule)):
            return refusal
        if cls.needs_unbounded_space and world.space.edge:
            return Message("it plays in unbounded space only")
        return cls._own_refusal(world)

    @classmethod
    def _own_refusal(cls, world: World) -> str | None:
        return None

    @classmethod
    def loading(cls) -> float:
        """Return the seconds that importing the engine's code will still cost, by the thread's clock."""
        return 0

    @classmethod
    @abstractmethod
    def forecast(cls, workload: Workload) -> Forecast | None:
        """Return what the game would cost on one thread, or None if `auto` must not choose this engine for it."""

    @abstractmethod
    def advance(self, most: int) -> None:
        """Work for a fraction of a second on stepping at most `most` generations, and report the work to the clock."""

    @property
    def progress(self) -> int:
        """Roughly which generation the work has reached. During a long jump, this is ahead of `generation`."""
        return self.generation

    @abstractmethod
    def view(self) -> Cells:
        """Return the current cells, and report any work to the clock. The next step may overwrite the result."""


class NumbaEngine(Engine):
    """An engine whose bookkeeping Numba compiles, once for each machine.

    It imports its compiled modules in `_load`, so that small jobs on other engines never wait for Numba.
    """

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
    """Return the circuit of the world's rule, including the births that bounce off any reflecting walls."""
    return circuit_for(world.rule, tuple(world.space.limits) if world.space.edge is Edge.REFLECT else (), cost)
