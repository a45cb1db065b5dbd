"""`lifeplus logic`: run a machine made of gliders, and print what is read off its board."""

import os
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lifeplus.base.errors import LifeError, quoted
from lifeplus.base.quantities import parse_count
from lifeplus.cli import options

if TYPE_CHECKING:
    from lifeplus.logic import Machine

_TICKS = 16
_MOST_TABULATED = 10  # inputs


def logic(
    formula: Annotated[
        str,
        Argument(
            metavar="FORMULA",
            help='Such as "sum = a xor b; carry = a and b"; a file that holds one, or - for standard input; '
            "or not-gate, and-gate, or-gate, binary-counter, 4-bit-adder or computer.",
            show_default=False,
        ),
    ],
    settings: Annotated[
        list[str] | None,
        Argument(
            metavar="[INPUT=VALUE]...",
            help="As in a=1 b=0, or n=12 or n=0b1100 for the bits n0, n1 and so on. Default: the whole truth table.",
            show_default=False,
        ),
    ] = None,
    ticks: Annotated[
        str | None, Option("--ticks", metavar="N", help=f"Read registers at each of N ticks. Default: {_TICKS}.")
    ] = None,
    generations: Annotated[
        str | None, Option("--generations", "-g", metavar="N", help="Read the board at generation N.")
    ] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Save the board of the last row.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Compile a formula to a machine made of gliders, and run it."""
    from json import dumps

    from lifeplus.formats import check_destination
    from lifeplus.universe import Universe

    machine = _machine(formula)
    cases, stops = _cases(machine, settings or []), _stops(machine, ticks, generations)
    machine.pattern(**cases[0])  # refuses an unknown input before anything is printed
    if output is not None:
        check_destination(output, 2)

    largest = _shown(machine, dict.fromkeys([*machine.inputs, *machine.outputs], True))
    heads = [head.rjust(len(str(value))) for head, value in [("generation", stops[-1]), *largest.items()]]
    if not json:
        print(machine.about, "  ".join(heads), sep="\n", flush=True)
    for inputs in cases:
        universe = Universe(machine.pattern(**inputs))
        for stop in stops:
            universe.step(stop - universe.generation)
            reading = machine.read(universe.pattern)
            if json:
                line = dumps({"machine": machine.name, "generation": stop} | _as_json(machine, reading))
            else:
                row = stop, *_shown(machine, reading).values()
                line = "  ".join(str(value).rjust(len(head)) for value, head in zip(row, heads, strict=True))
            print(line, flush=True)
    if output is not None:
        universe.pattern.save(output)


def _machine(source: str) -> "Machine":
    from lifeplus.formats.files import reading
    from lifeplus.logic import MACHINES, build, machine
    from lifeplus.logic.limits import MAX_CHARACTERS

    if source in MACHINES:
        return machine(source)
    if source == "-":
        if sys.stdin is None:
            raise LifeError("standard input is closed")
        data = sys.stdin.buffer.read(4 * MAX_CHARACTERS + 1)
    elif os.path.exists(source) and not os.path.isdir(source):  # noqa: PTH110, PTH112 (`Path` raises on long text)
        with reading(source) as file:
            data = file.read(4 * MAX_CHARACTERS + 1)
    elif re.fullmatch(r"[\w./\\:-]+", source):
        raise LifeError(f"{quoted(source)} is no formula or file, so it must be one of {', '.join(MACHINES)}")
    else:
        return build(source)
    return build(data.decode("utf-8-sig", "replace"))  # the parser points at what is not text


def _cases(machine: "Machine", settings: list[str]) -> list[dict[str, int]]:
    from itertools import product

    if settings or machine.tick:
        return [_inputs(machine, settings)]
    if len(machine.inputs) > _MOST_TABULATED:
        raise LifeError(
            f"the truth table of {len(machine.inputs)} inputs is too long; "
            f"set some, as in {next(iter(machine.inputs))}=1, and the others are 0"
        )
    largest = machine.numbers(dict.fromkeys(machine.inputs, True))
    return [dict(zip(largest, row, strict=True)) for row in product(*(range(top + 1) for top in largest.values()))]


def _inputs(machine: "Machine", settings: list[str]) -> dict[str, int]:
    from lifeplus.logic.words import number_in

    inputs: dict[str, int] = {}
    for setting in settings:
        name, _, value = setting.partition("=")
        if name not in machine.inputs and name not in machine.words and name.lower() in machine.inputs:
            name = name.lower()
        if name not in machine.words and value not in ("0", "1"):
            raise LifeError(f"an input is set to 0 or 1, as in a=1, not {quoted(setting)}")
        if name in inputs:
            raise LifeError(f"the input {quoted(name)} is set twice")
        number = number_in(value)
        inputs[name] = parse_count(value, f"the input {name}") if number is None else number
    return inputs


def _stops(machine: "Machine", ticks: str | None, generations: str | None) -> Sequence[int]:
    if ticks is not None and generations is not None:
        raise LifeError("give --ticks or -g, not both")
    if generations is not None:
        return [parse_count(generations, "-g")]
    if not machine.tick:
        if ticks is not None:
            raise LifeError("--ticks needs a machine with registers, such as 'next q = q xor t'")
        return [machine.delay]
    last = _TICKS if ticks is None else parse_count(ticks, "--ticks")
    first = 0 if len(machine.outputs) == len(machine.registers) else min(last, 1)  # only registers start settled
    return range(first * machine.tick, last * machine.tick + 1, machine.tick)


def _shown(machine: "Machine", reading: dict[str, bool]) -> dict[str, int]:
    numbers = machine.numbers(reading)
    if machine.name != "binary-counter":
        return numbers
    bits = {port: int(reading[port]) for port in [*machine.inputs, *reversed(machine.outputs)]}
    return bits | {"number": numbers["bit"]}


def _as_json(machine: "Machine", reading: dict[str, bool]) -> dict[str, object]:
    ports = {"inputs": machine.inputs, "outputs": machine.outputs}
    fields: dict[str, object] = {side: {port: reading[port] for port in names} for side, names in ports.items()}
    numbers = machine.numbers(reading)
    if machine.name == "binary-counter":
        return fields | {"number": numbers["bit"]}
    return fields | ({"numbers": {word: numbers[word] for word in machine.words}} if machine.words else {})
