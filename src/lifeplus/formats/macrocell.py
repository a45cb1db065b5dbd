"""Macrocell (`.mc`), Golly's format for quadtrees, and ours for octrees (`.mc3`).

Each line is a node, made of nodes on earlier lines. Our 3D form starts `[M3] lifeplus=1`, has eight children on a
line where Golly has four, has no pictures, and is centred alike on every axis.
"""

import re
from collections.abc import Iterator

import numpy as np

from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.formats.metadata import EXTENSION_VERSION, extension_keys, metadata_lines, stated_world, tagged_lines
from lifeplus.formats.reading import Reading, generation_in, settings
from lifeplus.formats.text import line_at, line_end, read_lines
from lifeplus.position import Arrangement
from lifeplus.storage import CellList, States, bits, trees
from lifeplus.storage.tree import LEAF_LEVELS, LEAF_ROWS, MAX_LEVEL, Numbers, Tree
from lifeplus.world.rules.larger_than_life import LargerThanLife

_PICTURE_LEVEL = 3  # a picture is a square of 8x8 cells in two states
_PICTURE = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODES = {
    dimensions: re.compile(r"(\d{1,18})" + r"[ \t]+(\d{1,18})" * 2**dimensions, re.ASCII) for dimensions in (2, 3)
}
_PICTURE_DIGITS = str.maketrans(".*", "\0\1")


def _corner(level: int, dimensions: int) -> tuple[int, ...]:
    """Where the root of that level starts. Golly puts it one row lower than the centre."""
    start = -(1 << level - 1)
    return (start, start + 1) if dimensions == 2 else (start,) * 3


class _TreeReader:
    """`squares[level]` lists the nodes of a level, with an empty one first. A node is a picture, or its children.

    `places[n]` is the level of the file's node n, and its index in that list.
    """

    def __init__(self, reading: Reading, dimensions: int) -> None:
        self.dimensions, self._empty = dimensions, [0] * (1 << dimensions)
        self.squares: dict[int, list[list[int] | bytes]] = {}
        self.places = [(0, 0)]
        self.reading = reading
        self._has_timeline = False

    def take(self, line: str, number: int) -> None:
        line = line.strip()
        if line.startswith("#"):
            self._take_tagged(line, number)
        elif node := _NODES[self.dimensions].fullmatch(line):
            self._take_node(*map(int, node.groups()))
        elif line and self.dimensions == 2 and _PICTURE.fullmatch(line):
            rows = "".join(row.ljust(8, ".") for row in line.split("$")[:8]).ljust(64, ".")
            self._add(_PICTURE_LEVEL, rows.translate(_PICTURE_DIGITS).encode())
        elif line:
            expected = (
                Message("an 8x8 picture, or a level and four") if self.dimensions == 2 else Message("a level and eight")
            )
            raise FormatError("{} is not {} numbers", quoted(line, 40), expected)

    def _take_tagged(self, line: str, number: int) -> None:
        if line.startswith("#R") and not line[2:3].islower():
            self.reading.state_rule(line[2:].strip())
        elif re.match(r"#G[\s\d]", line):
            self.reading.generation = generation_in({"gen": line[2:].strip()})
        elif line.startswith("#FRAME"):
            self._has_timeline = True
            note("The file's timeline of other generations was left out.")
        else:
            self.reading.take(line, number)

    def _take_node(self, level: int, *quarters: int) -> None:
        if not 1 <= level <= MAX_LEVEL:
            raise FormatError("level {} is outside the limits of 1 to {}", level, MAX_LEVEL)
        if level == 1 and max(quarters) > 255:
            raise FormatError("a state is over the limit of 255")
        for number in quarters if level > 1 else ():
            if number >= len(self.places):
                raise FormatError(
                    "square {} is made of square {}, which does not come before it", len(self.places), number
                )
            if number and self.places[number][0] != level - 1:
                raise FormatError("a square of level {} is made of one of level {}", level, self.places[number][0])
        self._add(level, list(quarters) if level == 1 else [self.places[number][1] for number in quarters])

    def _add(self, level: int, square: list[int] | bytes) -> None:
        squares = self.squares.setdefault(level, [bytes(64) if isinstance(square, bytes) else self._empty])
        if type(square) is not type(squares[0]):
            raise FormatError("two-state pictures and many-state squares cannot be mixed")
        self.places.append((level, len(squares)))
        squares.append(square)

    def tree(self) -> Tree:
        level = self.places[-1][0]
        has_rival = len(self.squares[level]) > 2 and not self._has_timeline  # a second root, besides the empty node
        if has_rival or level < max(self.squares):
            raise FormatError("the pattern is cut off: its last line is not a square that holds all the others")
        origin, leaf_level = _corner(level, self.dimensions), LEAF_LEVELS[self.dimensions]
        while level <= leaf_level:  # too small for a tree, so it goes in the corner of larger squares
            level += 1
            self._add(level, [self.places[-1][1], *self._empty[1:]])
        tiers = [*(self.squares.get(below, [self._empty]) for below in range(1, level)), self.squares[level][-1:]]
        states = np.arange(256, dtype=np.uint8).reshape(-1, *[1] * self.dimensions)
        for tier in tiers[:leaf_level]:
            if pictures := [square for square in tier if isinstance(square, bytes)]:
                states = np.frombuffer(b"".join(pictures), np.uint8).reshape(-1, 8, 8)
            else:
                states = trees.children_joined(states[np.array(tier)], self.dimensions)
        planes = range(int(states.max(initial=1)).bit_length())
        rows = np.stack([np.packbits(states >> plane & 1, axis=-1, bitorder="little") for plane in planes], axis=1)
        leaves = rows.view(LEAF_ROWS[self.dimensions])[..., 0]
        return trees.assembled(leaves, [np.array(tier) for tier in tiers[leaf_level:]], origin)


def read(text: str, reading: Reading) -> Arrangement:
    start = text.index("[M")
    dimensions, end = int(text[start + 2]), line_end(text, start)
    settings(text[start:end])  # refuses a later version
    reader = _TreeReader(reading, dimensions)
    read_lines(text[end:], reader.take, line_at(text, start))
    return Arrangement(reader.tree() if reader.squares else CellList.empty(dimensions))  # Golly writes no empty square


def write(pattern: Arrangement) -> Iterator[str]:
    world, bounds, dimensions = stated_world(pattern), pattern.bounds, pattern.dimensions
    is_2d, leaf_level = dimensions == 2, LEAF_LEVELS[dimensions]
    lines = ["[M2] (lifeplus)" if is_2d else f"[M3] lifeplus={EXTENSION_VERSION}", f"#R {world}"]
    lines += [f"#G {pattern.generation}"] * bool(pattern.generation)
    lines += [f"#CXRLE {keys}" for keys in extension_keys(world) if is_2d]
    yield "\n".join([*lines, *metadata_lines(pattern), *tagged_lines(pattern), ""])
    if is_2d and (world.rule.strobes or isinstance(world.rule, LargerThanLife)):
        note("Golly cannot open a macrocell file under this rule, though lifeplus can. For Golly, save it as RLE.")
    if bounds is None:
        yield _nodes(leaf_level, np.zeros((1, 1 << dimensions), np.int64))
        return
    centred = bounds.shifted([-1 - at for at in _corner(1, dimensions)])
    level = max(leaf_level, max(max(centred.max), -1 - min(centred.min)).bit_length()) + 1
    if level > MAX_LEVEL:
        raise FormatError("the cells lie too far out for macrocell, whose limit is level {}", MAX_LEVEL)
    tree = trees.reframed(trees.tree_of(pattern.storage), _corner(level, dimensions), level)
    states, tiers = bits.unpacked(tree.leaves.swapaxes(0, 1)[..., np.newaxis], 1 << leaf_level), list(tree.tiers)
    has_pictures = is_2d and max(world.rule.top_state, tree.planes) == 1 and not world.rule.definition
    lowest = _PICTURE_LEVEL if has_pictures else 1  # Golly reads no pictures under a rule file
    while states.shape[-1] > 1 << lowest:
        states, numbers = trees.shared(trees.halved(states))
        tiers.insert(0, numbers.reshape(-1, 1 << dimensions))
    yield _pictures(states[1:]) if has_pictures else _nodes(1, states[1:].reshape(-1, 1 << dimensions))
    before, count = 0, len(states) - 1
    for own_level, tier in enumerate(tiers, lowest + 1):
        yield _nodes(own_level, np.where(tier[1:], tier[1:] + before, 0))
        before, count = before + count, len(tier) - 1


def _pictures(states: States) -> str:
    letters = np.pad(np.frombuffer(b".*", np.uint8)[states], ((0, 0), (0, 0), (0, 1)), constant_values=ord("$"))
    lines = np.pad(letters.reshape(len(states), -1), ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
    return re.sub(r"\$+\n", "$\n", re.sub(r"\.+\$", "$", lines))


def _nodes(level: int, children: Numbers | States) -> str:
    line = f"{level}{' %d' * children.shape[1]}\n"
    return line * len(children) % tuple(children.ravel().tolist())
