"""The names that objects have in Conway's Life."""

from collections.abc import Mapping

from lifeplus.world.rules import LIFE, Rule

NAMES = {
    "xs4_33": "block",
    "xp2_7": "blinker",
    "xs6_696": "beehive",
    "xq4_153": "glider",
    "xs7_2596": "loaf",
    "xs5_253": "boat",
    "xs6_356": "ship",
    "xs4_252": "tub",
    "xs8_6996": "pond",
    "xs7_25ac": "long boat",
    "xp2_7e": "toad",
    "xs12_g8o653z11": "ship-tie",
    "xs6_25a4": "barge",
    "xp2_318c": "beacon",
    "xs14_g88m952z121": "half-bakery",
    "xs8_69ic": "mango",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    "xs8_25ak8": "long barge",
    "xs7_178c": "fishhook eater",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xs6_39c": "aircraft carrier",
    "xs9_31ego": "integral sign",
    "xs8_35ac": "long ship",
    "xs6_bd": "snake",
    "xs14_69bqic": "paperclip",
    "xs8_3pm": "shillelagh",
    "xs16_g88m996z1221": "bipond",
    "xs10_g8o652z01": "boat-tie",
    "xs9_4aar": "hat",
    "xs8_312ko": "canoe",
    "xs8_178k8": "tub with tail",
    "xs12_raar": "table on table",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp2_2a54": "clock",
    "xq7_3nw17862z6952": "loafer",
    "xq10_o5995ozes88sezw33": "copperhead",
}
_MOST_LISTED = 8


def name_of_object(rule: Rule, apgcode: str) -> str | None:
    """An object that does the same under a flat rule of eight neighbours has the same name there."""
    return (
        NAMES.get(apgcode)
        if rule.reach == 1 and rule.neighbourhood == LIFE.neighbourhood and rule.states == 2
        else None
    )


def census_text(rule: Rule, census: Mapping[str, int]) -> str:
    """Such as `8 blocks, 1 loaf and 2 xs9_178ko`."""
    parts = [f"{count:,} {_plural(name_of_object(rule, code), count) or code[:40]}" for code, count in census.items()]
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED - 1 :] = [f"{sum(list(census.values())[_MOST_LISTED - 1 :]):,} others"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or "nothing"


def _plural(name: str | None, count: int) -> str | None:
    if name is None or count == 1:
        return name
    irregular = {"loaf": "loaves", "half-bakery": "half-bakeries", "mango": "mangoes"}
    first, space, rest = name.partition(" ")
    return irregular.get(name) or (f"{first}s{space}{rest}" if rest.startswith(("with", "on ")) else f"{name}s")
