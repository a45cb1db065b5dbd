"""`lifeplus logic`: run a machine made of gliders, and print what is read off its board."""

import json
import os
import re
import sys
from collections.abc import Sequence
from itertools import product

from lifeplus.base.defaults import LOGIC_TICKS
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.language import localised
from lifeplus.base.quantities import parse_count
from lifeplus.formats.files import check_destination, reading
from lifeplus.logic import MACHINES, Machine, build, machine
from lifeplus.logic.limits import MAX_CHARACTERS
from lifeplus.logic.words import number_in
from lifeplus.universe import Universe

_MOST_TABULATED_INPUTS = 10
_MOST_BYTES = 4 * MAX_CHARACTERS + 1  # So many bytes of UTF-8 are sure to be over the limit on characters.


def run_machine(
    source: str, settings: list[str], ticks: int | None, generations: int | None, output: str | None, as_json: bool
) -> None:
    """Each row is printed as soon as it is known, so the columns are as wide as their largest possible values."""
    machine = _machine_from(source)
    cases, stops = _cases(machine, settings), _stops(machine, ticks, generations)
    machine.pattern(**cases[0])  # This refuses an unknown input before anything is printed.
    if output is not None:
        check_destination(output, 2)

    largest = _columns(machine, dict.fromkeys([*machine.inputs, *machine.outputs], True))
    heads = [
        head.rjust(len(str(value))) for head, value in [(localised(Message("generation")), stops[-1]), *largest.items()]
    ]
    if not as_json:
        print(localised(machine.about), "  ".join(heads), sep="\n", flush=True)
    for inputs in cases:
        universe = Universe(machine.pattern(**inputs))
        for stop in stops:
            universe.step(stop - universe.generation)
            bits = machine.read(universe.pattern)
            if as_json:
                line = json.dumps({"machine": machine.name, "generation": stop} | _json_fields(machine, bits))
            else:
                row = stop, *_columns(machine, bits).values()
                line = "  ".join(str(value).rjust(len(head)) for value, head in zip(row, heads, strict=True))
            print(line, flush=True)
    if output is not None:
        universe.pattern.save(output)


def _machine_from(source: str) -> Machine:
    if source in MACHINES:
        return machine(source)
    if source == "-":
        if sys.stdin is None:
            raise LifeError("standard input is closed")
        data = sys.stdin.buffer.read(_MOST_BYTES)
    elif os.path.exists(source) and not os.path.isdir(source):  # noqa: PTH110, PTH112 (`Path` raises on long text)
        with reading(source) as file:
            data = file.read(_MOST_BYTES)
    elif re.fullmatch(r"[\w./\\:-]+", source):
        raise LifeError("{} is no formula or file, so it must be one of {}", quoted(source), ", ".join(MACHINES))
    else:
        return build(source)
    return build(data.decode("utf-8-sig", "replace"))  # The parser then points at any bytes that are not text.


def _cases(machine: Machine, settings: list[str]) -> list[dict[str, int]]:
    """Return the inputs of each run: those that were set, or else every row of the truth table."""
    if settings or machine.tick:
        return [_inputs(machine, settings)]
    if len(machine.inputs) > _MOST_TABULATED_INPUTS:
        raise LifeError(
            "the truth table of {} inputs is too long; set some, as in {}=1, and the others are 0",
            len(machine.inputs),
            next(iter(machine.inputs)),
        )
    largest = machine.numbers(dict.fromkeys(machine.inputs, True))
    return [dict(zip(largest, row, strict=True)) for row in product(*(range(top + 1) for top in largest.values()))]


def _inputs(machine: Machine, settings: list[str]) -> dict[str, int]:
    inputs: dict[str, int] = {}
    for setting in settings:
        name, _, value = setting.partition("=")
        if name not in machine.inputs and name not in machine.words and name.lower() in machine.inputs:
            name = name.lower()
        if name not in machine.words and value not in ("0", "1"):
            raise LifeError("an input is set to 0 or 1, as in a=1, not {}", quoted(setting))
        if name in inputs:
            raise LifeError("the input {} is set twice", quoted(name))
        number = number_in(value)
        inputs[name] = parse_count(value, Message("the input {}", name)) if number is None else number
    return inputs


def _stops(machine: Machine, ticks: int | None, generations: int | None) -> Sequence[int]:
    """Return the generations at which the board is read."""
    if ticks is not None and generations is not None:
        raise LifeError("give --ticks or -g, not both")
    if generations is not None:
        return [generations]
    if not machine.tick:
        if ticks is not None:
            raise LifeError("--ticks needs a machine with registers, such as 'next q = q xor t'")
        return [machine.delay]
    last = LOGIC_TICKS if ticks is None else ticks
    first = 0 if len(machine.outputs) == len(machine.registers) else min(last, 1)  # Only registers are right at tick 0.
    return range(first * machine.tick, last * machine.tick + 1, machine.tick)


def _columns(machine: Machine, bits: dict[str, bool]) -> dict[str, int]:
    """Return the headings and values of a row. The counter shows its bits, highest first, beside its number."""
    numbers = machine.numbers(bits)
    if machine.name != "binary-counter":
        return numbers
    digits = {port: int(bits[port]) for port in [*machine.inputs, *reversed(machine.outputs)]}
    return digits | {"number": numbers["bit"]}


def _json_fields(machine: Machine, bits: dict[str, bool]) -> dict[str, object]:
    ports = {"inputs": machine.inputs, "outputs": machine.outputs}
    fields: dict[str, object] = {side: {port: bits[port] for port in names} for side, names in ports.items()}
    numbers = machine.numbers(bits)
    if machine.name == "binary-counter":
        return fields | {"number": numbers["bit"]}
    return fields | ({"numbers": {word: numbers[word] for word in machine.words}} if machine.words else {})
