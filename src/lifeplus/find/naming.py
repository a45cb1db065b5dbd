"""Saying what a still life, an oscillator or a ship that a search found is."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from lifeplus.base.errors import Message, Term, listed
from lifeplus.base.quantities import counted
from lifeplus.catalogue import entries
from lifeplus.identification.naming import catalogue_title
from lifeplus.identification.words import census_text
from lifeplus.objects import PlacedObject, bounded_object, census, name_of_object, objects_in, periodic_object
from lifeplus.position import Position, engine_list
from lifeplus.simulation.apgcodes import unaffected
from lifeplus.sources import pattern_of
from lifeplus.world import Rule


def object_details(start: Position, period: int) -> dict[str, Any]:
    """Return the `population`, `apgcode`, `name` and `objects` of a pattern that has that period.

    `objects` counts the apgcodes of the parts that evolve independently. A pattern that needs the edges of its board
    has only a population, and perhaps a name.
    """
    cells, world = engine_list(start).listed(), start.world
    periodic = (periodic_object if world.space.edge else bounded_object)(world.rule, cells, period)
    if world.space.edge and not unaffected(world, start, periodic):
        periodic = None
    if not periodic:
        name = catalogue_title(start, "oscillator" if period > 1 else "still-life", period)
        return {"population": start.population, "apgcode": None, "name": name, "objects": {}}
    code, objects = periodic.apgcode, census(objects_in(PlacedObject(periodic, tuple(cells.points[0].tolist()))))
    name = name_of_object(world.rule, code) or _titles(world.rule.uncoloured, periodic.kind, periodic.period).get(code)
    return {"population": start.population, "apgcode": code, "name": name, "objects": objects}


@lru_cache(maxsize=16)
def _titles(rule: Rule, kind: str, period: int) -> dict[str, str]:
    """Return the titles of the catalogue's objects of one sort, by their apgcodes."""
    alike = (one for one in entries() if one.cells and one.kind == kind and (one.period or 1) == period)
    own = (one for one in alike if one.world.rule == rule and not one.world.space.edge)
    objects = ((bounded_object(rule, engine_list(pattern_of(one)).listed(), period), one.title) for one in own)
    return {periodic.apgcode: title for periodic, title in objects if periodic}


def description_of(rule: Rule, details: Mapping[str, Any]) -> Message:
    """Return a phrase such as `glider, xq4_153, 5 cells`, or `2 blocks, 8 cells`."""
    code, name, cells = details["apgcode"], details["name"], counted(details["population"], "cell")
    if not name and sum(details["objects"].values()) > 1:
        return listed([census_text(rule, details["objects"]), cells])
    titles = (Term(one.title, "catalogue", one.name, 0) for one in entries() if one.title == name)
    return listed(filter(None, [name and (name_of_object(rule, code) or next(titles, name)), code, cells]))
