"""A census as one HTML page, which loads nothing. A click on a picture or beside a sample plays it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape

from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats import parse
from lifeplus.position import Position
from lifeplus.position.placing import moved_into
from lifeplus.render.palette import DARK
from lifeplus.render.player import Players, still_picture
from lifeplus.search.findings import Find, Findings, mixed_counting, percentage
from lifeplus.search.linear_growth import PREFIX
from lifeplus.world import World

_PIXELS = 168
STYLE = """
body { margin: 0 auto; padding: 1.5rem; max-width: 78rem; background: #0b1016; color: #dde5ee;
       font: 15px/1.45 system-ui, sans-serif }
h1 { margin: 0 } h2 { margin: 2rem 0 .75rem } p { margin: .25rem 0 }
code { font-size: .8rem; overflow-wrap: anywhere; user-select: all }
.quiet, summary, th { color: #98a6b8 }
.rare { color: var(--young) }
.objects { display: grid; grid-template-columns: repeat(auto-fill, minmax(14rem, 1fr)); gap: .75rem }
figure { margin: 0; padding: .75rem; background: var(--field); border: 1px solid #243040; border-radius: .5rem }
figure:has(.rare) { border-color: #8a6a2c }
figure img { display: block; margin: auto; width: 168px; height: 168px; object-fit: scale-down }
figure > lifeplus-player[folded] { display: block; width: fit-content; margin: 0 auto .5rem }
.sample { display: flex; gap: .4rem; align-items: center } .sample > lifeplus-player { flex: none }
details code { display: block } summary { cursor: pointer }
table { border-collapse: collapse }
th, td { padding: .3rem 1.25rem .3rem 0; border-bottom: 1px solid #243040; text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums }
"""


def html_report(findings: Findings) -> str:
    return "\n".join(_parts(findings)) + "\n"


def _parts(findings: Findings) -> Iterator[str]:
    yield '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">'
    yield f"<title>Census of {escape(findings.world)}</title>\n<style>:root {{ {DARK.css()} }}{STYLE}</style>"
    yield f"<h1>Census of {escape(findings.world)}</h1>\n<p>{escape(findings.soups)}</p>"
    if first := findings.tally.emitters_from:
        yield f"<p>{mixed_counting(first)}</p>"
    yield '<p class="quiet">Press ▶ to play a find here, or give a sample\'s id to <code>lifeplus lab</code>.</p>'
    spec, tally, players = findings.spec, findings.tally, Players()
    if objects := findings.objects:
        yield f"<h2>Objects: {findings.tally.objects.totals.total():,}, of {len(objects):,} kinds</h2>"
        yield '<div class="objects">'
        yield from (figure(findings, find, players) for find in objects)
        yield "</div>"

    def sample(find: Find) -> str:
        return _sample(spec, tally.endings.samples.get(find.code, ()), players)

    endings = [
        (escape(find.code) + _mark(find), f"{find.count:,}", percentage(find.share), sample(find))
        for find in findings.endings
    ]
    yield from table("Endings", ("Ending", "Soups", "Share", "Sample"), endings)
    longest = [(_sample(spec, [soup], players), f"{lifespan:,}") for soup, lifespan in tally.longest]
    yield from table("Longest-lived soups", ("Soup", "Generations"), longest)
    yield players.ending()
    yield "</html>"


def figure(findings: Findings, find: Find, players: Players) -> str:
    spec, others = findings.spec, find.samples[1:]
    first = _sample(spec, findings.tally.objects.samples.get(find.code, ()), players)
    picture = _picture(spec.world, find, players)
    more = f"<details><summary>More samples</summary>{code_tags(others)}</details>" * bool(others)
    return (
        f"<figure>{picture}<figcaption><p><b>{escape(find.name)}</b> {code_tags([find.code])}</p>"
        f'<p>{find.count:,} <span class="quiet">({percentage(find.share)})</span>{_mark(find)}</p>'
        f'<p class="quiet">{first}</p>{more}</figcaption></figure>'
    )


def _picture(world: World, find: Find, players: Players) -> str:
    if find.code.startswith("ov_"):
        return '<p class="quiet">Too large to have a code or a picture.</p>'
    if find.code.startswith(PREFIX):
        return '<p class="quiet">A gun or a puffer. Its code holds no cells, so play a sample to see it.</p>'
    pattern: Position = moved_into(parse(find.code), world.in_one_colour.without_edges)
    name = find.name or find.code
    return players.playable(replace(pattern, name=name), still_picture(pattern, _PIXELS, name))


def _sample(spec: SoupSpec, numbers: Sequence[int], players: Players) -> str:
    """The first."""
    return "".join(
        f'<span class="sample">{players.playable(spec.pattern(number))}{code_tags([spec.soup_id(number)])}</span>'
        for number in numbers[:1]
    )


def table(title: str, headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    """The rows are HTML already."""
    kinds = [' class="number"' * (heading in ("Soups", "Share", "Generations")) for heading in headings]
    yield f"<h2>{title}</h2>\n<table>"
    for tag, row in [("th", headings), *(("td", row) for row in rows)]:
        yield "<tr>" + "".join(f"<{tag}{kind}>{text}</{tag}>" for kind, text in zip(kinds, row, strict=True)) + "</tr>"
    yield "</table>"


def code_tags(texts: Iterable[str]) -> str:
    return "".join(f"<code>{escape(text)}</code>" for text in texts)


def _mark(find: Find) -> str:
    return ' <span class="rare">★ rare</span>' * find.rare
