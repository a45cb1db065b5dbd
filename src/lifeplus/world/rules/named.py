"""The names of rules: those in the lab's gallery, other well-known names, and the short forms that people type."""

import re
from typing import NamedTuple

from lifeplus.base.errors import Message, Term, note
from lifeplus.base.russian import russian_names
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

OTHER_NAMES = {
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Assimilation": "B345/S4567",
    "Bugs": "B3567/S15678",
    "Coagulations": "B378/S235678",
    "Coral": "B3/S45678",
    "Diamoeba": "B35678/S5678",
    "DotLife": "B3/S023",
    "DryLife": "B37/S23",
    "EightLife": "B3/S238",
    "Flock": "B3/S12",
    "Fredkin": "B1357/S02468",
    "Gnarl": "B1/S1",
    "Hex Life": "B2o3m56/S2om4oH",
    "HexLife": "B3o/S234mp6H",
    "HoneyLife": "B38/S238",
    "Just Friends": "B2-a/S12",
    "LeapLife": "B2n3/S23-q",
    "Live Free or Die": "B2/S0",
    "LongLife": "B345/S5",
    "LowDeath": "B368/S238",
    "Majority": "B45678/S5678",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Pedestrian Life": "B38/S23",
    "Pseudo Life": "B357/S238",
    "Replicator": "B1357/S1357",
    "Salad": "B2i34c/S2-i3",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "Vote": "B5678/S45678",
    "Walled Cities": "B45678/S2345",
    "Banners": "2367/3457/5",
    "BelZhab": "23/23/8",
    "Bloomerang": "234/34678/24",
    "Bombers": "345/24/25",
    "Brain 6": "6/246/3",
    "Caterpillars": "124567/378/4",
    "Faders": "2/2/25",
    "Fireworks": "2/13/21",
    "Frogs": "12/34/3",
    "Lava": "12345/45678/8",
    "Snake": "03467/25/6",
    "Spirals": "2/234/5",
    "Star Wars": "345/2/4",
    "Sticks": "3456/2/6",
    "Swirl": "23/34/8",
    "Transers": "345/26/5",
    "Worms": "3467/25/6",
    "Bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "Majorly": "R7,C0,M1,S113..225,B113..224,NM",
    "ModernArt": "R10,C255,M1,S2..3,B3..3,NM",
    "Globe": "R8,C0,M1,S164..224,B74..252,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
    **{name: name for name in ("WireWorld", "Langtons-Ant", "JvN29", "Nobili32", "Hutton32")},
    **{name: name for name in ("LifeHistory", "LifeSuper", "LifeInvestigator")},
    "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
}
"""Rules that have no place in the gallery, and their spellings. The names are LifeViewer's."""
_DIFFERENT_IN_GOLLY = "Bugs", "Gnarl", "Majority"
"""Golly's help gives these names to rules of Larger than Life."""

TRIANGULAR_NAMES = "life(?:2333|234[56]|344[56]|4546|4644)"
"""These look like the names of Bays's 3D rules, but are his rules on triangles."""
_NICKNAMES = {
    r"thegameoflife|conways?(?:gameof)?life|conways|c?gol|игражизнь|жизньконвея": "Life",
    r"boscos?(?:rule)?": "Bosco's Rule",
    r"flakes|inkspot": "Life without Death",
    r"persianrugs?": "Serviettes",
    r"pulsarlife": "EightLife",
    r"vote45|twistedmajority": "Anneal",
    r"replicator2": "Fredkin",
    rf"(?!{TRIANGULAR_NAMES})(?:3d)?(?:life|bayss?(?:life)?)(\d{{4}})": r"\1",
    r"(?:wolframs?(?:rule)?|rule|правило)(\d{1,3})": r"W\1",
}
"""Patterns for the `name_key` of what people type, and the name or spelling that they mean."""


def name_key(name: str) -> str:
    """A name without its case, its quotation marks, and what stands between its words. `Conway++` keeps its signs."""
    bare = name.casefold().replace("&", "and").replace("ё", "е").strip().strip("\"'«»“”‘’()[].,;")
    return re.sub(r"(?<=[^\W_])[\W_]+(?=[^\W_])", "", bare.strip())


_GALLERY = {name: named.rule for named in NAMED_RULES for name in (named.name, *named.aliases)}
KNOWN_NAMES = {name_key(name): name for name in (*_GALLERY, *OTHER_NAMES)}


def named_rule(name: str) -> Rule | None:
    """The gallery's rule of that name. Names are compared by `name_key`."""
    return _GALLERY.get(KNOWN_NAMES.get(name_key(name), ""))


def name_of(rule: Rule) -> str | None:
    """The rule's own name, or else the name that it has without its colours."""
    name = next((named.name for own in (rule, rule.uncoloured) for named in NAMED_RULES if named.rule == own), None)
    return name and Term(name, "catalogue", name, 0)


def rule_title(rule: Rule) -> str:
    """Such as `Life (B3/S23)`."""
    name = name_of(rule)
    return Message("{} ({})", name, rule) if name else str(rule)


def names_by_russian_key() -> dict[str, str]:
    return {name_key(russian): named.name for named in NAMED_RULES for russian in russian_names(named.name)}


def spelling_of_name(text: str) -> str | None:
    """The spelling of one of the `OTHER_NAMES`. A note is given if the name has another meaning elsewhere."""
    name = KNOWN_NAMES.get(key := name_key(text), "")
    if key == "hexlife":  # LifeViewer has two rules whose names differ only in a blank
        name = "HexLife" if key in text.casefold() else "Hex Life"
        note("{} is taken to be {}, as in LifeViewer. B2/S34H is called Hexagonal Life.", name, OTHER_NAMES[name])
    elif name in _DIFFERENT_IN_GOLLY:
        note("{} is taken to be {}, as in LifeViewer. Golly's help has another of that name.", name, OTHER_NAMES[name])
    return OTHER_NAMES.get(name)


def meaning_of_nickname(text: str) -> str | None:
    """The name or spelling that a loose name such as `Bosco`, `Rule 30` or `День и ночь` stands for."""
    if not text.isascii() and (name := names_by_russian_key().get(name_key(text))):
        return name
    for nickname, meaning in _NICKNAMES.items():
        match = re.fullmatch(nickname, name_key(text))
        if match and all(number in text for number in match.groups()):  # the key of "Life 23/36" has no slash
            return match.expand(meaning)
    return None
