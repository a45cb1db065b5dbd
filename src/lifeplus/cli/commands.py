"""The commands and their options. Each imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

from lifeplus import __version__
from lifeplus.base.defaults import DEFAULT_LIMIT, LAB_PORT, LOGIC_TICKS, MOST_SOUPS, RUN_POPULATION, RUN_SECONDS
from lifeplus.base.errors import LifeError, Message
from lifeplus.base.language import localised
from lifeplus.cli import finding, options
from lifeplus.cli.helping import PlainCommand, PlainGroup
from lifeplus.cli.opening import SourceOptions, with_source_options
from lifeplus.cli.suggesting import no_such_command

app = Typer(
    cls=PlainGroup,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


@app.callback(invoke_without_command=True)
def _lifeplus(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """A laboratory for Conway's Game of Life and its relatives, in 2D and 3D.

    \b
    lifeplus [FILE]                           open the lab in your browser
    lifeplus show glider                      print a pattern's cells
    lifeplus run diehard                      play a pattern to its end
    lifeplus run gun.rle -g 10000 -o out.rle  step a file and save the result
    lifeplus run "Bb2 Bc2" --watch            watch a game of Life+
    lifeplus help run                         explain a command
    """
    if version:
        print(f"lifeplus {__version__}")
        raise Exit


@app.command(cls=PlainCommand)
@with_source_options
def lab(
    source: Annotated[str | None, Argument(metavar="[SOURCE]", help=options.SOURCE_HELP, show_default=False)] = None,
    port: Annotated[
        int | None, Option("--port", metavar="N", help=f"Default: {LAB_PORT}, or the next free one.")
    ] = None,
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="Any address but loopback gets a token.")
    ] = "127.0.0.1",
    token: Annotated[str | None, Option("--token", metavar="TEXT", help="Use this token, not a random one.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    *,
    opening: SourceOptions,
) -> None:
    """Open the lab: draw, play and explore in your browser."""
    from lifeplus.lab.server.serving import serve

    serve(opening.for_lab(source), host, port, token, browser=not no_browser)


@app.command(cls=PlainCommand)
@with_source_options
def show(source: options.Source, generations: options.GenerationsFirst = 0, *, opening: SourceOptions) -> None:
    """Print a pattern's cells in the terminal."""
    from lifeplus.cli.playing import show_cells

    show_cells(opening.source(source, keeps_marks=True), generations)


@app.command(cls=PlainCommand)
@with_source_options
def run(
    source: options.Source,
    generations: Annotated[
        int | None, options.count("--generations", "-g", help="Step exactly N more: 1000, 10^6 or 1e6.")
    ] = None,
    limit: Annotated[
        int | None, options.count("--limit", help="Give up looking for the end after N generations.")
    ] = None,
    seconds: Annotated[
        float | None,
        Option(
            "--seconds",
            metavar="S",
            help=f"Give up after S seconds. With neither: {DEFAULT_LIMIT:,} and {RUN_SECONDS}.",
        ),
    ] = None,
    max_population: Annotated[
        int | None, options.count("--max-population", help=f"Give up above N cells. Default: {RUN_POPULATION:,}.")
    ] = None,
    engine: Annotated[
        str, Option("--engine", metavar="NAME", help="auto, sparse, integers, dense, tiles, bytes, hashlife or cuda.")
    ] = "auto",
    threads: Annotated[int | None, Option("--threads", metavar="N", help="Default: one for each core.")] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Save the last generation: .rle, .rle3, .mc, ...")
    ] = None,
    trace: Annotated[bool, Option("--trace", help="Print a line for each generation.")] = False,
    watch: Annotated[bool, Option("--watch", help="Animate the game in the terminal.")] = False,
    fps: Annotated[float | None, Option("--fps", metavar="N", help="Generations a second for --watch.")] = None,
    json: options.Json = False,
    *,
    opening: SourceOptions,
) -> int:
    """Play a pattern until its game ends, or for -g generations."""
    from lifeplus.cli.converting import can_hold_marks
    from lifeplus.cli.playing import DisplayOptions, RunLimits, play
    from lifeplus.sources import has_idle_marks
    from lifeplus.universe import Universe

    limits = RunLimits(generations, limit, seconds, max_population)
    found = opening.source(source, keeps_marks=output is not None and can_hold_marks(output))
    display = DisplayOptions(trace, watch, fps, json, hides_marks=not opening.rule and has_idle_marks(found.pattern))
    return play(Universe(found.pattern, engine=engine, threads=threads), found, limits, display, output)


@app.command(cls=PlainCommand)
@with_source_options
def identify(
    sources: Annotated[list[str], Argument(metavar="SOURCE...", help=options.SOURCE_HELP, show_default=False)],
    seconds: Annotated[
        float | None,
        Option("--seconds", metavar="S", help="Answer 'unknown' after S seconds, not after a fixed amount of work."),
    ] = None,
    ship: Annotated[
        str | None, Option("--ship", metavar="SOURCE", help="What to fire at it, to find roles. Default: a glider.")
    ] = None,
    no_roles: Annotated[bool, Option("--no-roles", help="Do not try it as an eater or reflector.")] = False,
    json: options.Json = False,
    *,
    opening: SourceOptions,
) -> int:
    """Say what each pattern is, and what becomes of it."""
    from lifeplus.cli.identifying import print_identities

    return print_identities(sources, opening, seconds, ship, not no_roles, json)


@app.command(cls=PlainCommand)
@with_source_options
def convert(
    source: options.Source,
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="Ending in .rle, .rle3, .mc, .mc3, .cells, .lif or .apg, or for a 3D model .stl, .obj, .glb or .vox, "
            "and perhaps .gz; or - to print it.",
        ),
    ],
    format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="What - prints: rle, rle3, mc, mc3, cells, lif, apg or chess."),
    ] = None,
    generations: options.GenerationsFirst = 0,
    history: Annotated[
        int | None, options.count("--history", help="Stack N generations of a 2D pattern into a volume.")
    ] = None,
    overlap: Annotated[
        float, Option("--overlap", metavar="X", help="Grow a mesh's cubes by X a side, such as 0.1, for printing.")
    ] = 0,
    *,
    opening: SourceOptions,
) -> None:
    """Save a pattern in another format, or as a 3D model."""
    from lifeplus.cli import converting

    keeps_marks = history is None and not converting.is_model(file)
    converting.convert(opening.source(source, keeps_marks).pattern, file, format, generations, history, overlap)


@app.command(cls=PlainCommand)
@with_source_options
def render(
    source: options.Source,
    output: Annotated[
        str,
        Option(
            "--output", "-o", metavar="FILE", help="A .png, an .svg, an animated .gif, or an .html page that plays."
        ),
    ],
    generations: options.GenerationsFirst = 0,
    frames: Annotated[
        int | None, Option("--frames", metavar="N", help="For a strip, a plot or a GIF, whose default is one period.")
    ] = None,
    step: Annotated[int, options.count("--step", help="Generations from one frame to the next.")] = 1,
    fps: Annotated[float | None, Option("--fps", metavar="N", help="Frames a second; for a page, generations.")] = None,
    view: Annotated[
        str | None,
        Option(
            "--view",
            metavar="VIEW",
            help="strip or plot; for a volume also cubes, sheets, diagonal, projections, strip:sheets and so on.",
        ),
    ] = None,
    pixels: Annotated[int, Option("--pixels", metavar="N", help="The picture's longer side, at most.")] = 640,
    theme: Annotated[
        str | None, Option("--theme", metavar="NAME", help="dark (the default), or light for paper.")
    ] = None,
    labels: Annotated[bool, Option("--labels", help="Label the files and ranks, as on a chessboard.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Show counts of neighbours. Ring the coming births, and cross the deaths.")
    ] = False,
    *,
    opening: SourceOptions,
) -> int:
    """Make a picture, an animation, a population plot or a page that plays."""
    from lifeplus.cli import rendering
    from lifeplus.render.saving import Rendering

    start = opening.source(source).pattern
    request = Rendering(start.dimensions, output, frames, step, fps, view, pixels, theme, labels, explain)
    return rendering.render(start, generations, request)


@app.command(cls=PlainCommand)
def gallery(
    folder: Annotated[str, Argument(metavar="FOLDER", help="It is made if it is not there.", show_default=False)],
) -> None:
    """Write the catalogue as a static site, where each pattern plays."""
    from lifeplus.gallery import write_gallery

    written = write_gallery(folder)
    index = Path(folder, "index.html")
    print(localised(Message("Wrote {} patterns. Open {}, or put the folder on any web host.", written, index)))


@app.command(cls=PlainCommand)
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
        int | None, options.count("--ticks", help=f"Read registers at each of N ticks. Default: {LOGIC_TICKS}.")
    ] = None,
    generations: Annotated[
        int | None, options.count("--generations", "-g", help="Read the board at generation N.")
    ] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Save the board of the last row.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Compile a formula to a machine made of gliders, and run it."""
    from lifeplus.cli.logic import run_machine

    run_machine(formula, settings or [], ticks, generations, output, json)


@app.command(cls=PlainCommand)
def search(
    context: Context,
    soups: Annotated[int, options.count("--soups", help="How many soups the census is to hold: 20000 or 10^6.")],
    seed: Annotated[
        str | None, Option("--seed", metavar="TEXT", help="Names the soups. Default: the database's, or a random one.")
    ] = None,
    soup_size: Annotated[
        str | None, Option("--soup-size", metavar="SIZE", help="Default: 16x16, 16x16x16, or the board.")
    ] = None,
    density: options.Density = None,
    symmetry: options.Symmetry = None,
    rule: options.Rule = None,
    size: options.Size = None,
    edge: options.Edge = None,
    colours: options.Colours = None,
    rules: options.Rules = None,
    db: options.Db = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Search even a rule that explodes.")] = False,
    csv: Annotated[str | None, Option("--csv", metavar="FILE", help="Save the counts as a table.")] = None,
    output: options.Stamp = None,
    html: options.Html = None,
    json: options.Json = False,
) -> int:
    """Play random soups, and count the objects that they leave."""
    from lifeplus.cli import following, summaries
    from lifeplus.search.job import CensusJob
    from lifeplus.world.rules.rule_sources import choose_folder

    choose_folder(rules)
    job = CensusJob(**_job_options(context))
    return following.run_job(job, summaries.as_json if json else summaries.census_lines)


@app.command(cls=PlainCommand)
def survey(
    context: Context,
    least: Annotated[str, Option("--from", metavar="RULE", help="The least rule: what every rule has.")],
    greatest: Annotated[str, Option("--to", metavar="RULE", help="The greatest rule: all that any may have.")],
    soups: Annotated[int, options.count("--soups", help="For each rule that is not dropped: 1000 or 10^5.")],
    sample: Annotated[int | None, options.count("--sample", metavar="K", help="Take only K of the rules.")] = None,
    seed: Annotated[
        str | None, Option("--seed", metavar="TEXT", help="Names the soups and the sample. Default: a fixed one.")
    ] = None,
    soup_size: Annotated[str | None, Option("--soup-size", metavar="SIZE", help="Default: 16x16 or 16x16x16.")] = None,
    density: options.Density = None,
    symmetry: options.Symmetry = None,
    patience: Annotated[
        int | None, options.count("--patience", help="Drop a rule after N soups with no new ship.")
    ] = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Drop no rule for dying or exploding.")] = False,
    db: options.Db = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    output: options.Stamp = None,
    html: options.Html = None,
    json: Annotated[bool, Option("--json", help="Print a line of JSON for each rule.")] = False,
) -> int:
    """Say of each rule in a range whether it dies, is stable or explodes, and list its ships."""
    from lifeplus.cli import following, summaries
    from lifeplus.search.surveys.job import SurveyJob

    job = SurveyJob(**_job_options(context))
    return following.run_job(job, summaries.survey_json if json else summaries.survey_lines)


@app.command(cls=PlainCommand)
def collide(
    ship: Annotated[str, Argument(metavar="SHIP", help="A spaceship: a name, a file, an apgcode or RLE.")],
    target: Annotated[str, Argument(metavar="TARGET", help="A still life, an oscillator or a spaceship.")],
    rule: options.Rule = None,
    rules: options.Rules = None,
    seconds: options.JobSeconds = None,
    db: options.Db = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    output: options.Stamp = None,
    html: options.Html = None,
    json: options.Json = False,
) -> int:
    """List every way in which a ship can hit a target, and what each leaves."""
    from lifeplus.cli import following, summaries
    from lifeplus.search.collisions import CollisionJob

    fired, hit = map(SourceOptions(rule=rule, rules=rules).unplaced, (ship, target))
    job = CollisionJob(
        fired, hit, rule, seconds=seconds, db=db, workers=workers, scheduler=scheduler, output=output, html=html
    )
    return following.run_job(job, summaries.as_json if json else summaries.collision_lines)


app.add_typer(finding.app, name="find")


def _job_options(context: Context) -> dict[str, Any]:
    """Return a command's options as keywords for its job, whose fields have the same names."""
    if not 1 <= context.params["soups"] <= MOST_SOUPS:
        raise LifeError("--soups must be from 1 to 10^15")
    return {name: value for name, value in context.params.items() if name not in ("json", "rules")}


@app.command("list", cls=PlainCommand)
def list_names(
    what: Annotated[
        str | None, Argument(metavar="[patterns|scenarios|rules|objects]", help="Default: all but the objects.")
    ] = None,
    kind: Annotated[
        str | None, Option("--kind", metavar="KIND", help="Only patterns of one kind: gun, spaceship, oscillator, ...")
    ] = None,
) -> None:
    """List the patterns, scenarios, rules and objects that have names."""
    from lifeplus.cli.listing import print_lists

    print_lists(what, kind)


@app.command("help", cls=PlainCommand)
def explain(
    context: Context,
    names: Annotated[list[str] | None, Argument(metavar="[COMMAND]", help="Default: list the commands.")] = None,
) -> None:
    """Explain a command and its options."""
    shown: Any = context.find_root()
    for name in names or []:
        if name not in (commands := getattr(shown.command, "commands", {})):
            raise no_such_command(name, commands, shown.command_path)
        shown = type(shown)(commands[name], info_name=name, parent=shown)
    print(shown.get_help())
