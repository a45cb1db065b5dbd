"""`lifeplus survey`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lifeplus.cli import options
from lifeplus.cli.searching import Html, Scheduler, Symmetry, Workers, soup_count

if TYPE_CHECKING:
    from lifeplus.search.surveys import Survey, SurveyedRule

_MOST_RULES, _MOST_SHIPS = 40, 60


def survey(
    least: Annotated[str, Option("--from", metavar="RULE", help="The least rule: what every rule has.")],
    greatest: Annotated[str, Option("--to", metavar="RULE", help="The greatest rule: all that any may have.")],
    soups: Annotated[str, Option("--soups", metavar="N", help="For each rule that is not dropped: 1000 or 10^5.")],
    sample: Annotated[str | None, Option("--sample", metavar="K", help="Take only K of the rules.")] = None,
    seed: Annotated[
        str | None, Option("--seed", metavar="TEXT", help="Names the soups and the sample. Default: a fixed one.")
    ] = None,
    soup_size: Annotated[str | None, Option("--soup-size", metavar="SIZE", help="Default: 16x16 or 16x16x16.")] = None,
    density: options.Density = None,
    symmetry: Symmetry = None,
    patience: Annotated[
        str | None, Option("--patience", metavar="N", help="Drop a rule after N soups with no new ship.")
    ] = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Drop no rule for dying or exploding.")] = False,
    db: Annotated[str | None, Option("--db", metavar="FILE", help="Keep the survey here, or resume it.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    html: Html = None,
    json: Annotated[bool, Option("--json", help="Print a line of JSON for each rule.")] = False,
) -> int:
    """Say of each rule in a range whether it dies, is stable or explodes, and list its ships."""
    from lifeplus.base.quantities import parse_count
    from lifeplus.cli.following import follow, see_through
    from lifeplus.search.surveys import Surveying

    run = Surveying(
        least,
        greatest,
        soup_count(soups),
        sample=None if sample is None else parse_count(sample, "--sample"),
        seed=seed,
        symmetry=symmetry,
        soup_size=soup_size,
        density=density,
        patience=None if patience is None else parse_count(patience, "--patience"),
        keep_going=keep_going,
        db=db,
        workers=workers,
        scheduler=scheduler,
        html=html,
    )
    return see_through(
        run,
        lambda: follow(run.play(), run.rules, "rules"),
        lambda found: _show(found, json),
        "survey",
        resumable=bool(db),
    )


def _show(findings: "Survey", as_json: bool) -> None:
    for text in _json_lines(findings) if as_json else _summary(findings):
        print(text)


def _json_lines(findings: "Survey") -> Iterator[str]:
    import json

    return (json.dumps(one.as_json()) for one in findings.rules)


def _summary(findings: "Survey") -> Iterator[str]:
    from lifeplus.cli.reports import line
    from lifeplus.cli.searching import aligned
    from lifeplus.search.surveys.ships import described

    yield line("Range", f"{findings.least} to {findings.greatest}")
    yield line("Found", findings.characters)
    yield line("Played", findings.played)
    if rules := findings.richest_first():
        rows = [(f"{one.soups:,}", f"{len(one.ships):,}", one.character, str(one.rule)) for one in rules[:_MOST_RULES]]
        yield from ["", *aligned([("Soups", "Ships", "Character", "Rule"), *rows], numbers=2)]
        yield from _more(len(rules) - _MOST_RULES)
    makers: dict[str, list[SurveyedRule]] = {}
    for one in rules:
        for code in one.counts:
            makers.setdefault(code, []).append(one)
    if finds := sorted(makers.items(), key=lambda find: len(find[1])):
        rows = [
            (f"{1 + len(others):,}", code, described(one.rule, code), one.ships.get(code) or one.emitters[code])
            for code, (one, *others) in finds[:_MOST_SHIPS]
        ]
        yield from ["", *aligned([("Rules", "Find", "What", "Sample"), *rows], numbers=1)]
        yield from _more(len(finds) - _MOST_SHIPS)
        yield "\n'lifeplus lab SAMPLE' opens a sample."


def _more(hidden: int) -> list[str]:
    return [f"   ... and {hidden:,} more, which --html and --json include ..."] * (hidden > 0)
