"""Golly's rule files: a table or a tree, with colours and names for the states."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from lifeplus.base.errors import RuleError
from lifeplus.world.rules import rule_folders
from lifeplus.world.rules.neighbourhood import FLAT_LETTERS, MOORE, Matrix, Neighbourhood, turned
from lifeplus.world.rules.rule import Colour, Rule
from lifeplus.world.rules.rule_tables import Line, Table, read_table
from lifeplus.world.rules.rule_trees import read_tree
from lifeplus.world.rules.stepping import DecisionTree

_BACKGROUND, _FIRST_COLOUR, _LAST_COLOUR = (48, 48, 48), (255, 0, 0), (255, 255, 0)
_NUMBERS = re.compile(r"\s*((?:[0-9]{1,3}\b[\s,]*){4,6})")


@dataclass(frozen=True, repr=False)
class RuleFile(Rule):
    name: str
    text: str = field(hash=False)
    """Without its icons."""

    @classmethod
    def parse(cls, text: str) -> "RuleFile | None":
        """From the folders."""
        found = rule_folders.in_folders(text.strip())
        return None if found is None else cls.of(text.strip(), found)

    @staticmethod
    @lru_cache(maxsize=16)
    def of(name: str, text: str) -> "RuleFile":
        rule_folders.check_size(len(text))
        table = _compiled(_sections(text))  # first, so that a mistake has its line in the text as it was given
        kept = re.sub(r"(?ms)^@ICONS.*?(?=^@|\Z)", "", text).partition("\n")[2]
        rule = RuleFile(name, f"@RULE {name}\n" + "".join(line.rstrip() + "\n" for line in kept.rstrip().split("\n")))
        vars(rule)["_table"] = table
        return rule

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, ...]:
        return RuleFile.of, (self.name, self.text)

    @cached_property
    def _table(self) -> Table:
        return _compiled(_sections(self.text))

    def _stepping(self) -> DecisionTree:
        return self._table.tree

    @property
    def definition(self) -> str:
        return self.text

    @property
    def states(self) -> int:  # type: ignore[override]
        return self._table.tree.levels[0].size

    @cached_property
    def neighbourhood(self) -> Neighbourhood:  # type: ignore[override]
        offsets = tuple(offset for offset in MOORE.offsets if offset in self._table.tree.offsets)
        return next((known for known in FLAT_LETTERS.values() if known.offsets == offsets), Neighbourhood(offsets, ""))

    @property
    def symmetries(self) -> Sequence[Matrix]:
        """Those that a table declares."""
        ring, orders = self._table.tree.offsets[1:], self._table.orders
        every = self.neighbourhood.symmetries
        if orders is None or not orders:
            return every if orders is None else every[:1]
        return [matrix for matrix in every if [ring.index(turned(offset, matrix)) for offset in ring] in orders]

    @cached_property
    def palette(self) -> Sequence[Colour]:
        colours = [_BACKGROUND, *_gradient(_FIRST_COLOUR, _LAST_COLOUR, self.states - 1)]
        for _, line in _sections(self.text).get("@COLORS", ()):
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
        lines = (line.split(None, 1) for _, line in _sections(self.text).get("@NAMES", ()))
        names = {words[0]: words[1].strip() for words in lines if len(words) == 2}
        return [names.get(str(state), "") for state in range(self.states)] if names else None


def _sections(text: str) -> dict[str, list[Line]]:
    """Of two with one name, the first counts."""
    sections: dict[str, list[Line]] = {}
    lines: list[Line] = []
    number = 0
    for line in text.split("\n"):
        number = 0 if line == rule_folders.FIRST_LINE else number + 1
        if line.startswith("@"):
            sections.setdefault(line.split()[0].upper(), lines := [])
        else:
            lines.append((number, line))
    return sections


def _compiled(sections: dict[str, list[Line]]) -> Table:
    for name, lines in sections.items():
        if name in ("@TABLE", "@TREE"):
            return read_table(lines) if name == "@TABLE" else Table(read_tree(lines), ())
    raise RuleError("its rule file has neither a @TABLE nor a @TREE")


def _gradient(first: Colour, last: Colour, count: int) -> list[Colour]:
    def between(k: int, channel: int) -> int:
        return int(first[channel] + (last[channel] - first[channel]) * k / max(count - 1, 1) + 0.5)

    return [(between(k, 0), between(k, 1), between(k, 2)) for k in range(count)]
