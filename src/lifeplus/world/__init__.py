"""Where and how a game is played: a rule, a space, and the strings that spell them."""

from lifeplus.world.world import World, WorldChoice, parse_world

__all__ = ["World", "WorldChoice", "parse_world"]
