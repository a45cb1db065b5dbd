"""What `lifeplus run` prints, for people and as JSON."""

import json
from dataclasses import asdict

from lifeplus.base.box import format_size
from lifeplus.base.quantities import counted
from lifeplus.formats import chess
from lifeplus.position import Arrangement
from lifeplus.position.states import population_without_marks
from lifeplus.simulation import Outcome, Simulation
from lifeplus.sources import Source
from lifeplus.universe import Step
from lifeplus.world.rules import name_of
from lifeplus.world.rules.rule import COLOUR_NAMES

_MOST_SQUARES_SHOWN = 64
_ADVICE = {"generations": "--limit", "seconds": "--seconds", "population": "--max-population", "memory": "--memory"}


def line(label: str, text: str) -> str:
    """Names come from files, which must not be able to send codes to the terminal."""
    return f"{label:<8}" + "".join(letter if letter.isprintable() else " " for letter in text)


def opening(simulation: Simulation, source: Source) -> str:
    name = source.pattern.name
    what = source.description + (f" ({name[:60]})" if name and name not in source.description else "")
    what += "" if source.seed is None else f", seed {source.seed}"
    start = f", at generation {simulation.generation:,}" if simulation.generation else ""
    rule = simulation.rule
    title = name_of(rule)
    rule_text = f"{title} ({rule.uncoloured})" if title else str(rule.uncoloured)
    colours = f" in {rule.colours} colours" if rule.colours > 1 else ""
    read = line("Read", f"{what}: {counted(simulation.population, 'cell')}{start}")
    return read + "\n" + line("World", f"{rule_text}{colours}, {simulation.space}")


def result(simulation: Simulation, outcome: Outcome | None, seconds: float) -> str:
    lines = []
    if outcome:
        advice = f" (see {_ADVICE[outcome.reason]})" if outcome.reason in _ADVICE else ""
        lines.append(line("Ending", f"{outcome}{advice}"))
    bounds = simulation.bounds
    extent = f" in {format_size(bounds.size)} from {bounds.min}" if bounds else ""
    colours = f" ({_colour_counts(simulation.populations)})" if simulation.rule.colours > 1 else ""
    cells = counted(simulation.population, "cell")
    if simulation.rule.unmarked is not simulation.rule:
        cells += f" ({population_without_marks(simulation.position):,} alive, the rest marks)"
    lines.append(line("Now", f"generation {simulation.generation:,}: {cells}{colours}{extent}"))
    if 0 < simulation.population <= _MOST_SQUARES_SHOWN and (squares := _position(simulation.position)):
        lines.append(line("Squares", squares))
    return "\n".join([*lines, line("Took", f"{seconds:.2f} s on the {simulation.engine} engine")])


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
    if simulation.rule.colours > 1:
        fields["colours"] = _by_colour(simulation.populations, simulation.rule.colours)
    return json.dumps(fields if source.seed is None else fields | {"seed": source.seed})


def print_step_json(step: Step) -> None:
    fields: dict[str, object] = {"generation": step.generation, "population": step.population}
    if step.imaginary is not None:
        fields |= {"imaginary": step.imaginary, "reflected": step.reflected}
    if (rule := step.pattern.rule) and rule.colours > 1:
        fields["colours"] = _by_colour(step.pattern.populations, rule.colours)
    if (squares := _position(step.pattern)) is not None:
        fields["chess"] = squares
    print(json.dumps(fields))


class Record:
    """The game record: generation, chips, imaginary and reflected births in brackets, and the position."""

    def __init__(self) -> None:
        self._headed = False

    def print_step(self, step: Step) -> None:
        squares = _position(step.pattern)
        if not self._headed:
            self._headed = True
            births = "" if step.imaginary is None else " (imaginary/reflected)"
            print(f"\nGeneration  Cells{births}{'' if squares is None else ' and squares'}")
        detail = colour_summary(step.pattern) if squares is None else squares
        print(f"{step.generation:>10}  {step!s:<12} {detail}".rstrip())


def colour_summary(pattern: Arrangement) -> str:
    return _colour_counts(pattern.populations) if pattern.rule and pattern.rule.colours > 1 else ""


def _position(pattern: Arrangement) -> str | None:
    return chess.position(pattern) if chess.board_of(pattern) else None


def _by_colour(populations: dict[int, int], colours: int) -> dict[str, int]:
    return {name: populations.get(state, 0) for state, name in enumerate(COLOUR_NAMES[:colours], 1)}


def _colour_counts(populations: dict[int, int]) -> str:
    return ", ".join(f"{count:,} {COLOUR_NAMES[state - 1]}" for state, count in populations.items())
