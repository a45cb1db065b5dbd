"""Rules that are known by name, but have no place in the lab's gallery. The names are LifeViewer's."""

import re

from lifeplus.base.errors import note
from lifeplus.world.rules.named import name_key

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
_DIFFERENT_IN_GOLLY = "Bugs", "Gnarl", "Majority"
"""Golly's help gives these names to rules of Larger than Life."""
_BY_KEY = {name_key(name): name for name in OTHER_NAMES}

TRIANGULAR_NAMES = "life(?:2333|234[56]|344[56]|4546|4644)"
"""These look like the names of Bays's 3D rules, but are his rules on triangles."""
_NICKNAMES = {
    r"thegameoflife|conways?(?:gameof)?life|conways|c?gol": "Life",
    r"boscos?(?:rule)?": "Bosco's Rule",
    r"flakes|inkspot": "Life without Death",
    r"persianrugs?": "Serviettes",
    r"pulsarlife": "EightLife",
    r"vote45|twistedmajority": "Anneal",
    r"replicator2": "Fredkin",
    rf"(?!{TRIANGULAR_NAMES})(?:3d)?(?:life|bayss?(?:life)?)(\d{{4}})": r"\1",
    r"(?:wolframs?(?:rule)?|rule)(\d{1,3})": r"W\1",
}
"""Patterns for the `name_key` of what people type, and the name or spelling that they mean."""


def spelling_of_name(text: str) -> str | None:
    """The spelling of the rule of that name. A note is given if another program has another rule of that name."""
    name = _BY_KEY.get(key := name_key(text))
    if key == "hexlife":  # LifeViewer has two rules whose names differ only in a blank
        name = "HexLife" if key in text.casefold() else "Hex Life"
        note(f"{name} is taken to be {OTHER_NAMES[name]}, as in LifeViewer. B2/S34H is called Hexagonal Life.")
    elif name in _DIFFERENT_IN_GOLLY:
        note(f"{name} is taken to be {OTHER_NAMES[name]}, as in LifeViewer. Golly's help has another of that name.")
    return name and OTHER_NAMES[name]


def meaning_of_nickname(text: str) -> str | None:
    """The name or spelling that a loose name such as `Bosco`, `Life 4555` or `Rule 30` stands for."""
    for nickname, meaning in _NICKNAMES.items():
        match = re.fullmatch(nickname, name_key(text))
        if match and all(number in text for number in match.groups()):  # the key of "Life 23/36" has no slash
            return match.expand(meaning)
    return None
