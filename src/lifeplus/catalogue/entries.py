"""The catalogue's patterns, from `patterns.toml`."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from lifeplus.box import Box
from lifeplus.formats.run_reader import read_body
from lifeplus.pattern import Pattern, Placement
from lifeplus.world import parse_world


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    kind: str
    """Its class: `still-life`, `oscillator`, `spaceship`, `methuselah`, `gun`, `puffer` and so on."""
    about: str
    cells: str
    rule: str = "Life"
    discoverer: str | None = None
    year: int | None = None

    @property
    def group(self) -> str:
        """Where the lab lists it."""
        return self.kind if self.rule == "Life" else "solid" if parse_world(self.rule).rule.dimensions == 3 else "other"

    def pattern(self) -> Pattern:
        world = parse_world(self.rule)
        body = read_body(self.cells, 0, world.rule.dimensions, None)
        frame = Box.at([0] * len(body.extent), body.extent)
        pattern = Pattern(body.cells, frame, Placement.CENTRED, world)
        return replace(pattern, name=self.name, author=self.discoverer, comments=(self.about,))


@cache
def entries() -> tuple[Entry, ...]:
    tables = tomllib.loads(Path(__file__).with_name("patterns.toml").read_text("utf-8"))
    return tuple(
        Entry(name, **{"title": name.replace("-", " ").capitalize(), **fields}) for name, fields in tables.items()
    )
