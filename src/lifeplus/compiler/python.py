"""Printing a circuit as a Python function on integers, which needs no compiler.

A value is an int with one bit for each cell, and `everywhere` is the mask of all the cells. This is the simplest back
end, and so it is the place to read what a circuit means.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from lifeplus.base.box import Point
from lifeplus.compiler.circuit import Circuit, Node, Op, reachable

Generation = Callable[..., tuple[int, ...]]
"""A function that returns the planes of the next generation."""

NodeAt = tuple[Node, Point]
"""A node, and the offset of the cell at which it is seen."""

_EXPRESSIONS = {
    Op.FALSE: "0",
    Op.STATE: "planes[{index}]",
    Op.WALL: "walls[{index}, {sign}]",
    Op.SHIFT: "{0} {shift} strides[{index}]",
    Op.NOT: "{0} ^ everywhere",  # negative ints are slow
    Op.AND: "{0} & {1}",
    Op.OR: "{0} | {1}",
    Op.XOR: "{0} ^ {1}",
}


@lru_cache(maxsize=256)
def box_function(circuit: Circuit) -> Generation:
    """Return `generation(planes, strides, walls, everywhere, inside)`, which steps all the cells of a box.

    `strides[axis]` is the distance between neighbours' bits, and `walls[axis, sign]` is the value of a wall node.
    `inside` is the mask of the cells to keep, none of which may lie on the sides of the box.
    """
    names = {node: f"n{node.serial}" for node in reachable(circuit.outputs)}
    lines = [f"{name} = {_expression(node, map(names.__getitem__, node.operands))}" for node, name in names.items()]
    results = [f"{names[node]} & inside" for node in circuit.outputs]
    return _function("planes, strides, walls, everywhere, inside", lines, results)


@lru_cache(maxsize=64)
def gathered_function(circuit: Circuit) -> tuple[list[NodeAt], Generation]:
    """Return the circuit's inputs, and `generation(inputs, everywhere)`, which steps cells that lie anywhere.

    The shifts are pushed down to the states and walls. So the caller chooses the order of the cells, and gathers a
    value for each input.
    """
    inputs: list[NodeAt] = []
    lines: list[str] = []

    @cache
    def name_of(node: Node, offset: Point) -> str:
        if node.op is Op.SHIFT:
            moved = tuple(along + node.sign * (axis == node.index) for axis, along in enumerate(offset))
            return name_of(node.operands[0], moved)
        if node.op in (Op.STATE, Op.WALL):
            inputs.append((node, offset))
            return f"inputs[{len(inputs) - 1}]"
        expression = _expression(node, [name_of(operand, offset) for operand in node.operands])
        lines.append(f"n{len(lines)} = {expression}")
        return f"n{len(lines) - 1}"

    results = [name_of(node, (0,) * circuit.dimensions) for node in circuit.outputs]
    return inputs, _function("inputs, everywhere", lines, results)


def _expression(node: Node, operands: Iterable[str]) -> str:
    shift = ">>" if node.sign > 0 else "<<"
    return _EXPRESSIONS[node.op].format(*operands, index=node.index, sign=node.sign, shift=shift)


def _function(parameters: str, lines: list[str], results: list[str]) -> Generation:
    scope: dict[str, Generation] = {}
    exec("\n    ".join([f"def generation({parameters}):", *lines, f"return {', '.join(results)},"]), scope)
    return scope["generation"]
