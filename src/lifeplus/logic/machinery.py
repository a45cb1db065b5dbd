"""`Machine`, a board with inputs to set and outputs to read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Integral
from typing import NamedTuple

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import LifeError, quoted
from lifeplus.logic.shapes import Shape, box_of, shape_within, union_of
from lifeplus.logic.switch import Switch
from lifeplus.logic.waypoints import Stretch
from lifeplus.logic.words import words_among
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, SomeArrangement
from lifeplus.universe import Universe
from lifeplus.world import LIFE, Space, World

_MOST_NAMES_SHOWN = 12


class Gate(NamedTuple):
    label: str
    """The gate's function, such as `carry = nor(not a, not b)`."""
    at: Point


class Readout(NamedTuple):
    """How outputs are read off a board."""

    windows: tuple[Box, ...]
    bits: Callable[[Shape], dict[str, bool]]
    """Computes the outputs from the live cells in the windows. It must be picklable."""

    @classmethod
    def of_streams(cls, watched: Mapping[str, Stretch]) -> "Readout":
        windows = tuple(box_of(union_of(stretch.places)) for stretch in watched.values())
        return cls(windows, partial(_streams_in, watched))


def _streams_in(watched: Mapping[str, Stretch], live: Shape) -> dict[str, bool]:
    return {name: bool(stretch.gliders(live)) for name, stretch in watched.items()}


@dataclass(frozen=True, eq=False)
class Machine:
    """A design for a machine, which keeps no state of its own.

    A running machine is a Pattern, which must stay where `pattern` put it. Wherever inputs are set, the name of a word
    sets all its bits from one number.
    """

    name: str
    about: str
    inputs: dict[str, Point]
    """The cell at which to label each input. `outputs` has the same for each output."""
    outputs: dict[str, Point]
    delay: int
    """How many generations the outputs take to follow the start, or a change of inputs.

    In a machine with registers, this holds for a change that is made at a multiple of `tick`.
    """
    _parts: Pattern = field(repr=False)
    """The machine's cells at generation 0, with every input on."""
    _switches: Mapping[str, Switch] = field(repr=False)
    _readout: Readout = field(repr=False)
    registers: tuple[str, ...] = ()
    """The names of the outputs that are bits of memory."""
    tick: int | None = None
    """The generations between updates of the registers. A formula's inputs are sampled early in each tick."""
    gates: tuple[Gate, ...] = field(default=(), repr=False)
    formula: str | None = field(default=None, repr=False)

    @cached_property
    def words(self) -> dict[str, tuple[str, ...]]:
        """The names of each word's bits, the lowest first: `a0`, `a1` and so on make the word `a`."""
        words = words_among(self.inputs) | words_among(self.outputs)
        return {word: bits for word, bits in words.items() if word not in self.inputs and word not in self.outputs}

    @property
    def bounds(self) -> Box:
        """The box around the machine's parts. Every lane ends within it, so all activity is within a cell or two."""
        assert self._parts.bounds
        return self._parts.bounds

    def pattern(self, /, **inputs: int) -> Pattern:
        """Return the machine at generation 0. Inputs that are not named take their defaults."""
        bits = self._bits(inputs)
        eaters = union_of(switch.eater for name, switch in self._switches.items() if not bits.get(name, switch.default))
        board = self._parts | Pattern.from_cells(eaters) if eaters else self._parts
        return replace(board, world=World(LIFE, Space.unbounded(2)), name=self.name, comments=(self.about,))

    def switched(self, pattern: SomeArrangement, /, **inputs: int) -> SomeArrangement:
        """Return a running board with these inputs changed, at the same generation."""
        goals = {self._switches[name]: on for name, on in self._bits(inputs).items()}
        live = self._live(pattern, (switch.window for switch in goals))
        thrown = [switch for switch, on in goals.items() if switch.is_on(live) != on]
        if not thrown:
            return pattern
        pattern -= Pattern.from_cells(union_of(switch.in_the_way(live) for switch in thrown))
        return pattern | Pattern.from_cells(union_of(switch.eater for switch in thrown if not goals[switch]))

    def read(self, pattern: Arrangement) -> dict[str, bool]:
        """Read the inputs and then the outputs from the cells of a running board."""
        live = self._live(pattern, [*(switch.window for switch in self._switches.values()), *self._readout.windows])
        return {name: switch.is_on(live) for name, switch in self._switches.items()} | self._readout.bits(live)

    def numbers(self, reading: Mapping[str, bool]) -> dict[str, int]:
        """Return a result of `read` or `run` with each word's bits replaced by one number."""
        places = {bit: (word, place) for word, bits in self.words.items() for place, bit in enumerate(bits)}
        numbers: dict[str, int] = {}
        for name, on in reading.items():
            word, place = places.get(name, (name, 0))
            numbers[word] = numbers.get(word, 0) | on << place
        return numbers

    def run(self, /, **inputs: int) -> dict[str, bool]:
        """Run the machine from the start for `delay` generations, and return its outputs."""
        universe = Universe(self.pattern(**inputs))
        universe.step(self.delay)
        return self._readout.bits(self._live(universe.pattern, self._readout.windows))

    def _live(self, pattern: Arrangement, windows: Iterable[Box]) -> Shape:
        if not isinstance(pattern, Arrangement) or pattern.dimensions != 2:
            raise LifeError("the board of {} is a 2D Pattern, not {}", self.name, quoted(pattern))
        return shape_within(pattern, list(windows))

    def _bits(self, inputs: Mapping[str, object]) -> dict[str, bool]:
        bits: dict[str, bool] = {}
        for name, value in inputs.items():
            names = self.words.get(name, (name,))
            if names[0] not in self.inputs:
                raise LifeError("{} has no input {}{}", self.name, quoted(name), self._only_inputs())
            if len(names) == 1 and value not in (False, True):
                raise LifeError("the input {} must be True or False, not {}", name, quoted(value))
            number = int(bool(value)) if len(names) == 1 else value
            if not isinstance(number, Integral) or int(number) >> len(names):
                raise LifeError(
                    "the input {} is a number from 0 to {}, not {}", name, 2 ** len(names) - 1, quoted(value)
                )
            if twice := bits.keys() & names:
                raise LifeError("the input {} is set twice", quoted(min(twice)))
            bits |= {bit: bool(int(number) >> place & 1) for place, bit in enumerate(names)}
        return bits

    def _only_inputs(self) -> str:
        names = list(self.numbers(dict.fromkeys(self.inputs, False)))
        if not names:
            return ", nor any other"
        if len(names) > _MOST_NAMES_SHOWN:
            names[_MOST_NAMES_SHOWN - 1 :] = [f"{len(names) - _MOST_NAMES_SHOWN + 1} more"]
        return f", only {' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}"
