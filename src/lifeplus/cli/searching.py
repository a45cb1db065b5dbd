"""The options of `lifeplus search` and `lifeplus survey`.

Typer reads them from the signatures. They have the names of the job's fields, and reach it through `context.params`.
"""

from typing import Annotated, Any

from typer import Context, Option

from lifeplus.base.defaults import MOST_SOUPS
from lifeplus.base.errors import LifeError
from lifeplus.base.quantities import parse_count
from lifeplus.cli import options

Symmetry = Annotated[
    str | None,
    Option(
        "--symmetry",
        metavar="NAME",
        help="Catagolue's, such as C2_1 or D4_+4; in a volume the cube's, such as C3 or D2h; none, mirror, mirrors, "
        "diagonal, half-turn, quarter-turn or all; or mixed, for every one in turn, in sizes down to half.",
    ),
]


def search(
    context: Context,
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
    db: options.Db = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Search even a rule that explodes.")] = False,
    csv: Annotated[str | None, Option("--csv", metavar="FILE", help="Save the counts as a table.")] = None,
    html: options.Html = None,
    json: options.Json = False,
) -> int:
    """Play random soups, and count the objects that they leave."""
    from lifeplus.cli import following, summaries
    from lifeplus.search.job import CensusJob
    from lifeplus.world.rules.rule_sources import choose_folder

    choose_folder(rules)
    job = CensusJob(**_job_options(context))
    return following.run_job(job, summaries.census_json if json else summaries.census_lines)


def survey(
    context: Context,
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
    db: options.Db = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    html: options.Html = None,
    json: Annotated[bool, Option("--json", help="Print a line of JSON for each rule.")] = False,
) -> int:
    """Say of each rule in a range whether it dies, is stable or explodes, and list its ships."""
    from lifeplus.cli import following, summaries
    from lifeplus.search.surveys.job import SurveyJob

    job = SurveyJob(**_job_options(context))
    return following.run_job(job, summaries.survey_json if json else summaries.survey_lines)


def _job_options(context: Context) -> dict[str, Any]:
    """Return the options, with counts such as `10^6` read, and without those that no job takes."""
    given = {name: value for name, value in context.params.items() if name not in ("json", "rules")}
    for name in "soups", "sample", "patience":
        if given.get(name) is not None:
            given[name] = parse_count(given[name], f"--{name}")
    if not 1 <= given["soups"] <= MOST_SOUPS:
        raise LifeError("--soups must be from 1 to 10^15")
    return given
