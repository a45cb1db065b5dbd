"""A survey as one HTML page, which loads nothing. A click on a picture or beside a sample plays it."""

from collections.abc import Iterator
from html import escape

from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import parse_soup_id
from lifeplus.render.palette import DARK
from lifeplus.render.player import Players
from lifeplus.search.findings import Find, Findings
from lifeplus.search.report import STYLE, code_tags, figure, table
from lifeplus.search.surveys.results import Survey, SurveyedRule
from lifeplus.search.surveys.ships import described
from lifeplus.search.tally import Tally
from lifeplus.world.rules import name_of

_MOST_PICTURES = 1000
_HEADINGS = "Rule", "Character", "Soups", "Ships", "Guns and puffers", "Endings", "First unsettled soup"


def html_report(survey: Survey) -> str:
    return "\n".join(_parts(survey)) + "\n"


def _parts(survey: Survey) -> Iterator[str]:
    title, rules = escape(f"Survey from {survey.least} to {survey.greatest}"), survey.richest_first()
    yield '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">'
    yield f"<title>{title}</title>\n<style>:root {{ {DARK.css()} }}{STYLE}a {{ color: var(--alive) }}</style>"
    yield f"<h1>{title}</h1>\n<p>{escape(survey.characters)}</p>\n<p>{escape(survey.played)}</p>"
    yield '<p class="quiet">Press ▶ to play a find here, or give a sample\'s id to <code>lifeplus lab</code>.</p>'
    yield from table("Rules", _HEADINGS, (_row(place, one) for place, one in enumerate(rules)))
    room, players = _MOST_PICTURES, Players()
    for place, one in enumerate(rules):
        if one.counts:
            yield f'<h2 id="rule-{place}">{_title(one)}</h2>'
            yield from _finds(one, room, players)
            room = max(room - len(one.counts), 0)
    yield players.ending()
    yield "</html>"


def _title(one: SurveyedRule) -> str:
    name = name_of(one.rule)
    return escape(f"{name} ({one.rule})" if name else str(one.rule))


def _row(place: int, one: SurveyedRule) -> tuple[str, ...]:
    return (
        f'<a href="#rule-{place}">{_title(one)}</a>' if one.counts else _title(one),
        one.character,
        f"{one.soups:,}",
        *(f"{len(finds):,}" * bool(finds) for finds in (one.ships, one.emitters)),
        escape(", ".join(f"{count:,} {ending}" for ending, count in one.endings.items())),
        code_tags([one.unsettled] if one.unsettled else []),
    )


def _finds(one: SurveyedRule, pictures: int, players: Players) -> Iterator[str]:
    """A find's share is of its rule's ships, guns and puffers."""
    whole = sum(one.counts.values())
    samples = [*one.ships.items(), *one.emitters.items()]
    yield '<div class="objects">'
    for code, sample in samples[:pictures]:
        count, (spec, number), tally = one.counts[code], parse_soup_id(sample), Tally()
        tally.objects.add(code, count, [number])
        yield figure(
            Findings(spec, tally), Find(code, described(one.rule, code), count, count / whole, False, [sample]), players
        )
    yield "</div>"
    if rest := samples[pictures:]:
        yield f"<details><summary>{counted(len(rest), 'find')} past the limit of {_MOST_PICTURES:,} pictures</summary>"
        yield code_tags(f"{code} {sample}" for code, sample in rest) + "</details>"
