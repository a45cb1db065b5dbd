"""Printing one generation as a CUDA struct. Given one row at a time, it returns the previous row's successor."""

from typing import NamedTuple

from lifeplus.compiler.circuit import Circuit, Node, Op, X, Y, Z, reachable
from lifeplus.compiler.lookups import lookups_for

_WALLS = {(X, -1): "west", (X, 1): "east", (Y, -1): "north", (Y, 1): "south", (Z, -1): "front", (Z, 1): "back"}


class _Spot(NamedTuple):
    """The word, row and sheet for which a node's value is needed."""

    word: int
    """An index into the thread's words. An index just outside them means the nearest word of a neighbouring lane."""
    age: int
    """How many turns ago its row came in. The row being stepped is 1 turn old."""
    sheet: int = 0


class Stage:
    """Values that several rows share are computed once, as their row comes in, and kept in members for later turns."""

    def __init__(self, circuit: Circuit, words: int) -> None:
        self._words, self._middle_sheet = words, circuit.dimensions - 2
        self._lookups = lookups_for(circuit.outputs)
        shifts = [node for node in reachable(circuit.outputs) if node.op is Op.SHIFT and node.index == Y]
        self._shared = set(reachable(shifts)) - set(shifts)
        self._names: dict[tuple[Node, _Spot], str] = {}
        self._lines: list[str] = []
        self._members: dict[str, str] = {}  # the value that each member takes at the end of a turn, newest first
        results = [
            f"after.plane[{plane}].word[{word}] = {self._name(node, _Spot(word, age=1))};"
            for plane, node in enumerate(circuit.outputs)
            for word in range(words)
        ]
        self.instructions, self.carried = len(self._lines), len(self._members)
        updates = [f"{member} = {newer};" for member, newer in reversed(self._members.items())]
        body = ["Row after;", *self._lines, *results, *updates, "return after;"]
        self.text = "\n".join(
            [
                "struct Stage {",
                *(f"  Word {member};" for member in self._members),
                "  INLINE Row next(const Row* sheets, const Walls& walls) {",
                *(f"    {line}" for line in body),
                "  }",
                "};",
            ]
        )

    def _name(self, node: Node, spot: _Spot) -> str:
        """Return the name of a variable or member that holds the node's value at that spot."""
        if (node, spot) not in self._names:
            self._names[node, spot] = self._worked_out(node, spot)
        return self._names[node, spot]

    def _worked_out(self, node: Node, spot: _Spot) -> str:
        if not 0 <= spot.word < self._words:
            own = self._name(node, spot._replace(word=spot.word % self._words))
            return self._variable(f"from_{'west' if spot.word < 0 else 'east'}({own})")
        if spot.age and (node in self._shared or node.op is Op.STATE):
            newer = self._name(node, spot._replace(age=spot.age - 1))
            self._members[member := f"kept{len(self._members)}"] = newer
            return member
        if lookup := self._lookups.get(node):
            inputs = [*(self._name(operand, spot) for operand in lookup.inputs), "0", "0", "0"]
            return self._variable(f"lop3<0x{lookup.table:02X}>({', '.join(inputs[:3])})")
        if node.op is Op.STATE:
            return f"sheets[{self._middle_sheet + spot.sheet}].plane[{node.index}].word[{spot.word}]"
        if node.op is Op.WALL:
            return f"walls.{_WALLS[node.index, node.sign]}" + f".word[{spot.word}]" * (node.index == X)
        return self._shifted(node.operands[0], spot, node.index, node.sign)

    def _shifted(self, node: Node, spot: _Spot, axis: int, sign: int) -> str:
        if axis == Y:
            return self._name(node, spot._replace(age=spot.age - sign))
        if axis == Z:
            return self._name(node, spot._replace(sheet=spot.sheet + sign))
        own, beside = self._name(node, spot), self._name(node, spot._replace(word=spot.word + sign))
        return self._variable(
            f"__funnelshift_l({beside}, {own}, 1)" if sign < 0 else f"__funnelshift_r({own}, {beside}, 1)"
        )

    def _variable(self, value: str) -> str:
        self._lines.append(f"const Word {(name := f'v{len(self._lines)}')} = {value};")
        return name
