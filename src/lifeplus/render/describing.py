"""JSON for the lab's page and the player, whose shapes `web/page/js/types.js` describes."""

from lifeplus.base.russian import translations
from lifeplus.world import World, squares
from lifeplus.world.rules import name_of

Json = dict[str, object]


def world_json(world: World) -> Json:
    rule, space = world.rule, world.space
    return {
        "text": str(world),
        "rule": str(rule.uncoloured),
        "name": name_of(rule),
        "neighbours": len(rule.neighbourhood),
        "neighbourhood": rule.neighbourhood.code,
        "skew": rule.grid.skew,
        "states": rule.states,
        "colours": rule.colours,
        "palette": rule.palette,
        "stateNames": rule.state_names,
        "size": [side and str(side) for side in space.sizes],
        "edge": space.edge,
        "joinedEdges": space.joined_edges and space.joined_edges.letter,
        "named": squares.covers(space.board),
    }


def wording(name: str, title: str, about: str) -> Json:
    """Return the English and Russian words for a pattern, a scenario or a rule of the catalogue."""
    russian_title, russian_about = translations()["catalogue"][name]
    return {"name": name, "title": {"en": title, "ru": russian_title}, "about": {"en": about, "ru": russian_about}}
