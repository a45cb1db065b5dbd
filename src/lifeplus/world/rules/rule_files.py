"""Golly's rule files: a table or a tree, with colours and names for the states."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from lifeplus.base.errors import RuleError
from lifeplus.world.rules.neighbourhood import FLAT_LETTERS, MOORE, Matrix, Neighbourhood, turned
from lifeplus.world.rules.rule import Colour, Rule
from lifeplus.world.rules.rule_tables import read_table
from lifeplus.world.rules.rule_text import check_size, find_section, numbered_lines
from lifeplus.world.rules.rule_trees import read_tree
from lifeplus.world.rules.stepping import DecisionTree, TransitionList
from lifeplus.world.rules.table_stepping import Orders

_BACKGROUND, _FIRST_COLOUR, _LAST_COLOUR = (48, 48, 48), (255, 0, 0), (255, 255, 0)
_NUMBERS = re.compile(r"\s*((?:[0-9]{1,3}\b[\s,]*){4,6})")


class _Compiled(NamedTuple):
    stepping: DecisionTree | TransitionList
    states: int
    orders: Orders


@dataclass(frozen=True, repr=False)
class RuleFile(Rule):
    name: str
    text: str = field(hash=False)
    """Without its icons."""

    @staticmethod
    @lru_cache(maxsize=16)
    def of(name: str, text: str) -> "RuleFile":
        check_size(len(text))
        table = _compiled(text)  # first, so that a mistake has its line in the text as it was given
        kept = re.sub(r"(?ms)^@ICONS.*?(?=^@|\Z)", "", text).partition("\n")[2]
        rule = RuleFile(name, f"@RULE {name}\n" + "".join(line.rstrip() + "\n" for line in kept.rstrip().split("\n")))
        vars(rule)["_table"] = table
        return rule

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, ...]:
        return RuleFile.of, (self.name, self.text)

    @cached_property
    def _table(self) -> _Compiled:
        return _compiled(self.text)

    def _stepping(self) -> DecisionTree | TransitionList:
        return self._table.stepping

    @property
    def definition(self) -> str:
        return self.text

    @property
    def states(self) -> int:  # type: ignore[override]
        return self._table.states

    @cached_property
    def neighbourhood(self) -> Neighbourhood:  # type: ignore[override]
        offsets = tuple(offset for offset in MOORE.offsets if offset in self._table.stepping.offsets)
        return next((known for known in FLAT_LETTERS.values() if known.offsets == offsets), Neighbourhood(offsets, ""))

    @property
    def symmetries(self) -> Sequence[Matrix]:
        """The symmetries that a table declares. A tree declares none."""
        ring, orders = self._table.stepping.offsets[1:], self._table.orders
        every = self.neighbourhood.symmetries
        if orders is None or not orders:
            return every if orders is None else every[:1]
        return [matrix for matrix in every if [ring.index(turned(offset, matrix)) for offset in ring] in orders]

    @cached_property
    def palette(self) -> Sequence[Colour]:
        colours = [_BACKGROUND, *_gradient(_FIRST_COLOUR, _LAST_COLOUR, self.states - 1)]
        for line in _lines_of(self.text, "COLORS"):
            match (
                [min(int(word), 255) for word in re.findall("[0-9]+", found[1])]
                if (found := _NUMBERS.match(line))
                else []
            ):
                case [red, green, blue, last_red, last_green, last_blue]:
                    colours[1:] = _gradient((red, green, blue), (last_red, last_green, last_blue), self.states - 1)
                case [state, red, green, blue, *_] if state < self.states:
                    colours[state] = red, green, blue
        return colours

    @cached_property
    def state_names(self) -> Sequence[str] | None:
        lines = (line.split(None, 1) for line in _lines_of(self.text, "NAMES"))
        names = {words[0]: words[1].strip() for words in lines if len(words) == 2}
        return [names.get(str(state), "") for state in range(self.states)] if names else None


def _lines_of(text: str, name: str) -> list[str]:
    section = find_section(text, name)
    return section["body"].split("\n") if section else []


def _compiled(text: str) -> _Compiled:
    if not (section := find_section(text, "TABLE", "TREE")):
        raise RuleError("its rule file has neither a @TABLE nor a @TREE")
    if section["name"].upper() == "TREE":
        tree = read_tree(numbered_lines(section))
        return _Compiled(tree, tree.levels[0].size, ())
    table = read_table(numbered_lines(section))
    return _Compiled(table.stepping(), table.states, table.orders)


def _gradient(first: Colour, last: Colour, count: int) -> list[Colour]:
    def between(k: int, channel: int) -> int:
        return int(first[channel] + (last[channel] - first[channel]) * k / max(count - 1, 1) + 0.5)

    return [(between(k, 0), between(k, 1), between(k, 2)) for k in range(count)]
