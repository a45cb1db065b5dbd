"""Printing a circuit as a Python function on integers, which needs no compiler.

    generation(planes, strides, walls, everywhere, inside) -> planes

A plane is an int with a bit for each cell of a box, and `strides[axis]` is the distance between neighbours' bits.
`walls[axis, sign]` is the plane of a wall node. `everywhere` is the mask of all the box's cells. `inside` is the mask
of the cells to keep, none of which may lie on the sides of the box.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, cast

from lifeplus.compiler.circuit import Circuit, Node, Op, reachable

Planes = tuple[int, ...]
Generation = Callable[[Planes, Sequence[int], Mapping[tuple[int, int], int], int, int], Planes]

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


def _name(node: Node) -> str:
    return f"n{node.serial}"


def _statement(node: Node) -> str:
    fields = {"index": node.index, "sign": node.sign, "shift": ">>" if node.sign > 0 else "<<"}
    return f"{_name(node)} = " + _EXPRESSIONS[node.op].format(*map(_name, node.operands), **fields)


@lru_cache(maxsize=256)
def python_function(circuit: Circuit) -> Generation:
    result = "return " + "".join(f"{_name(node)} & inside, " for node in circuit.outputs)
    lines = "def generation(planes, strides, walls, everywhere, inside):", *map(_statement, reachable(circuit.outputs))
    scope: dict[str, Any] = {}
    exec("\n    ".join([*lines, result]), scope)
    return cast(Generation, scope["generation"])
