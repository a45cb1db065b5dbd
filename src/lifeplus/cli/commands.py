"""The commands and their options. Each imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

from typer import Argument, Exit, Option, Typer

from lifeplus import __version__
from lifeplus.base.defaults import DEFAULT_LIMIT, LAB_PORT, RUN_POPULATION, RUN_SECONDS
from lifeplus.cli import options
from lifeplus.cli.gallery import gallery
from lifeplus.cli.helping import PlainCommand
from lifeplus.cli.logic import logic
from lifeplus.cli.opening import SourceOptions, with_source_options
from lifeplus.cli.searching import search, survey

app = Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


@app.callback(invoke_without_command=True)
def _lifeplus(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """A laboratory for Conway's Game of Life and its relatives, flat and solid.

    \b
    lifeplus [FILE]                           open the lab in your browser
    lifeplus run diehard                      play a pattern to its end
    lifeplus run gun.rle -g 10000 -o out.rle  step a file and save the result
    lifeplus run "Bb2 Bc2" --watch            watch a game of Life+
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

    start = opening.for_lab(source)
    serve(start, host, port, token, browser=not no_browser)


@app.command(cls=PlainCommand)
@with_source_options
def run(
    source: options.Source,
    generations: Annotated[
        str | None, Option("--generations", "-g", metavar="N", help="Step exactly N more: 1000, 10^6 or 1e6.")
    ] = None,
    limit: Annotated[
        str | None, Option("--limit", metavar="N", help="Give up looking for the end after N generations.")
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
        str | None, Option("--max-population", metavar="N", help=f"Give up above N cells. Default: {RUN_POPULATION:,}.")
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
    from lifeplus.cli.playing import Budget, DisplayOptions, play
    from lifeplus.universe import Universe

    budget = Budget.of(generations, limit, seconds, max_population)
    showing = DisplayOptions(trace, watch, fps, json)
    found = opening.source(source)
    return play(Universe(found.pattern, engine=engine, threads=threads), found, budget, showing, output)


@app.command(cls=PlainCommand)
@with_source_options
def identify(
    source: options.Source,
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
) -> None:
    """Say what a pattern is, and what becomes of it."""
    from lifeplus.cli.identifying import print_identity

    print_identity(opening.source(source), seconds, ship, not no_roles, json)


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
    generations: Annotated[str, Option("--generations", "-g", metavar="N", help="Step N generations first.")] = "0",
    history: Annotated[
        str | None, Option("--history", metavar="N", help="Stack N generations of a flat pattern into a volume.")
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
            "--output", "-o", metavar="FILE", help="A .png, an animated .gif, or an .html page that plays by itself."
        ),
    ],
    generations: Annotated[str, Option("--generations", "-g", metavar="N", help="Step N generations first.")] = "0",
    frames: Annotated[
        int | None, Option("--frames", metavar="N", help="Of a GIF or a plot. Default: one period, if it repeats.")
    ] = None,
    step: Annotated[str, Option("--step", metavar="N", help="Generations from one frame to the next.")] = "1",
    fps: Annotated[float | None, Option("--fps", metavar="N", help="Frames a second; for a page, generations.")] = None,
    view: Annotated[
        str | None, Option("--view", metavar="VIEW", help="plot; or for a volume cubes, sheets or projections.")
    ] = None,
    pixels: Annotated[int, Option("--pixels", metavar="N", help="The picture's longer side, at most.")] = 640,
    *,
    opening: SourceOptions,
) -> int:
    """Make a picture, an animation, a population plot or a page that plays."""
    from lifeplus.base.quantities import parse_count
    from lifeplus.cli import rendering
    from lifeplus.render.saving import Rendering

    first, stride = parse_count(generations, "-g"), parse_count(step, "--step")
    start = opening.source(source).pattern
    return rendering.render(start, first, Rendering(start.dimensions, output, frames, stride, fps, view, pixels))


app.command(cls=PlainCommand)(gallery)
app.command(cls=PlainCommand)(logic)
app.command(cls=PlainCommand)(search)
app.command(cls=PlainCommand)(survey)


@app.command("list", cls=PlainCommand)
def list_names(
    what: Annotated[str | None, Argument(metavar="[patterns|scenarios|rules|objects]", show_default=False)] = None,
) -> None:
    """List the patterns, scenarios, rules and objects that have names."""
    from lifeplus.cli.listing import print_lists

    print_lists(what)
