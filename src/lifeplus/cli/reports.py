"""What `lifeplus run` prints, for people and as JSON."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from lifeplus.analysis.growth import Growth
from lifeplus.base.box import format_size
from lifeplus.base.budget import Limits
from lifeplus.base.errors import Message, as_sentence, listed, notes_collected
from lifeplus.base.language import localised
from lifeplus.base.quantities import counted
from lifeplus.cli.layout import columns, labelled
from lifeplus.formats import chess
from lifeplus.identification import Report, classified
from lifeplus.identification.words import object_in_words
from lifeplus.objects import name_of_object
from lifeplus.position import Position, placed_in
from lifeplus.simulation import Outcome, Simulation
from lifeplus.sources import Source
from lifeplus.universe import Step
from lifeplus.world import Rule, WorldChoice
from lifeplus.world.rules import name_of
from lifeplus.world.rules.rule import COLOUR_NAMES

_MOST_SQUARES_SHOWN, _MOST_KINDS_SHOWN = 64, 12
_MOST_CELLS_NAMED, _WORK_TO_NAME_OBJECTS = 10_000, 2
_COUNTS_OF_COLOURS = "{:,} white", "{:,} black", "{:,} red", "{:,} blue"
_OPTION_FOR_LIMIT = {
    "generations": "--limit",
    "seconds": "--seconds",
    "population": "--max-population",
    "memory": "--memory",
}


@dataclass(frozen=True)
class Result:
    """What a run came to."""

    now: Position | Simulation
    """The last generation. A simulation gives its figures without making a copy of its cells."""
    outcome: Outcome | None
    growth: Growth | None
    engine: str
    seconds: float

    @property
    def small_position(self) -> Position | None:
        """The last generation, unless it is empty or has too many cells to show or to name."""
        if not 0 < self.now.population <= _MOST_CELLS_NAMED:
            return None
        return self.now if isinstance(self.now, Position) else self.now.position


def opening(source: Source) -> str:
    """Return the lines that say what was read, and in which world it is played."""
    start = placed_in(source.pattern, WorldChoice())
    name, rule = start.name, start.world.rule
    what = [source.description]
    if name and name not in source.description:
        what = [Message("{} ({})", source.description, name if len(name) <= 60 else f"{name[:57]}...")]
    if source.seed is not None:
        what.append(Message("seed {}", source.seed))
    when = Message(", at generation {:,}", start.generation) if start.generation else ""
    read = labelled("Read", Message("{}: {}{}", listed(what), counted(start.population, "cell"), when))
    rule_text = Message("{} ({})", title, rule.uncoloured) if (title := name_of(rule)) else str(rule.uncoloured)
    colours = Message(" in {} colours", rule.colours) if rule.colours > 1 else ""
    return read + "\n" + labelled("World", Message("{}{}, {}", rule_text, colours, start.world.space))


def ending_lines(result: Result) -> Iterator[str]:
    """The lines that come before the picture of the last generation."""
    outcome, growth = result.outcome, result.growth
    if outcome:
        option = _OPTION_FOR_LIMIT.get(outcome.reason or "")
        yield labelled("Ending", Message("{} (see {})", outcome, option) if option else str(outcome))
    if outcome and growth:
        rule = result.now.world.rule.unmarked
        yield identity(Report(rule, growth.kind, False, outcome, growth.period, growth.shift, products=growth.products))
    yield present(result.now)


def closing_lines(result: Result) -> Iterator[str]:
    has_ended = result.outcome and result.outcome.kind not in ("limit", "extinct")
    has_few_cells = result.now.population <= _MOST_SQUARES_SHOWN
    position = result.small_position if has_ended or has_few_cells else None  # it may copy a whole volume
    if position and has_few_cells and (squares := _squares(position)):
        yield labelled("Squares", squares)
    if position and has_ended:
        yield from _objects_left(position)
    yield labelled("Took", Message("{:.2f} s on the {} engine", result.seconds, result.engine))


def present(now: Position | Simulation) -> str:
    """Return the line that gives the generation, the cells and their place."""
    rule, bounds = now.world.rule, now.bounds
    parts = [Message("generation {:,}: {}", now.generation, counted(now.population, "cell"))]
    if rule.unmarked is not rule:
        alive = sum(count for state, count in now.populations.items() if rule.meanings[state].is_live)
        parts.append(Message("({:,} alive, the rest marks)", alive))
    if colours := colour_summary(now):
        parts.append(Message("({})", colours))
    if bounds:
        parts.append(Message("in {} from {}", format_size(bounds.size), bounds.min))
    return labelled("Now", listed(parts, " "))


def identity(report: Report) -> str:
    return labelled("It is", as_sentence(localised(report.phrase)))


def _objects_left(last: Position) -> Iterator[str]:
    """Name the commonest objects of a game that has ended, if that is quick."""
    with notes_collected():
        report = classified(last, Limits(_WORK_TO_NAME_OBJECTS))
    if objects := report.objects:
        rows = object_rows(report.rule, dict(islice(objects.items(), _MOST_KINDS_SHOWN)))
        if len(objects) > _MOST_KINDS_SHOWN:
            rows.append(Message("... and {:,} more, which 'lifeplus identify' lists", len(objects) - _MOST_KINDS_SHOWN))
        yield labelled("Objects", *rows)


def object_rows(rule: Rule, objects: Mapping[str, int]) -> list[str]:
    """Return a line for each kind of object: its count, its name, what it is in words, and its apgcode."""
    rows = [
        (Message("{:,}", count), name_of_object(rule, code) or "", object_in_words(rule, code), code)
        for code, count in objects.items()
    ]
    return columns(rows, right_aligned=1)


def result_json(result: Result, source: Source) -> str:
    now = result.now
    fields = {
        "rule": str(now.world.rule.uncoloured),
        "world": str(now.world),
        "generation": now.generation,
        "population": now.population,
        "bounds": now.bounds and now.bounds._asdict(),
        "engine": result.engine,
        "seconds": round(result.seconds, 6),
        "outcome": result.outcome and result.outcome.as_json(),
    }
    seed = {} if source.seed is None else {"seed": source.seed}
    growth = {"growth": result.growth.as_json()} if result.growth else {}
    return json.dumps(fields | _colour_field(now) | seed | growth)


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
        births = "" if step.imaginary is None else Message(" (imaginary/reflected)")
        heads = Message("Generation  Cells{}{}", births, "" if squares is None else Message(" and squares"))
        print(f"\n{localised(heads)}")
    detail = localised(colour_summary(step.position)) if squares is None else squares
    print(f"{step.generation:>10}  {step!s:<12} {detail}".rstrip())


def _squares(position: Position) -> str | None:
    """Return the cells in chess notation, if the board is small enough to have it."""
    return chess.position(position) if chess.board_of(position) else None


def colour_summary(cells: Position | Simulation) -> str:
    """Such as `3 white, 2 black`. It is empty under a rule of one colour."""
    populations = cells.populations if cells.world.rule.colours > 1 else {}
    return listed(Message(_COUNTS_OF_COLOURS[state - 1], count) for state, count in populations.items())


def _colour_field(cells: Position | Simulation) -> dict[str, object]:
    """Return the JSON field `colours`, which a rule of one colour does not have."""
    if (colours := cells.world.rule.colours) == 1:
        return {}
    populations = cells.populations
    return {"colours": {name: populations.get(state, 0) for state, name in enumerate(COLOUR_NAMES[:colours], 1)}}
