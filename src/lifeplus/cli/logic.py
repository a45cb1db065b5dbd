"""`lifeplus logic`: run a machine made of gliders, and print what is read off its board."""

from typing import Annotated

from typer import Argument, Option

from lifeplus.cli import options


def logic(
    name: Annotated[
        str, Argument(metavar="NAME", help="not-gate, and-gate, or-gate or binary-counter.", show_default=False)
    ],
    settings: Annotated[
        list[str] | None,
        Argument(metavar="[INPUT=0|1]...", help="As in a=1 b=0. Default: a gate's whole table.", show_default=False),
    ] = None,
    generations: Annotated[
        str | None, Option("--generations", "-g", metavar="N", help="Read the board at generation N.")
    ] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Save the board of the last row.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Run a logic gate or a counter made of gliders."""
    from itertools import product
    from json import dumps

    from lifeplus.base.quantities import parse_count
    from lifeplus.formats import check_destination
    from lifeplus.logic import counter, machine
    from lifeplus.universe import Universe

    chosen, given = machine(name), _inputs(settings or [])
    chosen.pattern(**given)  # refuses an unknown input before anything is printed
    counts = tuple(chosen.outputs) == counter.BITS
    cases = [given]
    if not given and not counts:
        cases = [dict(zip(chosen.inputs, on, strict=True)) for on in product((False, True), repeat=len(chosen.inputs))]
    if generations is not None:
        stops = [parse_count(generations, "-g")]
    else:
        stops = [pulse * counter.PERIOD for pulse in range(2 ** len(counter.BITS) + 1)] if counts else [chosen.delay]
    if output is not None:
        check_destination(output, 2)

    shown = [*chosen.inputs, *reversed(chosen.outputs)]
    heads = ["generation".rjust(len(str(stops[-1]))), *shown, *["number"] * counts]
    if not json:
        print(chosen.about, "  ".join(heads), sep="\n", flush=True)
    for inputs in cases:
        universe = Universe(chosen.pattern(**inputs))
        for stop in stops:
            universe.step(stop - universe.generation)
            reading = chosen.read(universe.pattern)
            total = {"number": counter.number(reading)} if counts else {}
            if json:
                ports = {"inputs": chosen.inputs, "outputs": chosen.outputs}
                values = {side: {port: reading[port] for port in names} for side, names in ports.items()}
                print(dumps({"machine": name, "generation": stop} | values | total))
            else:
                row = [stop, *(int(reading[port]) for port in shown), *total.values()]
                print("  ".join(str(value).rjust(len(head)) for value, head in zip(row, heads, strict=True)))
    if output is not None:
        universe.pattern.save(output)


def _inputs(settings: list[str]) -> dict[str, bool]:
    from lifeplus.base.errors import LifeError, quoted

    inputs: dict[str, bool] = {}
    for setting in settings:
        name, _, value = setting.lower().partition("=")
        if value not in ("0", "1"):
            raise LifeError(f"an input is set to 0 or 1, as in a=1, not {quoted(setting)}")
        if name in inputs:
            raise LifeError(f"the input {quoted(name)} is set twice")
        inputs[name] = value == "1"
    return inputs
