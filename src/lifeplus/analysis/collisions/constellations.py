"""Recognising the well-known constellations of Life, such as the honey farm, among ash."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from lifeplus.formats import parse
from lifeplus.objects import PlacedObject, census, commonest_first, name_of_object, objects_in, periodic_object
from lifeplus.objects.copies import found_in
from lifeplus.objects.names import apgcodes_by_key, lookup_key
from lifeplus.position import Arrangement, Position
from lifeplus.storage import CellList
from lifeplus.world import Rule

_NAMES = "bakery", "honey farm", "fleet", "interchange", "blockade", "traffic light", "bi-block"


class _Constellation(NamedTuple):
    apgcode: str
    phases: list[Arrangement]
    members: Counter[str]


def with_constellations(rule: Rule, objects: Mapping[str, int], ash: Callable[[], Position]) -> dict[str, int]:
    """Return the counts with each named constellation as one item, under its own apgcode, in place of its members.

    `ash` gives the cells that were counted. It is called only if there are enough objects for a constellation.
    """
    counts, ash, taken = Counter(objects), cache(ash), set[tuple[int, ...]]()
    for apgcode, phases, members in _constellations(rule):
        for copy in (copy for phase in phases if members <= counts for copy in found_in(ash(), phase)):
            cells = set(map(tuple, copy.cells().tolist()))
            if members <= counts and taken.isdisjoint(cells):
                counts, taken = counts - members + Counter([apgcode]), taken | cells
    return commonest_first(counts)


@lru_cache(maxsize=8)
def _constellations(rule: Rule) -> list[_Constellation]:
    """Return those that have their names in this rule, and that stay in place there."""
    found = []
    for code in (apgcodes_by_key()[lookup_key(name)] for name in _NAMES):
        whole = periodic_object(rule, parse(code).storage.listed(), 2) if name_of_object(rule, code) else None
        if whole and whole.apgcode == code:
            phases = [Arrangement(CellList(*phase)) for phase in whole.phases]
            found.append(_Constellation(code, phases, Counter(census(objects_in(PlacedObject(whole, (0, 0)))))))
    return found
