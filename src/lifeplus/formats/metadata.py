"""Names, authors and comments, and the world that a file states."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from lifeplus.base.errors import FormatError, quoted
from lifeplus.base.quantities import MAX_COUNT_DIGITS
from lifeplus.formats.text import single_lines
from lifeplus.position import Arrangement
from lifeplus.world import World
from lifeplus.world.rules import LIFE, parse_rule
from lifeplus.world.rules.rule import colours_for
from lifeplus.world.space import Edge, Space

EXTENSION_VERSION = 1
"""Of what we add to RLE and RLE3: world strings that Golly cannot spell, and colours."""
_LABELLED = re.compile(r"(?:(?P<name>name)|author)\s*:\s*", re.IGNORECASE)


class Comment(NamedTuple):
    line: int
    text: str
    tag: str = ""
    """N for a name, O for an author, C for a plain comment, and nothing if a label in the text may tell."""


def with_comments(pattern: Arrangement, comments: Iterable[Comment]) -> Arrangement:
    """The pattern with the first name, the first author, and all else as its comments."""
    titles: dict[str, str] = {}
    others = []
    for _, text, tag in sorted(comments, key=lambda comment: comment.line):
        if not tag and (labelled := _LABELLED.match(text)):
            tag, text = "N" if labelled["name"] else "O", text[labelled.end() :]
        if tag in ("N", "O") and text and tag not in titles:
            titles[tag] = text
        else:
            others.append(text)
    return replace(pattern, name=titles.get("N"), author=titles.get("O"), comments=tuple(others))


def metadata_lines(pattern: Arrangement, name: str = "#N ", author: str = "#O ", comment: str = "#C ") -> Iterator[str]:
    for tag, text in (name, pattern.name), (author, pattern.author):
        if text:
            yield tag + " ".join(single_lines(text))
    for text in pattern.comments:
        yield from ((comment + line).rstrip() for line in single_lines(text))


def stated_world(pattern: Arrangement) -> World:
    """The pattern's own world, or else the default of its format with colours enough for it."""
    if pattern.world:
        return pattern.world
    rule = LIFE if pattern.dimensions == 2 else parse_rule("3D5..7/6")
    colours = colours_for(max(pattern.populations, default=1)) if pattern.storage.planes > 1 else 1
    return World(rule.with_colours(colours), Space.unbounded(pattern.dimensions))


def extension_keys(world: World) -> list[str]:
    """What marks a flat file whose world Golly cannot spell."""
    return [f"Lifeplus={EXTENSION_VERSION}"] if world.rule.colours > 1 or world.space.edge is Edge.REFLECT else []


def settings(line: str) -> dict[str, str]:
    """The `key=value` pairs of a line, with keys in lower case."""
    pairs = re.findall(r"\b(\w+)=(\S*)", re.sub(r" ?([=,]) ?", r"\1", " ".join(line.split())))
    found = {key.lower(): value for key, value in pairs}
    if integers(found, "lifeplus", "1")[0] > EXTENSION_VERSION:
        raise FormatError("this file was written by a newer lifeplus; upgrade to open it")
    return found


def integers(found: dict[str, str], key: str, default: str) -> tuple[int, ...]:
    """As many as `default` has."""
    text = found.get(key, default)
    number = rf"[-+]?[0-9]{{1,{MAX_COUNT_DIGITS + 1}}}"
    if not re.fullmatch(",".join([number] * (default.count(",") + 1)), text):
        raise FormatError(f"{key} should look like {default}, not {quoted(text)}")
    return tuple(map(int, text.split(",")))


def generation_in(found: dict[str, str]) -> int:
    (generation,) = integers({"gen": found.get("gen", "0").replace(",", "")}, "gen", "0")
    if generation < 0:
        raise FormatError(f"the generation must be 0 or more, not {generation}")
    return generation
