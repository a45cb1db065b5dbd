"""The catalogue and the named rules, as the page lists them."""

from functools import cache, lru_cache

from lifeplus import catalogue
from lifeplus.base.russian import translations
from lifeplus.catalogue import SCENARIOS, Entry, entries
from lifeplus.catalogue.shelves import SHELVES
from lifeplus.objects.names import names
from lifeplus.render.describing import wording
from lifeplus.render.pictures import png
from lifeplus.simulation import Simulation
from lifeplus.sources import pattern_of
from lifeplus.world.rules import NAMED_RULES

_PREVIEW_SIDE = 144


@cache
def contents() -> dict[str, list[dict[str, object]]]:
    patterns = [
        wording(entry.name, entry.title, entry.about)
        | {"group": entry.group, "rule": entry.rule, "discoverer": entry.discoverer, "year": entry.year}
        for entry in entries()
    ]
    scenarios = [
        wording(scenario.name, scenario.title, scenario.about) | {"group": scenario.group, "number": scenario.number}
        for scenario in SCENARIOS
    ]
    rules = [
        wording(named.name, named.name, named.about)
        | {"rule": str(named.rule), "dimensions": named.rule.dimensions, "demonstration": named.demonstration}
        for named in NAMED_RULES
    ]
    objects: list[dict[str, object]] = [
        {"name": code, "title": {"en": name, "ru": translations()["objects"].get(code, name)}}
        for code, name in names().items()
    ]
    shelves: list[dict[str, object]] = [{"group": group, "title": title} for group, title in SHELVES.items()]
    return {"shelves": shelves, "patterns": [*patterns, *scenarios], "rules": rules, "objects": objects}


@lru_cache(maxsize=256)
def preview(name: str) -> bytes | None:
    item = catalogue.find(name)
    if item is None:
        return None
    simulation = Simulation(pattern_of(item))
    simulation.step(0 if isinstance(item, Entry) else item.best_generation)
    return png(simulation.position, side=_PREVIEW_SIDE)
