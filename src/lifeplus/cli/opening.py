"""From a command's source and world options to the pattern that it starts from."""

from lifeplus.memory import set_memory_limit
from lifeplus.placing import settled_in
from lifeplus.quantities import parse_count
from lifeplus.sources import Chance, Source, resolve
from lifeplus.world import WorldChoice


def opened(
    source: str,
    rule: str | None,
    size: str | None,
    edge: str | None,
    colours: int | None,
    clip: bool,
    seed: str | None,
    density: float | None,
    soup_size: str | None,
    memory: str | None,
) -> Source:
    set_memory_limit(memory)
    choice = WorldChoice.from_keywords(rule, size, edge, colours)
    found = resolve(source, choice, Chance(None if seed is None else parse_count(seed, "--seed"), density, soup_size))
    return found._replace(pattern=settled_in(found.pattern, choice, clip))
