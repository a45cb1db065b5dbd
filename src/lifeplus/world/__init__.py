"""Where and how a game is played: a rule, a space, and the strings that spell them."""

from lifeplus.world.grids import CUBES, HEXAGONS, SQUARES, Grid, block
from lifeplus.world.rules import LIFE, Rule
from lifeplus.world.rules.rule_sources import USUAL_SOURCES, RuleSources
from lifeplus.world.space import Edge, Space
from lifeplus.world.world import NO_CHOICE, World, WorldChoice, parse_world

__all__ = [
    "CUBES",
    "HEXAGONS",
    "LIFE",
    "NO_CHOICE",
    "SQUARES",
    "USUAL_SOURCES",
    "Edge",
    "Grid",
    "Rule",
    "RuleSources",
    "Space",
    "World",
    "WorldChoice",
    "block",
    "parse_world",
]
