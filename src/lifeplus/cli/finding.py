"""`lifeplus find` and its kinds of search. Each imports what it needs when it runs, so that `--help` is quick."""

import inspect
from collections.abc import Callable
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
_NOT_FOR_THE_JOB = "json", "rules", "memory"


@app.callback(invoke_without_command=True)
def _find(context: Context) -> None:
    """Search for a pattern that does what is asked."""
    if context.invoked_subcommand is None:
        print(context.get_help())


def _shared_options(
    rule: options.Rule = None,
    rules: options.Rules = None,
    memory: options.Memory = None,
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


def _run(kind: "type[FindJob]", context: Context, **patterns: Any) -> int:
    """Run a search whose fields have the names of the command's options. `patterns` replaces the texts of sources."""
    from lifeplus.cli import following, summaries

    given = {name: value for name, value in context.params.items() if name not in _NOT_FOR_THE_JOB}
    lines_of = summaries.findings_json if context.params["json"] else summaries.findings_lines
    return following.run_job(kind(**given | patterns), lines_of)
