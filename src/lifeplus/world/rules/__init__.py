"""Rules: the interface, a module for each family, their registry, and the rules that have names."""

from lifeplus.world.rules.families import parse_rule
from lifeplus.world.rules.named import LIFE, NAMED_RULES, ORTHOGONAL, name_of, named_rule
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.rule import Rule

__all__ = [
    "LIFE",
    "NAMED_RULES",
    "ORTHOGONAL",
    "Neighbourhood",
    "Rule",
    "name_of",
    "named_rule",
    "parse_rule",
]
