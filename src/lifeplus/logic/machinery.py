"""Machine: a board with inputs to set and outputs to read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Integral
from typing import NamedTuple

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import LifeError, quoted
from lifeplus.logic.lanes import Stretch
from lifeplus.logic.shapes import Shape, box_of, joined, shape_within
from lifeplus.logic.switch import Switch
from lifeplus.logic.words import words_among
from lifeplus.pattern import Pattern
from lifeplus.universe import Universe
from lifeplus.world import World
from lifeplus.world.rules import LIFE
from lifeplus.world.space import Space

_MOST_NAMES_SHOWN = 12


class Gate(NamedTuple):
    label: str
    """Such as `carry = nor(not a, not b)`."""
    at: Point


class Readout(NamedTuple):
    """How outputs are read off a board."""

    windows: tuple[Box, ...]
    bits: Callable[[Shape], dict[str, bool]]
    """From the live cells in the windows. It must pickle."""

    @classmethod
    def of_streams(cls, watched: Mapping[str, Stretch]) -> "Readout":
        windows = tuple(box_of(joined(stretch.places)) for stretch in watched.values())
        return cls(windows, partial(_streams_in, watched))


def _streams_in(watched: Mapping[str, Stretch], live: Shape) -> dict[str, bool]:
    return {name: bool(stretch.gliders(live)) for name, stretch in watched.items()}


@dataclass(frozen=True, eq=False)
class Machine:
    """It keeps no state. A running machine is a Pattern, in the place where `pattern` put it.

    Wherever inputs are set, a word's name sets all its bits from a number.
    """

    name: str
    about: str
    inputs: dict[str, Point]
    """The cell where each label belongs; likewise `outputs`."""
    outputs: dict[str, Point]
    delay: int
    """The generations after which the outputs have followed a change of inputs, or the start.

    With registers, that is for a change at a multiple of `tick`.
    """
    _parts: Pattern = field(repr=False)
    """Generation 0 with every input on."""
    _switches: Mapping[str, Switch] = field(repr=False)
    _readout: Readout = field(repr=False)
    registers: tuple[str, ...] = ()
    """Those of the outputs that are bits of memory."""
    tick: int | None = None
    """The generations between updates of the registers. A formula's inputs are sampled early in each tick."""
    gates: tuple[Gate, ...] = field(default=(), repr=False)
    formula: str | None = field(default=None, repr=False)

    @cached_property
    def words(self) -> dict[str, tuple[str, ...]]:
        """The bits of each number, the lowest first: `a0`, `a1` and so on are the word `a`."""
        words = words_among(self.inputs) | words_among(self.outputs)
        return {word: bits for word, bits in words.items() if word not in self.inputs and word not in self.outputs}

    @property
    def bounds(self) -> Box:
        """Guns and eaters end each lane, so all that happens is within a cell or two of this."""
        assert self._parts.bounds
        return self._parts.bounds

    def pattern(self, /, **inputs: int) -> Pattern:
        """Generation 0. Inputs that are not named take their defaults."""
        bits = self._bits(inputs)
        eaters = joined(switch.eater for name, switch in self._switches.items() if not bits.get(name, switch.default))
        board = self._parts | Pattern.from_cells(eaters) if eaters else self._parts
        return replace(board, world=World(LIFE, Space.unbounded(2)), name=self.name, comments=(self.about,))

    def switched(self, pattern: Pattern, /, **inputs: int) -> Pattern:
        """A running board with these inputs changed, at the same generation."""
        goals = {self._switches[name]: on for name, on in self._bits(inputs).items()}
        live = self._live(pattern, (switch.window for switch in goals))
        thrown = [switch for switch, on in goals.items() if switch.is_on(live) != on]
        if not thrown:
            return pattern
        pattern -= Pattern.from_cells(joined(switch.in_the_way(live) for switch in thrown))
        return pattern | Pattern.from_cells(joined(switch.eater for switch in thrown if not goals[switch]))

    def read(self, pattern: Pattern) -> dict[str, bool]:
        """The inputs and then the outputs, from the cells alone."""
        live = self._live(pattern, [*(switch.window for switch in self._switches.values()), *self._readout.windows])
        return {name: switch.is_on(live) for name, switch in self._switches.items()} | self._readout.bits(live)

    def numbers(self, reading: Mapping[str, bool]) -> dict[str, int]:
        """What `read` or `run` gave, with one number in place of each word's bits."""
        places = {bit: (word, place) for word, bits in self.words.items() for place, bit in enumerate(bits)}
        numbers: dict[str, int] = {}
        for name, on in reading.items():
            word, place = places.get(name, (name, 0))
            numbers[word] = numbers.get(word, 0) | on << place
        return numbers

    def run(self, /, **inputs: int) -> dict[str, bool]:
        """The outputs, `delay` generations from the start."""
        universe = Universe(self.pattern(**inputs))
        universe.step(self.delay)
        return self._readout.bits(self._live(universe.pattern, self._readout.windows))

    def _live(self, pattern: Pattern, windows: Iterable[Box]) -> Shape:
        if not isinstance(pattern, Pattern) or pattern.dimensions != 2:
            raise LifeError(f"the board of {self.name} is a flat Pattern, not {quoted(pattern)}")
        return shape_within(pattern, list(windows))

    def _bits(self, inputs: Mapping[str, object]) -> dict[str, bool]:
        bits: dict[str, bool] = {}
        for name, value in inputs.items():
            names = self.words.get(name, (name,))
            if names[0] not in self.inputs:
                raise LifeError(f"{self.name} has no input {quoted(name)}{self._only_inputs()}")
            if len(names) == 1 and value not in (False, True):
                raise LifeError(f"the input {name} must be True or False, not {quoted(value)}")
            number = int(bool(value)) if len(names) == 1 else value
            if not isinstance(number, Integral) or int(number) >> len(names):
                raise LifeError(f"the input {name} is a number from 0 to {2 ** len(names) - 1}, not {quoted(value)}")
            if twice := bits.keys() & names:
                raise LifeError(f"the input {quoted(min(twice))} is set twice")
            bits |= {bit: bool(int(number) >> place & 1) for place, bit in enumerate(names)}
        return bits

    def _only_inputs(self) -> str:
        names = list(self.numbers(dict.fromkeys(self.inputs, False)))
        if not names:
            return ", nor any other"
        if len(names) > _MOST_NAMES_SHOWN:
            names[_MOST_NAMES_SHOWN - 1 :] = [f"{len(names) - _MOST_NAMES_SHOWN + 1} more"]
        return f", only {' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}"
