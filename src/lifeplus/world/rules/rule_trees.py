"""The @TREE of a rule file: nodes that lead, by each neighbour's state in turn, to the next state."""

import re
from collections.abc import Iterable

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.rules.rule import MAX_STATES
from lifeplus.world.rules.stepping import DecisionTree

_SIDES = (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)
_OFFSETS = {4: _SIDES, 8: ((-1, -1), (1, -1), (-1, 1), (1, 1), *_SIDES)}
_SETTING = re.compile(r"num_(states|neighbors|nodes)\s*=\s*([0-9]{1,9})(?![0-9])")
_NODE = re.compile(r"[0-9]{1,9}(?:\s++[0-9]{1,9})++")


def read_tree(lines: Iterable[tuple[int, str]]) -> DecisionTree:
    settings: dict[str, int] = {}
    nodes: list[list[int]] = []
    for number, whole in lines:
        try:
            if setting := _SETTING.match(line := whole.partition("#")[0].strip()):
                settings.setdefault(setting[1], int(setting[2]))
            elif line:
                nodes.append(_node(line, settings, nodes))
        except RuleError as error:
            raise RuleError(f"line {number}: {error}") from None
    if not nodes or len(nodes) != settings["nodes"] or nodes[-1][0] != settings["neighbors"] + 1:
        raise RuleError("the tree is cut off: it needs num_nodes nodes, of which the last is the root")
    return DecisionTree.folded(_OFFSETS[settings["neighbors"]], len(nodes) - 1, lambda node, _: nodes[node][1:], int)


def _node(line: str, settings: dict[str, int], earlier: list[list[int]]) -> list[int]:
    """Its level, and then its entries."""
    if len(settings) < 3 or settings["neighbors"] not in _OFFSETS or not 2 <= settings["states"] <= MAX_STATES:
        raise RuleError(f"a tree starts with num_states (2 to {MAX_STATES}), num_neighbors (4 or 8) and num_nodes")
    if not _NODE.fullmatch(line) or len(node := [*map(int, line.split())]) != settings["states"] + 1:
        raise RuleError(f"{quoted(line, 40)} is not a level and {settings['states']} numbers")
    level, *entries = node
    if level == 1 and max(entries) >= settings["states"]:
        raise RuleError(f"state {max(entries)} is over the table's last, {settings['states'] - 1}")
    if level != 1 and any(entry >= len(earlier) or earlier[entry][0] != level - 1 for entry in entries):
        raise RuleError("each entry of a node must be an earlier node of the level below")
    return node
