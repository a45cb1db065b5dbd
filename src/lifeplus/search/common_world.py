"""Bringing patterns from different sources into one unbounded world, so that they can be combined."""

from collections.abc import Sequence
from dataclasses import replace

from lifeplus.base.errors import LifeError
from lifeplus.objects import can_be_split, in_unbounded_space
from lifeplus.position import Arrangement, Position, placed_in
from lifeplus.simulation import advanced
from lifeplus.world import LIFE, Rule, World, WorldChoice


def in_common_world(patterns: Sequence[Arrangement], rule: str | Rule | World | None) -> list[Position]:
    """Return the patterns at generation 0 in unbounded space, under `rule` or else under the rule that they have.

    Life gives way to any other rule, since a pattern such as the glider has that rule by default.
    """
    own = list(dict.fromkeys(one.rule for one in patterns if one.rule and one.rule != LIFE))
    if rule is None and len(own) > 1:
        raise LifeError("the patterns have different rules, such as {} and {}; choose one rule", *own[:2])
    world = WorldChoice.from_keywords(next(iter(own), LIFE) if rule is None else rule).resolved()
    if world.space.edge:
        raise LifeError("this needs unbounded space, and {} has edges", world)
    if not can_be_split(world.rule) or world.rule.alternates:
        raise LifeError("objects are not told apart under {}", world.rule)
    choice = WorldChoice.from_keywords(world)
    return [_at_generation_0(placed_in(_off_its_board(pattern), choice)) for pattern in patterns]


def _off_its_board(pattern: Arrangement) -> Arrangement:
    return in_unbounded_space(placed_in(pattern, WorldChoice())) if pattern.space and pattern.space.edge else pattern


def _at_generation_0(position: Position) -> Position:
    """A position whose background is full is first stepped once."""
    if position.generation % position.rule.background_period:
        position = advanced(position, 1)
    return replace(position, generation=0)
