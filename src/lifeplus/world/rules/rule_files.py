"""Reading one of Golly's rule files: a table or a tree, with colours and names for the states."""

import re
from functools import lru_cache

import numpy as np

from lifeplus.base.errors import RuleError
from lifeplus.world.grids import HEXAGONS, SQUARES, turned
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.rule import Colour
from lifeplus.world.rules.rule_tables import read_table
from lifeplus.world.rules.rule_text import check_size, find_section, numbered_lines
from lifeplus.world.rules.rule_trees import read_tree
from lifeplus.world.rules.stepping import DecisionTree, TransitionList
from lifeplus.world.rules.table_compiler import Orders
from lifeplus.world.rules.table_rule import TableRule

_BACKGROUND, _RED, _YELLOW = (48, 48, 48), (255, 0, 0), (255, 255, 0)


@lru_cache(maxsize=16)
def read_rule_file(name: str, text: str) -> TableRule:
    """The rule that a file defines. Its `definition` is the file's text without the icons."""
    check_size(len(text))
    stepping, states, orders = _read_transitions(text)
    offsets = tuple(offset for offset in SQUARES.touching if offset in stepping.offsets)
    neighbourhood = Neighbourhood(offsets, HEXAGONS if offsets == HEXAGONS.touching else SQUARES)
    ring = [offset for offset in stepping.offsets if any(offset)]
    symmetries = [
        matrix
        for matrix in neighbourhood.symmetries
        if orders is None or [ring.index(turned(offset, matrix)) for offset in ring] in orders
    ]
    kept = re.sub(r"(?ms)^@ICONS.*?(?=^@|\Z)", "", text).partition("\n")[2]
    definition = f"@RULE {name}\n" + "".join(line.rstrip() + "\n" for line in kept.rstrip().split("\n"))
    return TableRule(
        name,
        states,
        neighbourhood,
        stepping,
        symmetries,
        _palette(text, states),
        _state_names(text, states),
        definition,
    )


def _read_transitions(text: str) -> tuple[DecisionTree | TransitionList, int, Orders]:
    """Return the stepping, the number of states, and the orders of the neighbours that the file declares alike."""
    if not (section := find_section(text, "TABLE", "TREE")):
        raise RuleError("its rule file has neither a @TABLE nor a @TREE")
    if section["name"].upper() == "TREE":
        tree = read_tree(numbered_lines(section))
        return tree, tree.levels[0].size, [[*range(len(tree.offsets) - 1)]]  # a tree declares no symmetry
    table = read_table(numbered_lines(section))
    return table.stepping(), table.states, table.orders


def _body(text: str, name: str) -> str:
    section = find_section(text, name)
    return section["body"] if section else ""


def _palette(text: str, states: int) -> list[Colour]:
    """A line of @COLORS gives a state and its colour, or the two ends of a gradient over all the live states."""
    colours = [_BACKGROUND, *_gradient(_RED, _YELLOW, states - 1)]
    for numbers in re.findall(r"(?m)^[ \t]*((?:[0-9]{1,3}\b[ \t,]*){4,6})", _body(text, "COLORS")):
        match [min(int(word), 255) for word in re.findall("[0-9]+", numbers)]:
            case [red, green, blue, last_red, last_green, last_blue]:
                colours[1:] = _gradient((red, green, blue), (last_red, last_green, last_blue), states - 1)
            case [state, red, green, blue, *_] if state < states:
                colours[state] = red, green, blue
    return colours


def _gradient(first: Colour, last: Colour, count: int) -> list[Colour]:
    return [(red, green, blue) for red, green, blue in (np.linspace(first, last, count) + 0.5).astype(int).tolist()]


def _state_names(text: str, states: int) -> list[str] | None:
    names = dict(re.findall(r"(?m)^[ \t]*(\S+)[ \t]+(\S.*)", _body(text, "NAMES")))
    return [names.get(str(state), "").strip() for state in range(states)] if names else None
