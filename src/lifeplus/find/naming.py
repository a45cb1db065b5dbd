"""Naming and describing the patterns that a search found."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from lifeplus.base.errors import Message, Term, listed
from lifeplus.base.quantities import counted
from lifeplus.catalogue import entries
from lifeplus.identification.naming import catalogue_title
from lifeplus.identification.words import census_text
from lifeplus.objects import (
    PlacedObject,
    bounded_object,
    census,
    name_of_listed_ship,
    name_of_object,
    objects_in,
    periodic_object,
)
from lifeplus.position import Position, engine_list
from lifeplus.simulation.apgcodes import unaffected
from lifeplus.sources import pattern_of
from lifeplus.world import Rule

_MOST_PERIOD = 64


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
    name = name or name_of_listed_ship(code)
    return {"population": start.population, "apgcode": code, "name": name, "objects": objects}


def period_of(start: Position) -> int | None:
    """Return the period that the cells have in unbounded space, if it is short."""
    periodic = start.population and periodic_object(start.world.rule, engine_list(start).listed(), _MOST_PERIOD)
    return periodic.period if periodic else None


def parent_details(start: Position, period_of_child: int | None) -> dict[str, Any]:
    """Return the `population`, `apgcode` and `name`. A parent can repeat only if its child does."""
    if period_of_child and (period := period_of(start)):
        details = object_details(start, period)
        return {key: details[key] for key in ("population", "apgcode", "name")}
    return {"population": start.population, "apgcode": None, "name": catalogue_title(start, "methuselah", None)}


@lru_cache(maxsize=16)
def _titles(rule: Rule, kind: str, period: int) -> dict[str, str]:
    """Return the titles of the catalogue's objects of one sort, by their apgcodes."""
    alike = (one for one in entries() if one.cells and one.kind == kind and (one.period or 1) == period)
    own = (one for one in alike if one.world.rule == rule and not one.world.space.edge)
    objects = ((bounded_object(rule, engine_list(pattern_of(one)).listed(), period), one.title) for one in own)
    return {periodic.apgcode: title for periodic, title in objects if periodic}


def description_of(rule: Rule, details: Mapping[str, Any]) -> Message:
    """Return a phrase such as `glider, xq4_153, 5 cells`, or `2 blocks, 8 cells`."""
    code, name, cells = details.get("apgcode", ""), details.get("name"), counted(details["population"], "cell")
    if not name and sum(details.get("objects", {}).values()) > 1:
        return listed([census_text(rule, details["objects"]), cells])
    # A name comes from the database as plain text, so it is looked up again in a form that can be translated.
    titles = (Term(one.title, "catalogue", one.name, 0) for one in entries() if one.title == name)
    name = name and (name_of_object(rule, code) or next(titles, None) or name_of_listed_ship(code) or name)
    return listed(filter(None, [name, code, cells]))
