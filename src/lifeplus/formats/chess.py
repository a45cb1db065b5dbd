"""Chess notation: `Bb2 Bc2`, or `white: b2 c2 black: c3`."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.position import Arrangement, Placement
from lifeplus.storage import CellList
from lifeplus.world import Edge, Space, World, squares
from lifeplus.world.rules import LIFE, ORTHOGONAL
from lifeplus.world.rules.rule import COLOUR_NAMES, colours_for

IMPLIED_WORLDS = {2: World(LIFE, Space((8, 8), Edge.REFLECT)), 3: World(ORTHOGONAL, Space((4, 4, 4), Edge.REFLECT))}
_RUSSIAN_COLOURS = {"белые": "white", "чёрные": "black", "черные": "black", "красные": "red", "синие": "blue"}


def read(text: str) -> Arrangement:
    chips, top_colour = _chips(text)
    dimensions = {len(index) for index in chips}
    if len(dimensions) != 1:
        raise FormatError("some squares have a sheet letter and some have none" if chips else "no square is named")
    world = IMPLIED_WORLDS[dimensions.pop()]
    if top_colour:
        world = replace(world, rule=world.rule.with_colours(colours_for(max(top_colour, 2))))
    board = world.space.board
    assert board
    points = np.array([squares.point_at(index, board) for index in chips])
    cells = CellList.from_unsorted(points, np.array(list(chips.values()), np.uint8))
    return Arrangement(cells, board, Placement.CHESS, world)


def _chips(text: str) -> tuple[dict[Point, int], int]:
    """The colour on each square, and the highest colour that was named, or 0."""
    chips: dict[Point, int] = {}
    colour, top_colour = 1, 0
    for word, colon in re.findall(r"([^\s,;:]+) *(:?)", text):
        if colon:
            if (name := _RUSSIAN_COLOURS.get(word.lower(), squares.latin(word).lower())) not in COLOUR_NAMES:
                raise FormatError("{} is not a colour; the colours are {}", quoted(word), ", ".join(COLOUR_NAMES))
            colour = COLOUR_NAMES.index(name) + 1
            top_colour = max(top_colour, colour)
        elif (other := chips.setdefault(index := squares.square_index(word), colour)) != colour:
            both = Message("{} and {}", Message(COLOUR_NAMES[other - 1]), Message(COLOUR_NAMES[colour - 1]))
            raise FormatError("the square {} has two colours, {}", squares.square_name(index), both)
    return chips, top_colour


def board_of(pattern: Arrangement) -> Box | None:
    """The board on which the notation can name all the pattern's cells, if there is one."""
    world = pattern.world
    board = world.space.board if world and world.rule.states == 2 else None
    return board if board and squares.covers(board) and board.holds(pattern.bounds or board) else None


def position(pattern: Arrangement) -> str:
    """The pattern's cells in chess notation."""
    board = board_of(pattern)
    if board is None or pattern.rule is None:
        raise FormatError(
            "chess notation needs a board of at most {} cells a side, and no dying states", squares.MAX_SIDE
        )
    points, states = pattern.storage.listed()
    if states.max(initial=1) > len(COLOUR_NAMES):
        raise FormatError("chess notation has no colour for state {}", states.max())
    groups = []
    for state in sorted(set(states.tolist())):
        indices = [squares.index_of(point, board) for point in points[states == state].tolist()]
        label = [f"{COLOUR_NAMES[state - 1]}:"] if pattern.rule.colours > 1 else []
        groups += [*label, *map(squares.square_name, sorted(indices, key=lambda index: (index[2:], index[:2])))]
    return " ".join(groups)


def write(pattern: Arrangement) -> Iterator[str]:
    text = position(pattern)
    if not text or read(text).world != pattern.world:
        note("Chess notation cannot hold the pattern's rule, board and colours. RLE or RLE3 can.")
    yield text
