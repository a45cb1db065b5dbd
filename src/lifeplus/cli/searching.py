"""`lifeplus search`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lifeplus.cli import options

if TYPE_CHECKING:
    from lifeplus.search import Findings
    from lifeplus.search.findings import Find

_MOST_ROWS = 100
_LONGEST_SHOWN = 3
_WIDEST_CODE = 46

Symmetry = Annotated[
    str | None,
    Option(
        "--symmetry",
        metavar="NAME",
        help="Catagolue's, such as C2_1 or D4_+4; in a volume the cube's, such as C3 or D2h; none, mirror, mirrors, "
        "diagonal, half-turn, quarter-turn or all; or mixed, for every one in turn, in sizes down to half.",
    ),
]
Workers = Annotated[int | None, Option("--workers", metavar="N", help="Default: one for each core.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster: tcp://host:8786.")
]
Html = Annotated[str | None, Option("--html", metavar="FILE", help="Save a report with pictures.")]


def search(
    soups: Annotated[str, Option("--soups", metavar="N", help="How many soups the census is to hold: 20000 or 10^6.")],
    seed: Annotated[
        str | None, Option("--seed", metavar="TEXT", help="Names the soups. Default: the database's, or a random one.")
    ] = None,
    soup_size: Annotated[
        str | None, Option("--soup-size", metavar="SIZE", help="Default: 16x16, 16x16x16, or the board.")
    ] = None,
    density: options.Density = None,
    symmetry: Symmetry = None,
    rule: options.Rule = None,
    size: options.Size = None,
    edge: options.Edge = None,
    colours: options.Colours = None,
    rules: options.Rules = None,
    db: Annotated[str | None, Option("--db", metavar="FILE", help="Keep the census here, or resume it.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Search even a rule that explodes.")] = False,
    csv: Annotated[str | None, Option("--csv", metavar="FILE", help="Save the counts as a table.")] = None,
    html: Html = None,
    json: options.Json = False,
) -> int:
    """Play random soups, and count the objects that they leave."""
    from lifeplus.cli.following import see_through
    from lifeplus.search import Search
    from lifeplus.world.rules.rule_sources import choose_folder

    wanted = soup_count(soups)
    choose_folder(rules)
    run = Search(
        wanted,
        rule,
        size,
        edge,
        colours,
        seed=seed,
        symmetry=symmetry,
        soup_size=soup_size,
        density=density,
        db=db,
        workers=workers,
        scheduler=scheduler,
        keep_going=keep_going,
        csv=csv,
        html=html,
    )
    return see_through(
        run, lambda: _follow(run.play(), wanted), lambda found: _show(found, json), "search", resumable=bool(db)
    )


def soup_count(text: str) -> int:
    from lifeplus.base.errors import LifeError
    from lifeplus.base.quantities import parse_count
    from lifeplus.search import MOST_SOUPS

    if not 1 <= (soups := parse_count(text, "--soups")) <= MOST_SOUPS:
        raise LifeError("--soups must be from 1 to 10^15")
    return soups


def _follow(search: Iterator[int], wanted: int) -> None:
    from lifeplus.base.errors import note
    from lifeplus.base.quantities import counted
    from lifeplus.cli.following import follow

    if 0 < (held := next(search)) < wanted:
        note(f"Resuming after {counted(held, 'soup')}.")
    follow(((done, done) for done in search), wanted, "soups")


def _show(findings: "Findings", as_json: bool) -> None:
    import json

    print(json.dumps(findings.as_json()) if as_json else "\n".join(_summary(findings)))


def _summary(findings: "Findings") -> Iterator[str]:
    from lifeplus.cli.reports import line

    yield line("World", findings.world)
    yield line("Played", findings.soups)
    if first := findings.tally.emitters_from:
        yield line("", f"with guns and puffers counted from soup {first:,} on")
    for heading, finds in ("Object", findings.objects), ("Ending", findings.endings):
        if finds:
            yield from ["", *_table(heading, finds)]
    for k, (sample, lifespan) in enumerate(list(findings.longest.items())[:_LONGEST_SHOWN]):
        yield "\n" * (not k) + line("" if k else "Longest", f"{lifespan:,} generations  {sample}")
    if findings.tally.soups:
        yield "\n* marks the rarest finds. 'lifeplus lab SAMPLE' opens a sample."


def _table(heading: str, finds: list["Find"]) -> Iterator[str]:
    """A long one shows its commonest and its rarest."""
    from lifeplus.search.findings import percentage

    hidden = max(len(finds) - _MOST_ROWS, 0)
    rows = [("", "Count", "Share", heading, "Name" * any(find.name for find in finds), "Sample")] + [
        ("*" * find.rare, f"{find.count:,}", percentage(find.share), find.code, find.name, "".join(find.samples[:1]))
        for find in (finds[: _MOST_ROWS // 2] + finds[_MOST_ROWS // 2 + hidden :])
    ]
    for k, text in enumerate(aligned(rows, numbers=3)):
        if hidden and k == 1 + _MOST_ROWS // 2:
            yield f"   ... and {hidden:,} more, which --csv, --html and --json include ..."
        yield text


def aligned(rows: Sequence[Sequence[str]], numbers: int) -> Iterator[str]:
    """So many columns, from the first, are set to the right. An empty column is left out."""
    widths = [min(max(map(len, column)), _WIDEST_CODE) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            text.rjust(n) if at < numbers else text.ljust(n)
            for at, (text, n) in enumerate(zip(row, widths, strict=True))
            if n
        )
        yield "  ".join(cells).rstrip()
