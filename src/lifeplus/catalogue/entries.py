"""The catalogue's patterns, from `patterns.toml`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from lifeplus.base.box import Box
from lifeplus.formats.rle_body import read_runs
from lifeplus.position import Arrangement, Placement, Position, moved_into
from lifeplus.world import RuleSources, World, parse_world


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    about: str
    cells: str | None = None
    rule: str = "Life"
    definition: str | None = None
    """The text of the rule file, if the rule needs one."""
    discoverer: str | None = None
    year: int | None = None
    aliases: Sequence[str] = ()
    best_generation: int = 0
    """The generation that a picture of the entry shows."""
    listed_as: str | None = None
    """The heading to list the entry under, if people know it by a narrower word than its `kind` or `role`."""
    # Where the catalogue gives these fields, they agree with what `identify` finds.
    kind: str | None = None
    role: str | None = None
    period: int | None = None
    speed: str | None = None
    lifespan: int | None = None

    @property
    def group(self) -> str:
        """The heading under which the entry is listed."""
        if self.rule == "Life":
            return self.listed_as or self.role or self.kind or "logic"
        return "solid" if self.world.rule.dimensions == 3 else "other"

    @property
    def world(self) -> World:
        return parse_world(self.rule, RuleSources([self.definition]))

    def drawn(self, cells: str) -> Position:
        """The entry with these cells, which are the body of an RLE."""
        world = self.world
        body = read_runs(cells, dimensions=world.rule.dimensions)
        frame = Box.at([0] * len(body.extent), body.extent)
        pattern = moved_into(Arrangement(body.cells, frame, Placement.CENTRED), world)
        return replace(pattern, name=self.name, author=self.discoverer, comments=(self.about,))


@cache
def entries() -> tuple[Entry, ...]:
    tables = tomllib.loads(Path(__file__).with_name("patterns.toml").read_text("utf-8"))
    return tuple(
        Entry(name, **{"title": name.replace("-", " ").capitalize(), **fields}) for name, fields in tables.items()
    )
