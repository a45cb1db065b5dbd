"""What `lifeplus run` prints, for people and as JSON."""

import json
from dataclasses import asdict

from lifeplus.base.box import format_size
from lifeplus.base.quantities import counted
from lifeplus.cli.layout import labelled
from lifeplus.formats import chess
from lifeplus.position import Position, placed_in, population_without_marks
from lifeplus.simulation import Outcome, Simulation
from lifeplus.sources import Source
from lifeplus.universe import Step
from lifeplus.world import WorldChoice
from lifeplus.world.rules import name_of
from lifeplus.world.rules.rule import COLOUR_NAMES

_MOST_SQUARES_SHOWN = 64
_OPTION_FOR_LIMIT = {
    "generations": "--limit",
    "seconds": "--seconds",
    "population": "--max-population",
    "memory": "--memory",
}


def opening(source: Source) -> str:
    """Return the lines that say what was read, and in which world it is played."""
    start = placed_in(source.pattern, WorldChoice())
    name, rule = start.name, start.world.rule
    what = source.description + (f" ({name[:60]})" if name and name not in source.description else "")
    what += "" if source.seed is None else f", seed {source.seed}"
    when = f", at generation {start.generation:,}" if start.generation else ""
    rule_text = f"{title} ({rule.uncoloured})" if (title := name_of(rule)) else str(rule.uncoloured)
    colours = f" in {rule.colours} colours" if rule.colours > 1 else ""
    read = labelled("Read", f"{what}: {counted(start.population, 'cell')}{when}")
    return read + "\n" + labelled("World", f"{rule_text}{colours}, {start.world.space}")


def result(simulation: Simulation, outcome: Outcome | None, seconds: float) -> str:
    lines = []
    if outcome:
        advice = f" (see {_OPTION_FOR_LIMIT[outcome.reason]})" if outcome.reason in _OPTION_FOR_LIMIT else ""
        lines.append(labelled("Ending", f"{outcome}{advice}"))
    bounds = simulation.bounds
    extent = f" in {format_size(bounds.size)} from {bounds.min}" if bounds else ""
    colours = f" ({colour_summary(simulation)})" if simulation.rule.colours > 1 else ""
    cells: str = counted(simulation.population, "cell")
    if simulation.rule.unmarked is not simulation.rule:
        cells += f" ({population_without_marks(simulation.position):,} alive, the rest marks)"
    lines.append(labelled("Now", f"generation {simulation.generation:,}: {cells}{colours}{extent}"))
    if 0 < simulation.population <= _MOST_SQUARES_SHOWN and (squares := _squares(simulation.position)):
        lines.append(labelled("Squares", squares))
    return "\n".join([*lines, labelled("Took", f"{seconds:.2f} s on the {simulation.engine} engine")])


def result_json(simulation: Simulation, source: Source, outcome: Outcome | None, seconds: float) -> str:
    fields = {
        "rule": str(simulation.rule.uncoloured),
        "world": str(simulation.world),
        "generation": simulation.generation,
        "population": simulation.population,
        "bounds": simulation.bounds and simulation.bounds._asdict(),
        "engine": simulation.engine,
        "seconds": round(seconds, 6),
        "outcome": outcome and asdict(outcome),
    }
    seed = {} if source.seed is None else {"seed": source.seed}
    return json.dumps(fields | _colour_field(simulation) | seed)


def print_step_json(step: Step) -> None:
    fields: dict[str, object] = {"generation": step.generation, "population": step.population}
    if step.imaginary is not None:
        fields |= {"imaginary": step.imaginary, "reflected": step.reflected}
    fields |= _colour_field(step.position)
    if (squares := _squares(step.position)) is not None:
        fields["chess"] = squares
    print(json.dumps(fields))


def print_step(first_generation: int, step: Step) -> None:
    """Print a line of the game's record: its generation, cells, imaginary and reflected births, and squares."""
    squares = _squares(step.position)
    if step.generation == first_generation:
        births = "" if step.imaginary is None else " (imaginary/reflected)"
        print(f"\nGeneration  Cells{births}{'' if squares is None else ' and squares'}")
    detail = colour_summary(step.position) if squares is None else squares
    print(f"{step.generation:>10}  {step!s:<12} {detail}".rstrip())


def _squares(position: Position) -> str | None:
    """Return the cells in chess notation, if the board is small enough to have it."""
    return chess.position(position) if chess.board_of(position) else None


def colour_summary(cells: Position | Simulation) -> str:
    """Such as `3 white, 2 black`. It is empty under a rule of one colour."""
    populations = cells.populations if cells.world.rule.colours > 1 else {}
    return ", ".join(f"{count:,} {COLOUR_NAMES[state - 1]}" for state, count in populations.items())


def _colour_field(cells: Position | Simulation) -> dict[str, object]:
    """Return the JSON field `colours`, which a rule of one colour does not have."""
    if (colours := cells.world.rule.colours) == 1:
        return {}
    populations = cells.populations
    return {"colours": {name: populations.get(state, 0) for state, name in enumerate(COLOUR_NAMES[:colours], 1)}}
