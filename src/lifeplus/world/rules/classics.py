"""WireWorld and Langton's ant, with their states numbered as in Golly."""

from lifeplus.world.rules.neighbourhood import MOORE, VON_NEUMANN
from lifeplus.world.rules.rule import colours_from
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.stepping import DecisionTree
from lifeplus.world.rules.table_rule import TableRule

_EMPTY, _HEAD, _TAIL, _WIRE = range(4)
_HEADINGS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
_FIRST_ANT = 2


def _wireworld_tree() -> DecisionTree:
    """An electron's head becomes its tail, and a tail becomes wire. Wire beside one or two heads becomes a head.

    A summary is the cell's own state, and the number of heads beside it.
    """

    def seen(summary: tuple[int, int], k: int) -> list[tuple[int, int]]:
        own, heads = summary
        return [(own, heads + (state == _HEAD)) if k else (state, 0) for state in range(4)]

    def next_state(summary: tuple[int, int]) -> int:
        return _HEAD if summary in ((_WIRE, 1), (_WIRE, 2)) else (_EMPTY, _TAIL, _WIRE, _WIRE)[summary[0]]

    return DecisionTree.folded(MOORE.with_centre, (0, 0), seen, next_state)


def _ant_tree() -> DecisionTree:
    """An ant turns right on white and left on black, changes that square's colour, and steps. Ants that meet vanish.

    State 0 is white and 1 black. An ant is 2 plus its heading, clockwise from north, plus 4 on black.
    A summary is the square's next colour, followed by the headings of the ants that arrive.
    """
    next_colours = 0, 1, *[1] * 4, *[0] * 4
    next_headings = None, None, *((heading + turn) % 4 for turn in (1, -1) for heading in range(4))

    def seen(summary: tuple[int, ...], k: int) -> list[tuple[int, ...]]:
        if k == 0:
            return [(colour,) for colour in next_colours]
        return [(*summary, k - 1) if heading == k - 1 else summary for heading in next_headings]

    def next_state(summary: tuple[int, ...]) -> int:
        colour, *ants = summary
        return _FIRST_ANT + ants[0] + 4 * colour if len(ants) == 1 else colour

    offsets = [(0, 0), *((-x, -y) for x, y in _HEADINGS.values())]
    return DecisionTree.folded(offsets, tuple[int, ...](), seen, next_state)


WIREWORLD = TableRule(
    "WireWorld",
    4,
    MOORE,
    _wireworld_tree,
    MOORE.symmetries,
    colours_from("303030 0080ff ffffff ff8000"),
    ("empty", "electron head", "electron tail", "wire"),
)
LANGTONS_ANT = TableRule(
    "Langtons-Ant",
    10,
    VON_NEUMANN,
    _ant_tree,
    palette=colours_from("f4f2ec 202020" + " e03020" * 4 + " ff9070" * 4),
    state_names=(
        "white",
        "black",
        *(f"ant heading {heading} on {colour}" for colour in ("white", "black") for heading in _HEADINGS),
    ),
)


def parse_classic(text: str) -> TableRule | None:
    return {"WIREWORLD": WIREWORLD, "LANGTONS-ANT": LANGTONS_ANT}.get(compact(text))
