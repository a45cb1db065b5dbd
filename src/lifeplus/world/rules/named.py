"""The rules in the lab's gallery, and how the names of rules are compared."""

import re
from typing import NamedTuple

from lifeplus.world.rules.life_like import LifeLike
from lifeplus.world.rules.life_like_3d import LifeLike3D
from lifeplus.world.rules.neighbourhood import ALL_ORDERS, FACES, HEXAGONAL, MOORE, Neighbourhood
from lifeplus.world.rules.non_totalistic import NonTotalistic
from lifeplus.world.rules.rule import Rule
from lifeplus.world.rules.shapes import from_letters


class NamedRule(NamedTuple):
    name: str
    rule: Rule
    about: str
    demonstration: str
    """The name of a pattern or scenario that shows what the rule does."""
    aliases: tuple[str, ...] = ()


def _rule(birth: str, survival: str, neighbourhood: Neighbourhood = MOORE, colours: int = 1) -> Rule:
    family = LifeLike if neighbourhood.grid.dimensions == 2 else LifeLike3D
    return family(frozenset(map(int, birth)), frozenset(map(int, survival)), neighbourhood, colours=colours)


LIFE = _rule("3", "23")
ORTHOGONAL = _rule("1", "", FACES)

NAMED_RULES = (
    NamedRule(
        "Life",
        LIFE,
        "Conway's own: gliders, guns and long surprises",
        "gosper-glider-gun",
        ("Conway", "Conway's Life", "Game of Life", "Conway's Game of Life"),
    ),
    NamedRule(
        "Day & Night",
        _rule("3678", "34678"),
        "Live and dead cells obey the same law",
        "day-and-night-rocket",
        ("DayNight",),
    ),
    NamedRule(
        "Life without Death",
        _rule("3", "012345678"),
        "No cell ever dies; blots send out ladders",
        "life-without-death-blot",
        ("LwoD",),
    ),
    NamedRule(
        "HighLife", _rule("36", "23"), "Like Life, with a small pattern that copies itself", "highlife-replicator"
    ),
    NamedRule("Seeds", _rule("2", ""), "Every cell dies at once, yet nearly everything explodes", "seeds-photon"),
    NamedRule("Morley", _rule("368", "245"), "Soups stabilise fast and leave slow ships", "morley-puffer", ("Move",)),
    NamedRule(
        "tlife",
        NonTotalistic.of(from_letters("3", MOORE), from_letters("2-i34q", MOORE), MOORE, 2),
        "Nearly Life, but where the neighbours are matters too: the T-tetromino flies",
        "tlife-ship",
    ),
    NamedRule(
        "Brian's Brain",
        LifeLike(frozenset({2}), frozenset(), states=3),
        "A cell fires, rests and goes out; nearly everything moves",
        "brians-brain-storm",
    ),
    NamedRule(
        "Hexagonal Life",
        _rule("2", "34", HEXAGONAL),
        "Six neighbours on a honeycomb, with many small oscillators",
        "hex-oscillator",
    ),
    NamedRule(
        "Immigration",
        _rule("3", "23", colours=2),
        "Life in two colours: a newborn takes after most parents",
        "immigration-duel",
    ),
    NamedRule(
        "QuadLife",
        _rule("3", "23", colours=4),
        "Life in four colours: three unlike parents bear the fourth",
        "quadlife-crossroads",
    ),
    NamedRule(
        "Orthogonal", ORTHOGONAL, "The rule of Life+: one face neighbour gives birth, and nothing survives", "single"
    ),
    NamedRule(
        "Bays 4555",
        _rule("5", "45", ALL_ORDERS),
        "Carter Bays's Life in a volume, with a ten-cell glider",
        "bays-4555-glider",
    ),
    NamedRule(
        "Bays 5766",
        _rule("6", "567", ALL_ORDERS),
        "A volume in which doubled sheets mimic 2D Life",
        "bays-5766-glider",
    ),
)


def name_key(name: str) -> str:
    """A name without its case, its quotation marks, and what stands between its words. `Conway++` keeps its signs."""
    bare = name.casefold().replace("&", "and").strip().strip("\"'«»“”‘’()[].,;")
    return re.sub(r"(?<=[^\W_])[\W_]+(?=[^\W_])", "", bare.strip())


_BY_NAME = {name_key(name): named.rule for named in NAMED_RULES for name in (named.name, *named.aliases)}


def named_rule(name: str) -> Rule | None:
    """The gallery's rule of that name. Names are compared by `name_key`."""
    return _BY_NAME.get(name_key(name))


def name_of(rule: Rule) -> str | None:
    """The rule's own name, or else the name that it has without its colours."""
    return next((named.name for own in (rule, rule.uncoloured) for named in NAMED_RULES if named.rule == own), None)
