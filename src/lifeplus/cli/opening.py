"""From a command's source and world options to the pattern that it starts from."""

from dataclasses import dataclass, replace
from pathlib import Path

from lifeplus.memory import set_memory_limit
from lifeplus.pattern import Pattern
from lifeplus.placing import settled_in
from lifeplus.quantities import parse_count
from lifeplus.sources import Chance, Source, resolve
from lifeplus.storage import CellList
from lifeplus.world import WorldChoice


@dataclass(frozen=True)
class Opening:
    """The options that every command with a source takes."""

    rule: str | None
    size: str | None
    edge: str | None
    colours: int | None
    clip: bool
    seed: str | None
    density: float | None
    soup_size: str | None
    memory: str | None

    def _choice(self) -> WorldChoice:
        set_memory_limit(self.memory)
        return WorldChoice.from_keywords(self.rule, self.size, self.edge, self.colours)

    def source(self, text: str) -> Source:
        choice, seed = self._choice(), None if self.seed is None else parse_count(self.seed, "--seed")
        found = resolve(text, choice, Chance(seed, self.density, self.soup_size))
        return found._replace(pattern=settled_in(found.pattern, choice, self.clip))

    def for_lab(self, text: str | None) -> Pattern | None:
        """With a world but no source, an empty board."""
        if text is not None:
            found = self.source(text)
            is_file = found.description == text
            return replace(found.pattern, name=found.pattern.name or (Path(text).name if is_file else None))
        if (choice := self._choice()) == WorldChoice():
            return None
        world = choice.settled()
        return Pattern(CellList.empty(world.rule.dimensions), world=world)
