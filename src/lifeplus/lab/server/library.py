"""The catalogue and the rules, as the page lists them."""

from functools import cache, lru_cache

from lifeplus import catalogue
from lifeplus.base.russian import translations
from lifeplus.catalogue import SCENARIOS, Entry, entries
from lifeplus.catalogue.shelves import SHELVES
from lifeplus.lab.server import rule_browser
from lifeplus.lab.server.finding.examples import examples
from lifeplus.objects.names import aliases, lookup_key, names
from lifeplus.render.describing import wording
from lifeplus.render.pictures import png
from lifeplus.simulation import Simulation
from lifeplus.sources import pattern_of

_PREVIEW_SIDE = 144


@cache
def contents() -> dict[str, list[dict[str, object]]]:
    patterns = [
        wording(entry.name, entry.title, entry.about)
        | {"group": entry.group, "rule": entry.rule, "discoverer": entry.discoverer, "year": entry.year}
        | {"aliases": _aliases_of(entry)}
        for entry in entries()
    ]
    scenarios = [
        wording(scenario.name, scenario.title, scenario.about) | {"group": scenario.group, "number": scenario.number}
        for scenario in SCENARIOS
    ]
    objects: list[dict[str, object]] = [
        {"name": code, "title": {"en": name, "ru": translations()["objects"].get(code, [name])[0]}}
        for code, name in names().items()
    ]
    shelves: list[dict[str, object]] = [{"group": group, "title": title} for group, title in SHELVES.items()]
    lists = {"shelves": shelves, "patterns": [*patterns, *scenarios], "objects": objects, "findExamples": examples()}
    return lists | rule_browser.contents()


def _aliases_of(entry: Entry) -> list[str]:
    """Return the entry's own aliases, and those of the object that has its name, such as LWSS."""
    key = lookup_key(entry.name)
    return [*entry.aliases, *(alias for alias, name in aliases().items() if lookup_key(name) == key)]


@lru_cache(maxsize=256)
def preview(name: str) -> bytes | None:
    item = catalogue.find(name)
    if item is None:
        return None
    simulation = Simulation(pattern_of(item))
    simulation.step(item.best_generation)
    return png(simulation.position, side=_PREVIEW_SIDE)
