"""`lifeplus search`."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lifeplus.cli import options

if TYPE_CHECKING:
    from lifeplus.search import Findings
    from lifeplus.search.findings import Find

_MOST_ROWS = 100
_LONGEST_SHOWN = 3
_WIDEST_CODE = 46
_SECONDS_BETWEEN_LINES = 10  # of progress, where there is no terminal


def search(
    soups: Annotated[str, Option("--soups", metavar="N", help="How many soups the census is to hold: 20000 or 10^6.")],
    seed: Annotated[
        str | None, Option("--seed", metavar="TEXT", help="Names the soups. Default: the database's, or a random one.")
    ] = None,
    soup_size: Annotated[
        str | None, Option("--soup-size", metavar="SIZE", help="Default: 16x16, 16x16x16, or the board.")
    ] = None,
    density: options.Density = None,
    symmetry: Annotated[
        str | None,
        Option("--symmetry", metavar="NAME", help="none, mirror, mirrors, diagonal, half-turn, quarter-turn or all."),
    ] = None,
    rule: options.Rule = None,
    size: options.Size = None,
    edge: options.Edge = None,
    colours: options.Colours = None,
    rules: options.Rules = None,
    db: Annotated[str | None, Option("--db", metavar="FILE", help="Keep the census here, or resume it.")] = None,
    workers: Annotated[int | None, Option("--workers", metavar="N", help="Default: one for each core.")] = None,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster: tcp://host:8786.")
    ] = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Search even a rule that explodes.")] = False,
    csv: Annotated[str | None, Option("--csv", metavar="FILE", help="Save the counts as a table.")] = None,
    html: Annotated[str | None, Option("--html", metavar="FILE", help="Save a report with pictures.")] = None,
    json: options.Json = False,
) -> int:
    """Play random soups, and count the objects that they leave."""
    import os
    from pathlib import Path

    from lifeplus import search as searching
    from lifeplus.base.errors import LifeError, note
    from lifeplus.base.quantities import parse_count
    from lifeplus.catalogue.soup_ids import SoupSpec
    from lifeplus.cli.exits import INTERRUPTED, MISTAKE, failed
    from lifeplus.formats.files import check_writable
    from lifeplus.objects.limits import can_be_split
    from lifeplus.world import WorldChoice
    from lifeplus.world.rules.rule_folders import choose_folder, rules_given

    if not 1 <= (wanted := parse_count(soups, "--soups")) <= searching.MOST_SOUPS:
        raise LifeError("--soups must be from 1 to 10^15")
    if workers is not None and scheduler is not None:
        raise LifeError("give --workers for this machine or --scheduler for a cluster, not both")
    choose_folder(rules)
    with rules_given([searching.stored_rule(Path(db), rule) if db and rule else None]):
        world = WorldChoice.from_keywords(rule, size, edge, colours).resolved()
    if not (world.space.board or can_be_split(world.rule)):
        raise LifeError(f"objects are not told apart under {world.rule}, so search it on a board, such as --size 64x64")
    spec = SoupSpec.of(world, os.urandom(4).hex() if seed is None else seed, soup_size, density, symmetry)
    files = [Path(name) for name in (db, csv, html) if name is not None]
    for file in files:
        check_writable(file)
    if len({os.path.realpath(file) for file in files}) < len(files):
        raise LifeError("--db, --csv and --html must name different files")

    status, pool = 0, searching.Threads(workers) if scheduler is None else searching.Cluster(scheduler)
    with closing(pool), closing(searching.Database(None if db is None else Path(db))) as database:
        if seed is None and (earlier := database.spec()):
            spec = SoupSpec.of(world, earlier.seed, soup_size, density, symmetry)
        database.begin(spec)
        try:
            _follow(searching.search(spec, wanted, database, pool, keep_going), wanted)
        except KeyboardInterrupt:
            status = INTERRUPTED
            note("Interrupted. " + ("The same command resumes the search." if db else "With --db a search can resume."))
        except searching.ClusterError as error:
            status = failed(str(error), MISTAKE)
            if not database.tally().soups:
                return status
        findings = searching.Findings(spec, database.tally())
    _deliver(findings, csv, html, json)
    return status


def _follow(search: Iterator[int], wanted: int) -> None:
    """Run the search, with its progress on stderr."""
    import sys
    from time import perf_counter

    from lifeplus.base.errors import note
    from lifeplus.base.quantities import counted
    from lifeplus.cli.progress import progress_bar

    if (held := next(search)) > wanted:
        note(f"The census holds {held:,} soups already, and all of them are shown.")
    elif 0 < held < wanted:
        note(f"Resuming after {counted(held, 'soup')}.")
    first = next(search, None)  # the clock starts after this, which may have had to compile
    if first is None:
        return
    done, on_terminal = first, sys.stderr.isatty()
    started = said_at = perf_counter()

    def pace() -> str:
        rate = (done - first) / (perf_counter() - started)
        return f"{done:,} of {wanted:,} soups, {rate:,.{0 if rate >= 100 else 1}f} soups a second"

    with progress_bar() as bar:
        task = bar.add_task("", total=wanted, completed=done)
        for done in search:
            bar.update(task, description=pace(), completed=done)
            if not on_terminal and perf_counter() > said_at + _SECONDS_BETWEEN_LINES:
                said_at = perf_counter()
                note(pace())
    if done > first:
        note(pace())


def _deliver(findings: "Findings", csv: str | None, html: str | None, as_json: bool) -> None:
    import json

    from lifeplus.formats.files import replacing

    try:
        if csv is not None:
            with replacing(csv) as stream:
                stream.write(findings.as_csv().encode())
        if html is not None:
            from lifeplus.search.report import html_report

            with replacing(html) as stream:
                stream.write(html_report(findings).encode())
    finally:  # a full disk must not lose the census
        print(json.dumps(findings.as_json()) if as_json else "\n".join(_summary(findings)))


def _summary(findings: "Findings") -> Iterator[str]:
    from lifeplus.cli.reports import line

    yield line("World", findings.world)
    yield line("Played", findings.soups)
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
    widths = [min(max(map(len, column)), _WIDEST_CODE) for column in zip(*rows, strict=True)]
    for k, row in enumerate(rows):
        if hidden and k == 1 + _MOST_ROWS // 2:
            yield f"   ... and {hidden:,} more, which --csv, --html and --json include ..."
        cells = (
            text.rjust(n) if at < 3 else text.ljust(n)
            for at, (text, n) in enumerate(zip(row, widths, strict=True))
            if n
        )
        yield "  ".join(cells).rstrip()
