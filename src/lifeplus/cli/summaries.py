"""The lines that `lifeplus search` and `lifeplus survey` print."""

import json
from collections.abc import Iterator

from lifeplus.cli.layout import columns, labelled
from lifeplus.search.finds import Find
from lifeplus.search.results import Census
from lifeplus.search.surveys.results import Survey, SurveyedRule, described

_MOST_FINDS, _MOST_LONGEST, _MOST_RULES, _MOST_SHIPS = 100, 3, 40, 60


def census_json(census: Census) -> list[str]:
    return [json.dumps(census.as_json())]


def census_lines(census: Census) -> Iterator[str]:
    yield labelled("World", census.title)
    yield labelled("Played", *census.played)
    for heading, finds in ("Object", census.object_finds()), ("Ending", census.ending_finds()):
        if finds:
            yield from ["", *_table_of_finds(heading, finds)]
    if longest := [f"{lifespan:,} generations  {sample}" for sample, lifespan in census.longest.items()]:
        yield "\n" + labelled("Longest", *longest[:_MOST_LONGEST])
    if census.soups:
        yield "\n* marks the rarest finds. 'lifeplus lab SAMPLE' opens a sample."


def _table_of_finds(heading: str, finds: list[Find]) -> list[str]:
    """A long table shows only its commonest and its rarest finds."""
    hidden, half = max(len(finds) - _MOST_FINDS, 0), _MOST_FINDS // 2
    rows = [
        ("*" if find.is_rare else "", f"{find.count:,}", find.percentage, find.code, find.name, find.first_sample)
        for find in finds[:half] + finds[half + hidden :]
    ]
    names = "Name" if any(find.name for find in finds) else ""
    lines = columns([("", "Count", "Share", heading, names, "Sample"), *rows], right_aligned=3)
    return [*lines[: 1 + half], *_more(hidden, "--csv, --html and --json"), *lines[1 + half :]]


def survey_json(survey: Survey) -> Iterator[str]:
    return (json.dumps(one.as_json()) for one in survey.rules)


def survey_lines(survey: Survey) -> Iterator[str]:
    yield labelled("Range", f"{survey.least} to {survey.greatest}")
    yield labelled("Found", survey.characters)
    yield labelled("Played", survey.played)
    if rules := survey.richest_first():
        rows = [(f"{one.soups:,}", f"{len(one.ships):,}", one.character, str(one.rule)) for one in rules[:_MOST_RULES]]
        yield from ["", *columns([("Soups", "Ships", "Character", "Rule"), *rows], right_aligned=2)]
        yield from _more(len(rules) - _MOST_RULES, "--html and --json")
    makers: dict[str, list[SurveyedRule]] = {}
    for one in rules:
        for code in one.counts:
            makers.setdefault(code, []).append(one)
    if rarest_first := sorted(makers, key=lambda code: len(makers[code])):
        finds = [makers[code][0].find(code) for code in rarest_first[:_MOST_SHIPS]]
        rows = [(f"{len(makers[find.code]):,}", find.code, described(find), find.first_sample) for find in finds]
        yield from ["", *columns([("Rules", "Find", "What", "Sample"), *rows], right_aligned=1)]
        yield from _more(len(makers) - _MOST_SHIPS, "--html and --json")
        yield "\n'lifeplus lab SAMPLE' opens a sample."


def _more(hidden: int, reports: str) -> list[str]:
    return [f"   ... and {hidden:,} more, which {reports} include ..."] if hidden > 0 else []
