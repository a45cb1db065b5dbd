"""Bringing a document that an earlier release saved up to the present version. No other module knows the old ones."""

import re
from typing import Any

from lifeplus.world import parse_world
from lifeplus.world.rules.larger_than_life import played_literally

Fields = dict[str, Any]

_LARGER_THAN_LIFE = re.compile(r"^(x = .*, rule = |#R )(R\d+,C[^\s:]*)", re.MULTILINE)


def upgraded(fields: Fields, viewpoint: Fields) -> Fields:
    """Return the fields of a document of any released version, as the present version spells them."""
    if fields["version"] < 2:
        fields = _from_version_1(fields)
    if fields["version"] < 3:
        fields = {name: _with_literal_rules(value) for name, value in fields.items()} | _opponent_in(viewpoint)
    return fields


def _from_version_1(fields: Fields) -> Fields:
    """Version 1 kept only the last edited generation, as `edited`. An edit did not stop a machine from being one."""
    edits = [fields["edited"]] if fields.get("edited") else []
    return fields | {"edits": edits, "machine_until": len(edits)}


def _opponent_in(viewpoint: Fields) -> Fields:
    """Up to version 2, the opponent was one of the page's settings, which are stored beside the document."""
    level, plays = viewpoint.get("level"), "white" if viewpoint.get("computerPlays") == "white" else "black"
    return {"opponent": (level, plays)} if level in (1, 2, 3) else {}


def _with_literal_rules(value: object) -> object:
    """Up to version 2, Larger than Life played birth on 0 literally. A rule now has to say so, with `,literal`."""
    if isinstance(value, list):
        return [*map(_with_literal_rules, value)]
    if isinstance(value, str):
        return _LARGER_THAN_LIFE.sub(lambda line: f"{line[1]}{played_literally(parse_world(line[2]).rule)}", value)
    return value
