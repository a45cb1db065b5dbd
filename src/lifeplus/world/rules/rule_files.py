"""Reading one of Golly's rule files: a table or a tree, with colours and names for the states."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.grids import HEXAGONS, SQUARES, turned
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.rule import MAX_STATES, Colour, TableRule
from lifeplus.world.rules.rule_tables import read_table
from lifeplus.world.rules.rule_text import Line, at_line, check_size, find_section, numbered_lines
from lifeplus.world.rules.stepping import DecisionTree, TransitionList
from lifeplus.world.rules.table_compiler import Orders

_BACKGROUND, _RED, _YELLOW = (48, 48, 48), (255, 0, 0), (255, 255, 0)
_SIDES_AND_CENTRE = (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)
_TREE_OFFSETS = {4: _SIDES_AND_CENTRE, 8: ((-1, -1), (1, -1), (-1, 1), (1, 1), *_SIDES_AND_CENTRE)}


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


def parse_classic(name: str) -> TableRule | None:
    """Return WireWorld or Langton's ant, whose rule files lie beside this module. The name must be exact.

    These rules are built in, so they have no `definition` to be saved with a pattern.
    """
    if name not in ("WireWorld", "Langtons-Ant"):
        return None
    return replace(read_rule_file(name, Path(__file__).with_name(f"{name}.rule").read_text("utf-8")), definition=None)


def _read_transitions(text: str) -> tuple[DecisionTree | TransitionList, int, Orders]:
    """Return the stepping, the number of states, and the orders of the neighbours that the file declares alike."""
    if not (section := find_section(text, "TABLE", "TREE")):
        raise RuleError("its rule file has neither a @TABLE nor a @TREE")
    if section["name"].upper() == "TREE":
        tree = _read_tree(numbered_lines(section))
        return tree, tree.levels[0].size, [[*range(len(tree.offsets) - 1)]]  # a tree declares no symmetry
    table = read_table(numbered_lines(section))
    return table.stepping(), table.states, table.orders


def _read_tree(lines: list[Line]) -> DecisionTree:
    """Read a @TREE, whose nodes lead to the next state by the state of each neighbour in turn."""
    settings: dict[str, int] = {}
    nodes: list[list[int]] = []
    for number, line in lines:
        if setting := re.match(r"num_(states|neighbors|nodes)\s*=\s*([0-9]{1,9})(?![0-9])", line):
            settings.setdefault(setting[1], int(setting[2]))
        else:
            with at_line(number):
                nodes.append(_read_node(line, settings, nodes))
    if not nodes or len(nodes) != settings["nodes"] or nodes[-1][0] != settings["neighbors"] + 1:
        raise RuleError("the tree is cut off: it needs num_nodes nodes, of which the last is the root")
    return DecisionTree.folded(
        _TREE_OFFSETS[settings["neighbors"]], len(nodes) - 1, lambda node, _: nodes[node][1:], int
    )


def _read_node(line: str, settings: dict[str, int], earlier: list[list[int]]) -> list[int]:
    """Return the node's level, followed by its entries."""
    if len(settings) < 3 or settings["neighbors"] not in _TREE_OFFSETS or not 2 <= settings["states"] <= MAX_STATES:
        raise RuleError("a tree starts with num_states (2 to {}), num_neighbors (4 or 8) and num_nodes", MAX_STATES)
    if not re.fullmatch(rf"[0-9]{{1,9}}(?:\s++[0-9]{{1,9}}){{{settings['states']}}}", line):
        raise RuleError("{} is not a level and {} numbers", quoted(line, 40), settings["states"])
    level, *entries = map(int, line.split())
    if level == 1 and max(entries) >= settings["states"]:
        raise RuleError("state {} is over the table's last, {}", max(entries), settings["states"] - 1)
    if level != 1 and any(entry >= len(earlier) or earlier[entry][0] != level - 1 for entry in entries):
        raise RuleError("each entry of a node must be an earlier node of the level below")
    return [level, *entries]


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
