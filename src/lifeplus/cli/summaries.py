"""The lines that `lifeplus search`, `survey`, `collide` and `find` print."""

import json
from collections.abc import Callable, Iterator

from lifeplus.base.errors import Message
from lifeplus.base.quantities import counted
from lifeplus.cli.layout import columns, labelled
from lifeplus.cli.showing import picture_lines
from lifeplus.find.findings import Findings
from lifeplus.formats import to_text
from lifeplus.position import Arrangement, placed_in
from lifeplus.search.collisions import Collisions
from lifeplus.search.finds import Find
from lifeplus.search.results import Census
from lifeplus.search.surveys.results import Survey, SurveyedRule, described
from lifeplus.search.tally import ending_in_words
from lifeplus.world import NO_CHOICE
from lifeplus.world.rules.named import rule_title

_MOST_FINDS, _MOST_LONGEST, _MOST_RULES, _MOST_SHIPS = 100, 3, 40, 60
_MOST_RESULTS = 10


def as_json(results: Census | Collisions) -> list[str]:
    return [json.dumps(results.as_json())]


def census_lines(census: Census) -> Iterator[str]:
    yield labelled("World", census.title)
    yield labelled("Played", *census.played)
    if objects := census.object_finds():
        yield from ["", *_table_of_finds(objects, (Message("Object"), Message("Name"), Message("What")), _object_cells)]
    if endings := census.ending_finds():
        yield from ["", *_table_of_finds(endings, (Message("Ending"),), lambda find: (ending_in_words(find.code),))]
    if longest := [Message("{}  {}", counted(age, "generation"), sample) for sample, age in census.longest.items()]:
        yield from ["", labelled("Longest", *longest[:_MOST_LONGEST])]
    if census.soups:
        yield from ["", Message("* marks the rarest finds. 'lifeplus lab SAMPLE' opens a sample.")]


def _object_cells(find: Find) -> tuple[str, ...]:
    return find.code, find.name, find.in_words


def _table_of_finds(finds: list[Find], heads: tuple[str, ...], cells: Callable[[Find], tuple[str, ...]]) -> list[str]:
    """A long table shows only its commonest and its rarest finds. A column that is empty has no heading."""
    hidden, half = max(len(finds) - _MOST_FINDS, 0), _MOST_FINDS // 2
    rows = [
        ("*" if find.is_rare else "", Message("{:,}", find.count), find.percentage, *cells(find), find.first_sample)
        for find in finds[:half] + finds[half + hidden :]
    ]
    heads = "", Message("Count"), Message("Share"), *heads, Message("Sample")
    used = [head if any(column) else "" for head, *column in zip(heads, *rows, strict=True)]
    lines = columns([used, *rows], right_aligned=3)
    return [*lines[: 1 + half], *_more(hidden, Message("--csv, --html and --json")), *lines[1 + half :]]


def survey_json(survey: Survey) -> Iterator[str]:
    return (json.dumps(one.as_json()) for one in survey.rules)


def survey_lines(survey: Survey) -> Iterator[str]:
    yield labelled("Range", Message("{} to {}", survey.least, survey.greatest))
    yield labelled("Found", survey.characters)
    yield labelled("Played", survey.played)
    if rules := survey.richest_first():
        heads = Message("Soups"), Message("Ships"), Message("Character"), Message("Rule")
        rows: list[tuple[str, ...]] = [
            (Message("{:,}", one.soups), Message("{:,}", len(one.ships)), Message(one.character), str(one.rule))
            for one in rules[:_MOST_RULES]
        ]
        yield from ["", *columns([heads, *rows], right_aligned=2)]
        yield from _more(len(rules) - _MOST_RULES, Message("--html and --json"))
    makers: dict[str, list[SurveyedRule]] = {}
    for one in rules:
        for code in one.counts:
            makers.setdefault(code, []).append(one)
    if rarest_first := sorted(makers, key=lambda code: len(makers[code])):
        finds = [makers[code][0].find(code) for code in rarest_first[:_MOST_SHIPS]]
        rows = [(f"{len(makers[find.code]):,}", find.code, described(find), find.first_sample) for find in finds]
        heads = Message("Rules"), Message("Find"), Message("What"), Message("Sample")
        yield from ["", *columns([heads, *rows], right_aligned=1)]
        yield from _more(len(makers) - _MOST_SHIPS, Message("--html and --json"))
        yield from ["", Message("'lifeplus lab SAMPLE' opens a sample.")]


def collision_lines(collisions: Collisions) -> Iterator[str]:
    """List each result once, with the collision that settles soonest."""
    yield labelled("World", rule_title(collisions.world.rule))
    yield labelled("Found", collisions.summary)
    if results := collisions.by_result():
        rows: list[tuple[str, ...]] = [(Message("Ways"), Message("Time"), Message("Result"), Message("Quickest"))]
        for indexes in results[:_MOST_FINDS]:
            one = collisions[indexes[0]]
            time = "" if one.outcome.since is None else Message("{:,}", one.outcome.since - one.contact)
            example = _bare_rle(one.pattern) if one.pattern.dimensions == 2 else Message("number {}", indexes[0] + 1)
            rows.append((Message("{:,}", len(indexes)), time, one.description, example))
        yield from ["", *columns(rows, right_aligned=2)]
        yield from _more(len(results) - _MOST_FINDS, Message("--html and --json"))
        yield from ["", Message("Time is the generations from the first contact until the result stands.")]


def findings_json(findings: Findings) -> list[Iterator[str]]:
    return [findings.json_pieces()]


def findings_lines(findings: Findings, with_pictures: bool = False) -> Iterator[str]:
    yield labelled("World", findings.world_title)
    yield labelled("Bounds", findings.bounds)
    yield labelled("Found", findings.summary)
    for number, result in enumerate(findings.results[:_MOST_RESULTS], 1):
        yield from ["", Message("{:,}. {}", number, result.description)]
        yield from _picture_and_rle(result.pattern) if with_pictures else [_bare_rle(result.pattern)]
    yield from _more(len(findings.results) - _MOST_RESULTS, Message("--html and --json"))
    if findings.partial is not None:
        yield from ["", Message("The longest partial result:"), _bare_rle(findings.partial)]


def _picture_and_rle(pattern: Arrangement) -> list[str]:
    """The RLE is whole, since a result's place and generation can matter."""
    return [*picture_lines(placed_in(pattern, NO_CHOICE)), *to_text(pattern).splitlines()]


def _bare_rle(pattern: Arrangement) -> str:
    """Return the cells' RLE on one line, without a header."""
    lines = to_text(Arrangement(pattern.storage)).splitlines()
    return "".join(line for line in lines if not line.startswith("#") and "=" not in line)


def _more(hidden: int, reports: str) -> list[str]:
    return [Message("   ... and {:,} more, which {} include ...", hidden, reports)] if hidden > 0 else []
