"""Names, authors and comments, and the world that a file states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lifeplus.base.errors import FormatError, quoted
from lifeplus.base.quantities import MAX_COUNT_DIGITS
from lifeplus.formats.text import single_lines
from lifeplus.pattern import Pattern
from lifeplus.world import World
from lifeplus.world.rules import LIFE, parse_rule
from lifeplus.world.rules.rule import colours_for
from lifeplus.world.space import Edge, Space

EXTENSION_VERSION = 1
"""Of what we add to RLE and RLE3: world strings that Golly cannot spell, and colours."""


@dataclass
class Metadata:
    name: str | None = None
    author: str | None = None
    comments: list[str] = field(default_factory=list)

    def add(self, tag: str, text: str) -> None:
        """`tag` is N for a name, O for an author, and anything else for a comment."""
        text = text.strip()
        if tag == "N" and text and not self.name:
            self.name = text
        elif tag == "O" and text and not self.author:
            self.author = text
        else:
            self.comments.append(text)

    def add_labelled(self, line: str) -> None:
        """A comment, unless it starts with `Name:` or `Author:`."""
        key, colon, value = line.partition(":")
        tag = colon and {"name": "N", "author": "O"}.get(key.strip().lower())
        self.add(tag or "C", value if tag else line)

    def add_hash_line(self, line: str) -> None:
        tagged = re.match(r"#([NO](?=\s)|[CcD](?![a-z]+\b))?", line)
        assert tagged
        self.add(tagged[1] or "C", line[tagged.end() :])

    def fields(self) -> dict[str, Any]:
        return {"name": self.name, "author": self.author, "comments": tuple(self.comments)}


def metadata_lines(pattern: Pattern, name: str = "#N ", author: str = "#O ", comment: str = "#C ") -> Iterator[str]:
    for tag, text in (name, pattern.name), (author, pattern.author):
        if text:
            yield tag + " ".join(single_lines(text))
    for text in pattern.comments:
        yield from ((comment + line).rstrip() for line in single_lines(text))


def stated_world(pattern: Pattern) -> World:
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
