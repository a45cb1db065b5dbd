"""An interpreter for circuits, which needs no compiler. This back end defines what a circuit means."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import GATES, Circuit, Node, Op

_FUNCTIONS = GATES | {Op.NOT: lambda value, _: ~value}


class Reading(NamedTuple):
    """An input: a state or wall node, as seen at the cell `offset` away."""

    node: Node
    offset: Point


class Program:
    """A circuit with its shifts pushed down to the inputs, as straight-line code.

    A value is an int with one bit for each cell that is being computed. The caller chooses the order of the cells.
    """

    def __init__(self, circuit: Circuit) -> None:
        self._slots: dict[Reading, int] = {}
        self._inputs: dict[Reading, int] = {}
        self._code: list[tuple[int, Callable[[int, int], int], int, int]] = []
        self._outputs = [self._slot(node, (0,) * circuit.dimensions) for node in circuit.outputs]
        self.inputs = list(self._inputs)

    def _slot(self, node: Node, offset: Point) -> int:
        if node.op is Op.SHIFT:
            moved = tuple(along + node.sign * (axis == node.index) for axis, along in enumerate(offset))
            return self._slot(node.operands[0], moved)
        reading = Reading(node, offset)
        if reading not in self._slots:
            operands = [self._slot(operand, offset) for operand in node.operands]
            slot = self._slots[reading] = len(self._slots)
            if operands:
                self._code.append((slot, _FUNCTIONS[node.op], operands[0], operands[-1]))
            elif node.op is not Op.FALSE:
                self._inputs[reading] = slot
        return self._slots[reading]

    def run(self, inputs: list[int]) -> list[int]:
        """Return the outputs, given a value for each of `self.inputs`."""
        values = [0] * len(self._slots)
        for slot, value in zip(self._inputs.values(), inputs, strict=True):
            values[slot] = value
        for slot, function, a, b in self._code:
            values[slot] = function(values[a], values[b])
        return [values[slot] for slot in self._outputs]


@lru_cache(maxsize=64)
def program_for(circuit: Circuit) -> Program:
    return Program(circuit)
