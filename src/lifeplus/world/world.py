"""A world is a rule in a space. One string spells it: `B3/S23:T64,64`, `D3:B1/S-:colours=2:R4,4,4`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lifeplus.base.box import format_size
from lifeplus.base.errors import LifeError, Message, Needs3DRuleError, RuleError, note, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.world.joined_edges import JoinedEdges, parse_joined_edges
from lifeplus.world.rules import LIFE, Rule, parse_rule
from lifeplus.world.rules.rule_sources import USUAL_SOURCES, RuleSources
from lifeplus.world.space import Edge, Sizes, Space, parse_edge, parse_size

_EDGE_LETTERS = {Edge.WRAP: "T", Edge.ABSORB: "P", Edge.REFLECT: "R"}


@dataclass(frozen=True)
class World:
    rule: Rule
    space: Space

    def __post_init__(self) -> None:
        if self.rule.dimensions != self.space.dimensions:
            raise (Needs3DRuleError if self.rule.dimensions == 2 else RuleError)(
                Message(
                    "the rule {} is {}D, but the size {} has {} sides",
                    self.rule.uncoloured,
                    self.rule.dimensions,
                    self.space.size_text,
                    self.space.dimensions,
                )
            )
        if self.space.edge is Edge.REFLECT:
            self.rule.check_reflection()
        if self.space.joined_edges and self.rule.reach > 1:
            raise RuleError(
                "a rule that looks more than one cell far cannot be played on a {}", self.space.joined_edges.name
            )

    @property
    def in_one_colour(self) -> "World":
        return World(self.rule.uncoloured, self.space)

    @property
    def without_edges(self) -> "World":
        return World(self.rule, Space.unbounded(self.rule.dimensions))

    def __str__(self) -> str:
        if self.space.edge is None:
            return str(self.rule)
        if self.space.joined_edges:
            return f"{self.rule}:{self.space.joined_edges.suffix(self.space.sizes)}"
        return f"{self.rule}:{_EDGE_LETTERS[self.space.edge]}{self.space.size_text.replace('x', ',')}"

    def __repr__(self) -> str:
        return f"<World {self}>"


@dataclass(frozen=True)
class WorldChoice:
    """What one source says about the world. A part is None if it is not said. `sizes` is () for unbounded."""

    rule: Rule | None = None
    sizes: Sizes | None = None
    edge: Edge | None = None
    colours: int | None = None
    joined_edges: JoinedEdges | None = None
    """This always comes from the same source as `edge`."""

    @classmethod
    def of(cls, world: World | None) -> "WorldChoice":
        if world is None:
            return cls()
        space = world.space
        return cls(world.rule, space.sizes if space.edge else (), space.edge, world.rule.colours, space.joined_edges)

    @classmethod
    def from_keywords(
        cls,
        rule: str | Rule | World | None = None,
        size: str | Sequence[int | None] | None = None,
        edge: str | None = None,
        colours: int | None = None,
        sources: RuleSources = USUAL_SOURCES,
    ) -> "WorldChoice":
        """Read a user's keywords. `size`, `edge` and `colours` override any suffixes of `rule`."""
        if rule is None and size is None and edge is None and colours is None:
            return NO_CHOICE
        flags = cls(
            sizes=None if size is None else parse_size(size),
            edge=None if edge is None else parse_edge(edge),
            colours=None if colours is None else whole_number(colours, Message("the number of colours"), least=1),
        )
        if rule is None:
            return flags
        if isinstance(rule, World):
            return flags.over(cls.of(rule))
        return flags.over(_choice_of(rule) if isinstance(rule, Rule) else _parse(str(rule), sources))

    def over(self, weaker: "WorldChoice") -> "WorldChoice":
        """Take each part from this choice if it is said, and else from `weaker`. "Unbounded" also drops the edge."""
        sizes = weaker.sizes if self.sizes is None else self.sizes
        walls = weaker if not self.edge and (self.sizes is None or any(self.sizes)) else self
        return WorldChoice(
            self.rule or weaker.rule, sizes, walls.edge, self.colours or weaker.colours, walls.joined_edges
        )

    def resolved(self) -> World:
        """The chosen world. The default is Life on the unbounded plane, and a size with no edge gives a torus."""
        rule = (self.rule or LIFE).with_colours(self.colours or 1)
        if self.sizes and any(self.sizes):
            if len(self.sizes) == 3 and self.rule is None:
                raise LifeError("a {} volume needs a 3D rule, such as D3:B1/S- or 4555", format_size(self.sizes))
            sizes = tuple(side and max(side, rule.least_side) for side in self.sizes)
            if sizes != self.sizes:
                note(
                    "The board was enlarged to {}, as in Golly, since the rule's range needs that.", format_size(sizes)
                )
            return World(rule, Space(sizes, self.edge or Edge.WRAP, self.joined_edges))
        if self.edge:
            raise LifeError("the edge '{}' needs a size, such as 64x64", self.edge)
        return World(rule, Space.unbounded(rule.dimensions))


NO_CHOICE = WorldChoice()


def parse_world(text: str, sources: RuleSources = USUAL_SOURCES) -> World:
    return _parse(text, sources).resolved()


def _choice_of(rule: Rule) -> WorldChoice:
    """A rule in one colour says nothing about colours, so that a pattern can keep its own."""
    return WorldChoice(rule, colours=rule.colours if rule.colours > 1 else None)


def _parse(text: str, sources: RuleSources) -> WorldChoice:
    head, *suffixes = text.split(":")
    if suffixes and re.fullmatch(r"\s*D\s*\d+\s*", head, re.IGNORECASE):
        head += ":" + suffixes.pop(0)
    rule = parse_rule(head, sources)
    choice = _choice_of(rule)
    try:
        for suffix in suffixes:
            said = _parse_suffix("".join(suffix.split()).upper(), rule.dimensions)
            if said.sizes is not None and choice.sizes is not None:
                raise RuleError("it names two boards")
            choice = said.over(choice)
    except LifeError as error:
        raise RuleError("rule {}: {}", quoted(text), error) from None
    return choice


def _parse_suffix(suffix: str, dimensions: int) -> WorldChoice:
    if match := re.fullmatch("COLOU?RS=([1-9])", suffix):
        return WorldChoice(colours=int(match[1]))
    for edge, letter in _EDGE_LETTERS.items():
        if re.fullmatch(letter + "[0-9]{1,40}([,X][0-9]{1,40})*", suffix):
            sides = [int(side) or None for side in re.split("[,X]", suffix[1:])]
            sizes = parse_size(sides * dimensions if len(sides) == 1 else sides)
            return WorldChoice(sizes=sizes, edge=edge) if any(sizes) else WorldChoice(sizes=())
    if found := parse_joined_edges(suffix):
        return WorldChoice(sizes=parse_size(found[0]), edge=Edge.WRAP, joined_edges=found[1])
    raise RuleError("the suffix {} is not like :T64,64 (wrap), :P8,8 (absorb), :R8,8 or :colours=2", quoted(suffix))
