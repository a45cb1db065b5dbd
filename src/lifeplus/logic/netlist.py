"""Mapping a circuit to NOR gates with any number of inputs, in the order in which they will be laid out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, product
from typing import NamedTuple

from lifeplus.base.errors import Message
from lifeplus.logic.circuit import LogicCircuit, Register
from lifeplus.logic.limits import MAX_GATES, MAX_READS, check_size
from lifeplus.logic.network import FALSE, TRUE, Literal, negated, number_of

Wire = int
Plan = Wire | frozenset["Plan"]
"""A wire, or the NOR of some plans. A plan's cost can be counted before any of its gates is made."""


class Nor(NamedTuple):
    reads: frozenset[Wire]
    wire: Wire
    toggles: bool = False
    """If true, `wire` belongs to a register, which changes at a tick when none of the reads is on."""


@dataclass(frozen=True)
class Netlist:
    inputs: dict[str, Wire]
    samplers: dict[str, Wire]
    registers: dict[str, Wire]
    set_at_start: set[Wire]
    gates: list[Nor]
    """Each gate reads only inputs, registers and earlier gates."""
    outputs: dict[str, Wire]
    names: dict[Wire, str]


def netlist_of(circuit: LogicCircuit) -> Netlist:
    return _Mapping(circuit).netlist()


class _Mapping:
    """Maps nodes to gates in the order in which the formula made them, which keeps each bit's logic together."""

    def __init__(self, circuit: LogicCircuit) -> None:
        self._circuit, self._network = circuit, circuit.network
        self._registers = [*circuit.samplers.values(), *circuit.registers.values()]
        self._fresh = count()
        sources = [*circuit.inputs.values(), *(register.value for register in self._registers)]
        self._wires: dict[Literal, Wire] = dict(zip(sources, self._fresh, strict=False))
        self._by_reads: dict[frozenset[Plan], Wire] = {}
        self._gates: list[Nor] = []
        self._reads = 0
        self._uses = self._count_uses()

    def netlist(self) -> Netlist:
        circuit = self._circuit
        # A toggle's gate is on when none of its reads is on, so it can absorb an AND as any other gate does.
        toggles: dict[int, list[tuple[Register, list[Literal]]]] = {}
        for register in self._registers:
            blockers = [*map(negated, self._conjuncts([register.toggle]))]
            toggles.setdefault(number_of(register.toggle), []).append((register, blockers))
        outputs = set(circuit.outputs.values())
        wanted, needed = self._demands(outputs.union(*(some for due in toggles.values() for _, some in due)))
        for number in range(len(self._network.nodes)):
            if number in needed:
                self._map(2 * number, wanted)
            for register, blockers in toggles.get(number, ()):
                reads = frozenset(self._made(self._plan(one)) for one in blockers if one != FALSE)
                self._add(Nor(reads, self._wires[register.value], toggles=True))
            for literal in 2 * number, 2 * number + 1:
                if literal in outputs:
                    self._wires[literal] = self._made(self._plan(literal))
        wires = self._wires
        return Netlist(
            inputs={name: wires[literal] for name, literal in circuit.inputs.items()},
            samplers={name: wires[register.value] for name, register in circuit.samplers.items()},
            registers={name: wires[register.value] for name, register in circuit.registers.items()},
            set_at_start={wires[circuit.registers[name].value] for name in circuit.set_at_start},
            gates=self._gates,
            outputs={name: wires[literal] for name, literal in circuit.outputs.items()},
            names=self._names(),
        )

    def _count_uses(self) -> Counter[int]:
        roots = [*self._circuit.outputs.values(), *(register.toggle for register in self._registers)]
        uses = Counter(map(number_of, roots))
        for number in reversed(range(len(self._network.nodes))):
            if uses[number]:
                uses.update(map(number_of, self._network.nodes[number].operands))
        return uses

    def _conjuncts(self, literals: Iterable[Literal]) -> Iterator[Literal]:
        """Yield the literals, with each AND that nothing else uses replaced by its operands."""
        left = list(literals)
        while left:
            literal = left.pop()
            operator, operands = self._network.node(literal)
            if operator == "and" and not literal & 1 and self._uses[number_of(literal)] == 1:
                left += operands
            else:
                yield literal

    def _demands(self, roots: set[Literal]) -> tuple[set[Literal], set[int]]:
        """Return the literals that must be on wires, and the nodes that must be on wires either negated or not."""
        wanted, needed = set(roots), set(map(number_of, roots))
        for number in reversed(range(len(self._network.nodes))):
            operator, operands = self._network.nodes[number]
            if number in needed:
                if operator == "and":
                    operands = tuple(map(negated, self._conjuncts(operands)))
                    wanted.update(operands)
                needed.update(map(number_of, operands))
        return wanted, needed

    def _map(self, literal: Literal, wanted: set[Literal]) -> None:
        operator, operands = self._network.node(literal)
        if operator == "and":
            self._wires[literal] = self._made(_nor(*(self._plan(negated(one)) for one in self._conjuncts(operands))))
        elif operator == "xor":

            def cost(way: tuple[int, Plan]) -> int:
                return len(self._missing(way[1])) + (negated(literal ^ way[0]) in wanted)

            sign, plan = min(self._ways_to_xor(*operands), key=cost)
            self._wires[literal ^ sign] = self._made(plan)

    def _ways_to_xor(self, a: Literal, b: Literal) -> Iterator[tuple[int, Plan]]:
        """Yield plans for `a xor b`, each with a sign that is 1 if the plan gives the negation.

        A plan has three gates that read the operands and their negations, or four gates that read one form of each.
        """
        for sign in 0, 1:
            x, y, not_x, not_y = map(self._plan, (a, b ^ sign, negated(a), negated(b ^ sign)))
            yield sign, _nor(_nor(x, y), _nor(not_x, not_y))
        for sign_a, sign_b in product((0, 1), repeat=2):
            x, y = self._plan(a ^ sign_a), self._plan(b ^ sign_b)
            yield 1 ^ sign_a ^ sign_b, _nor(_nor(x, _nor(x, y)), _nor(y, _nor(x, y)))

    def _plan(self, literal: Literal) -> Plan:
        if literal in self._wires:
            return self._wires[literal]
        return _nor() if literal == TRUE else _nor(self._plan(negated(literal)))

    def _found(self, plan: Plan) -> Plan:
        """Return the plan with each gate that already exists replaced by its wire."""
        if isinstance(plan, Wire):
            return plan
        reads = frozenset(map(self._found, plan))
        return self._by_reads.get(reads, reads)

    def _missing(self, plan: Plan) -> set[Plan]:
        """Return the gates of a plan that do not exist yet."""
        found = self._found(plan)
        return set() if isinstance(found, Wire) else {found}.union(*map(self._missing, found))

    def _made(self, plan: Plan) -> Wire:
        """Make the gates of a plan that do not exist yet, and return the wire of its result."""
        if isinstance(plan, Wire):
            return plan
        reads = frozenset(map(self._made, plan))
        if reads not in self._by_reads:
            self._by_reads[reads] = wire = next(self._fresh)
            self._add(Nor(reads, wire))
        return self._by_reads[reads]

    def _add(self, gate: Nor) -> None:
        self._gates.append(gate)
        self._reads += len(gate.reads)
        check_size(len(self._gates), MAX_GATES, Message("gates"))
        check_size(self._reads, MAX_READS, Message("inputs of gates"))

    def _names(self) -> dict[Wire, str]:
        """Name each wire after the formula's name for it or for its negation. The other wires are numbered."""
        names: dict[Wire, str] = {}
        named = [*self._circuit.inputs.items(), *self._circuit.outputs.items(), *self._circuit.values.items()]
        for sign, (name, literal) in product((0, 1), named):
            is_mapped = literal in self._wires or negated(literal) in self._wires
            if is_mapped and isinstance(wire := self._found(self._plan(literal ^ sign)), Wire):
                names.setdefault(wire, "not " * sign + name)
        return {gate.wire: f"#{number}" for number, gate in enumerate(self._gates, 1) if not gate.toggles} | names


def _nor(*plans: Plan) -> Plan:
    return frozenset(plans)
