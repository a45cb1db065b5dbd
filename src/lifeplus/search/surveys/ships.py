"""What a report says of a ship, which its apgcode does not."""

from lifeplus.formats import parse
from lifeplus.identification import identify
from lifeplus.objects import name_of_object
from lifeplus.position.placing import moved_into
from lifeplus.search.linear_growth import NAMES, PREFIX
from lifeplus.world import WorldChoice
from lifeplus.world.rules import Rule


def described(rule: Rule, code: str) -> str:
    """Its speed, and its name if it has one. The code may be a gun's or a puffer's too."""
    if code.startswith(PREFIX):
        return NAMES.get(code, "gun or puffer")
    speed = None if code.startswith("ov_") else identify(moved_into(parse(code), WorldChoice(rule).resolved())).speed
    return ", ".join(filter(None, (speed, name_of_object(rule, code))))
