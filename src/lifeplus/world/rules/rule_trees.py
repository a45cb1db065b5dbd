"""Reading the @TREE of a rule file: nodes that lead, by each neighbour's state in turn, to the next state."""

import re
from collections.abc import Iterable

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.rule import MAX_STATES
from lifeplus.world.rules.rule_text import Line, at_line
from lifeplus.world.rules.stepping import DecisionTree

_SIDES_AND_CENTRE = (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)
_OFFSETS = {4: _SIDES_AND_CENTRE, 8: ((-1, -1), (1, -1), (-1, 1), (1, 1), *_SIDES_AND_CENTRE)}


def read_tree(lines: Iterable[Line]) -> DecisionTree:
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
    return DecisionTree.folded(_OFFSETS[settings["neighbors"]], len(nodes) - 1, lambda node, _: nodes[node][1:], int)


def _read_node(line: str, settings: dict[str, int], earlier: list[list[int]]) -> list[int]:
    """Return the node's level, followed by its entries."""
    if len(settings) < 3 or settings["neighbors"] not in _OFFSETS or not 2 <= settings["states"] <= MAX_STATES:
        raise RuleError(f"a tree starts with num_states (2 to {MAX_STATES}), num_neighbors (4 or 8) and num_nodes")
    if not re.fullmatch(rf"[0-9]{{1,9}}(?:\s++[0-9]{{1,9}}){{{settings['states']}}}", line):
        raise RuleError(f"{quoted(line, 40)} is not a level and {settings['states']} numbers")
    level, *entries = map(int, line.split())
    if level == 1 and max(entries) >= settings["states"]:
        raise RuleError(f"state {max(entries)} is over the table's last, {settings['states'] - 1}")
    if level != 1 and any(entry >= len(earlier) or earlier[entry][0] != level - 1 for entry in entries):
        raise RuleError("each entry of a node must be an earlier node of the level below")
    return [level, *entries]
