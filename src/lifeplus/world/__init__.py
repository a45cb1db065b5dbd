"""Where and how a game is played: a rule, a space, and the strings that spell them."""

from lifeplus.world.rules.rule_sources import USUAL_SOURCES, RuleSources
from lifeplus.world.world import World, WorldChoice, parse_world

__all__ = ["USUAL_SOURCES", "RuleSources", "World", "WorldChoice", "parse_world"]
