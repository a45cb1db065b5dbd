"""`lifeplus find` and its kinds of search. Each imports what it needs when it runs, so that `--help` is quick."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option, Typer

from lifeplus.base.defaults import CATALYST_GENERATIONS, CATALYST_RECOVERY, SYNTHESIS_GENERATIONS
from lifeplus.cli import options
from lifeplus.cli.helping import PlainCommand, PlainGroup
from lifeplus.cli.opening import SourceOptions

if TYPE_CHECKING:
    from lifeplus.find.job import FindJob

app = Typer(cls=PlainGroup, rich_markup_mode=None)

Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Save the result, or several side by side, as a pattern.")
]
All = Annotated[bool, Option("--all", help="List every result, not only the first.")]
Period = Annotated[int, options.count("--period", help="The least period. 1 means a still life.", metavar="P")]
Box = Annotated[
    str | None, Option("--size", metavar="SIZE", help="A box that holds every phase, such as 8x8 or 5x5x4.")
]
BoxEdge = Annotated[
    str | None, Option("--edge", metavar="EDGE", help="Make the box a board whose edges wrap, absorb or reflect.")
]
Symmetry = Annotated[
    str | None, Option("--symmetry", metavar="NAME", help="As for soups: mirror, half-turn, C2_1, D2_+1 and so on.")
]
MaxPopulation = Annotated[int | None, options.count("--max-population", help="A result has at most N cells.")]
Known = Annotated[
    str | None,
    Option("--known", metavar="FILE", help="Cells in the middle of the box: . is empty, o is live and ? is unknown."),
]
_SHOWN_WITH_PICTURES = "parent", "oscillator", "ship"
_NOT_FOR_THE_JOB = "json", "rules", "memory"


@app.callback(invoke_without_command=True)
def _find(context: Context) -> None:
    """Search for a pattern that does what is asked."""
    if context.invoked_subcommand is None:
        print(context.get_help())


def _shared_options(
    rule: options.Rule = None,
    rules: options.Rules = None,
    memory: Annotated[
        str | None,
        Option("--memory", metavar="AMOUNT", help="The memory for the search, such as 4GB. Default: half of free."),
    ] = None,
    seconds: options.JobSeconds = None,
    db: options.Db = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    output: Output = None,
    html: options.Html = None,
    json: options.Json = False,
) -> None:
    """Every kind of search takes these options after its own."""


def _search(function: Callable[..., int]) -> Callable[..., int]:
    """Make a function a kind of `find`. It reads the shared options from its context, and may declare one anew."""
    own = inspect.signature(function).parameters
    shared = [option for name, option in inspect.signature(_shared_options).parameters.items() if name not in own]

    def command(**given: Any) -> int:
        return function(**{name: given[name] for name in own})

    vars(command)["__signature__"] = inspect.Signature([*own.values(), *shared])
    app.command(function.__name__, cls=PlainCommand, help=function.__doc__)(command)
    return function


@_search
def parent(
    context: Context,
    source: options.Source,
    generations: Annotated[int, options.count("--generations", "-g", help="Go back N generations.")] = 1,
    margin: Annotated[
        int | None, options.count("--margin", help="Look N cells round the pattern. Default: -g plus 1, or the board.")
    ] = None,
    orphan: Annotated[
        bool, Option("--orphan", help="Match only the pattern's frame. Then 'none' proves a Garden of Eden.")
    ] = False,
    symmetry: Symmetry = None,
    max_population: MaxPopulation = None,
    known: Known = None,
    all: All = False,
    size: options.Size = None,
    edge: options.Edge = None,
    colours: options.Colours = None,
) -> int:
    """Find a pattern that evolves into this one, or prove that there is none."""
    from lifeplus.find.parents import ParentJob

    return _run(ParentJob, context, source=_source_options(context).unplaced(source))


@_search
def oscillator(
    context: Context,
    period: Period,
    size: Box = None,
    symmetry: Symmetry = None,
    max_population: MaxPopulation = None,
    known: Known = None,
    all: All = False,
    edge: BoxEdge = None,
    colours: options.Colours = None,
) -> int:
    """Find an oscillator or a still life within a box."""
    from lifeplus.find.periodic import OscillatorJob

    _source_options(context).apply()
    return _run(OscillatorJob, context)


@_search
def ship(
    context: Context,
    period: Annotated[int, options.count("--period", help="The least period.", metavar="P")],
    shift: Annotated[str, Option("--shift", metavar="DX,DY", help="How far it moves in a period: 1,1 or 0,0,2.")],
    size: Box = None,
    width: Annotated[
        int | None,
        options.count("--width", help="In place of --size: a ship of any length along an axis.", metavar="W"),
    ] = None,
    symmetry: Annotated[
        str | None,
        Option("--symmetry", metavar="NAME", help="As for soups. With --width: mirror, gutter, glide or none."),
    ] = None,
    max_population: MaxPopulation = None,
    known: Known = None,
    all: All = False,
    colours: options.Colours = None,
) -> int:
    """Find a spaceship of a given speed. Give either --size or --width."""
    from lifeplus.find.ships import ship_job

    _source_options(context).apply()
    return _run(ship_job, context)


@_search
def rule(
    context: Context,
    source: options.Source,
    kind: Annotated[str, Option("--kind", metavar="KIND", help="What the pattern should be: ship or oscillator.")],
    max_period: Annotated[int | None, options.count("--max-period", help="The greatest period.", metavar="P")] = None,
    min_period: Annotated[int | None, options.count("--min-period", help="Default: 1.", metavar="P")] = None,
    period: Annotated[int | None, options.count("--period", help="Only this period.", metavar="P")] = None,
    shift: Annotated[
        str | None, Option("--shift", metavar="DX,DY", help="How far it moves in a period, whichever way it faces.")
    ] = None,
    size: Annotated[
        str | None,
        Option("--size", metavar="SIZE", help="A box that each phase fits. Default: somewhat wider than the pattern."),
    ] = None,
    max_population: Annotated[
        int | None, options.count("--max-population", help="Each phase has at most N cells.")
    ] = None,
    family: Annotated[
        str | None, Option("--family", metavar="NAME", help="isotropic, the default where it exists, or totalistic.")
    ] = None,
    least: Annotated[str | None, Option("--from", metavar="RULE", help="The least rule: what every rule has.")] = None,
    greatest: Annotated[
        str | None, Option("--to", metavar="RULE", help="The greatest rule: all that any may have.")
    ] = None,
    all: All = False,
    rule: Annotated[
        str | None, Option("--rule", "-r", metavar="RULE", help="Search rules with the neighbours of this rule.")
    ] = None,
) -> int:
    """Find the rules in which a pattern is a ship or an oscillator."""
    from lifeplus.find.rules.job import RuleJob

    return _run(RuleJob, context, source=_source_options(context).unplaced(source))


@_search
def synthesis(
    context: Context,
    target: Annotated[str, Argument(metavar="TARGET", help="A still life, an oscillator or a spaceship.")],
    ships: Annotated[int, options.count("--ships", help="Use at most N ships: 1, 2 or 3.")] = 3,
    ship: Annotated[
        str | None, Option("--ship", metavar="SOURCE", help="Default: the glider, or else a common ship of the rule.")
    ] = None,
    generations: Annotated[
        int, options.count("--generations", "-g", help="The longest wait for the third ship, and then for the target.")
    ] = SYNTHESIS_GENERATIONS,
    all: All = False,
) -> int:
    """Find ships that collide to make a target and nothing else."""
    from lifeplus.find.syntheses import SynthesisJob

    opened = _source_options(context).unplaced
    return _run(SynthesisJob, context, target=opened(target), ship=None if ship is None else opened(ship))


@_search
def catalyst(
    context: Context,
    source: options.Source,
    catalysts: Annotated[
        str, Option("--with", metavar="LIST", help="Still lifes, with commas between them.")
    ] = "block,eater-1",
    most: Annotated[int, options.count("--most", help="Place at most N at once: 1 or 2.")] = 2,
    generations: Annotated[
        int, options.count("--generations", "-g", help="A catalyst is first touched by this generation.")
    ] = CATALYST_GENERATIONS,
    recovery: Annotated[
        int, options.count("--recovery", help="A catalyst is whole again within N generations.")
    ] = CATALYST_RECOVERY,
    all: Annotated[bool, Option("--all/--first", help="List every result, or stop at the first.")] = True,
) -> int:
    """Find where still lifes change a reaction and then recover."""
    from lifeplus.find.catalysts import CatalystJob

    opened = _source_options(context).unplaced
    stills = [opened(name.strip()) for name in catalysts.split(",")]
    return _run(CatalystJob, context, source=opened(source), catalysts=stills)


def _source_options(context: Context) -> SourceOptions:
    return SourceOptions(**{name: context.params[name] for name in ("rule", "rules", "memory")})


def _run(kind: "Callable[..., FindJob]", context: Context, **patterns: Any) -> int:
    """Run a search whose fields have the names of the command's options. `patterns` replaces the texts of sources."""
    from lifeplus.cli import following, summaries

    given = {name: value for name, value in context.params.items() if name not in _NOT_FOR_THE_JOB}
    in_words = partial(summaries.findings_lines, with_pictures=context.info_name in _SHOWN_WITH_PICTURES)
    return following.run_job(kind(**given | patterns), summaries.findings_json if context.params["json"] else in_words)
