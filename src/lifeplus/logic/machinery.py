"""Machine: a board with inputs to set and outputs to read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import LifeError, quoted
from lifeplus.logic.shapes import Shape, box_of, shape_of
from lifeplus.logic.switch import Switch
from lifeplus.pattern import Pattern
from lifeplus.universe import Universe
from lifeplus.world import World
from lifeplus.world.rules import LIFE
from lifeplus.world.space import Space


@dataclass(frozen=True, eq=False)
class Machine:
    """It keeps no state. A running machine is a Pattern, in the place where `pattern` put it."""

    name: str
    about: str
    inputs: dict[str, Point]
    """The cell where each label belongs; likewise `outputs`."""
    outputs: dict[str, Point]
    delay: int
    """The generations after which the outputs have followed a change of inputs, or the start."""
    _parts: Shape = field(repr=False)
    """Generation 0 with every input on. Guns and eaters end each lane, so all that happens is within its box."""
    _switches: Mapping[str, Switch] = field(repr=False)
    _outputs_in: Callable[[Shape], dict[str, bool]] = field(repr=False)

    def pattern(self, /, **inputs: bool) -> Pattern:
        """Generation 0. Inputs that are not named take their defaults."""
        self._check(inputs)
        eaters = [switch.eater for name, switch in self._switches.items() if not inputs.get(name, switch.default)]
        board = Pattern.from_cells(self._parts.union(*eaters))
        return replace(board, world=World(LIFE, Space.unbounded(2)), name=self.name, comments=(self.about,))

    def switched(self, pattern: Pattern, /, **inputs: bool) -> Pattern:
        """A running board with these inputs changed, at the same generation."""
        self._check(inputs)
        live = self._live(pattern)
        for name, on in inputs.items():
            switch = self._switches[name]
            if switch.is_on(live) != on:
                pattern -= Pattern.from_cells(switch.in_the_way(live))
                if not on:
                    pattern |= Pattern.from_cells(switch.eater)
        return pattern

    def read(self, pattern: Pattern) -> dict[str, bool]:
        """The inputs and then the outputs, from the cells alone."""
        live = self._live(pattern)
        return {name: switch.is_on(live) for name, switch in self._switches.items()} | self._outputs_in(live)

    def run(self, /, **inputs: bool) -> dict[str, bool]:
        """The outputs, `delay` generations from the start."""
        universe = Universe(self.pattern(**inputs))
        universe.step(self.delay)
        return self._outputs_in(self._live(universe.pattern))

    @cached_property
    def _box(self) -> Box:
        return box_of(self._parts)

    def _live(self, pattern: Pattern) -> Shape:
        if not isinstance(pattern, Pattern) or pattern.dimensions != 2:
            raise LifeError(f"the board of {self.name} is a flat Pattern, not {quoted(pattern)}")
        return shape_of(pattern.cropped(self._box))

    def _check(self, inputs: Mapping[str, object]) -> None:
        for name, value in inputs.items():
            if name not in self.inputs:
                raise LifeError(f"{self.name} has no input {quoted(name)}, only {' and '.join(self.inputs)}")
            if value not in (False, True):
                raise LifeError(f"the input {name} must be True or False, not {quoted(value)}")


def assembled(
    name: str,
    about: str,
    parts: Shape,
    switches: Mapping[str, Switch],
    outputs: dict[str, Point],
    outputs_in: Callable[[Shape], dict[str, bool]],
    delay: int,
) -> Machine:
    labels = {name: switches[name].label for name in sorted(switches)}
    return Machine(name, about, labels, outputs, delay, parts, {name: switches[name] for name in labels}, outputs_in)
