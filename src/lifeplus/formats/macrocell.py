"""Macrocell (`.mc`), Golly's format for quadtrees. Each line is a square, made of squares on earlier lines."""

import re
from collections.abc import Iterator

import numpy as np

from lifeplus.base.errors import FormatError, quoted
from lifeplus.formats.marked import plain_rule, unmarked
from lifeplus.formats.remarks import Remarks, extension_keys, generation_in, remark_lines, settings, stated_world
from lifeplus.formats.text import START_LIMIT, read_lines
from lifeplus.pattern import Pattern
from lifeplus.storage import bits, trees
from lifeplus.storage.cells import States
from lifeplus.storage.quadtree import LEAF_LEVEL, LEAF_SIDE, MAX_LEVEL, Numbers, Quadtree
from lifeplus.world import World, parse_world

_MARK = re.compile(r"^[ \t]*\[M2\].*", re.MULTILINE)
_PICTURE_LEVEL = 3  # of a two-state leaf
_PICTURE = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"(\d{1,18})" + r"[ \t]+(\d{1,18})" * 4, re.ASCII)
_PICTURE_DIGITS = str.maketrans(".*", "\0\1")


def recognises(text: str) -> bool:
    return bool(_MARK.search(text, 0, START_LIMIT))


def _corner(level: int) -> tuple[int, int]:
    return -(1 << level - 1), 1 - (1 << level - 1)


class _Reader:
    """`squares[level]` lists the squares of a level, an empty one first; `places[n]` says where line n's went."""

    def __init__(self) -> None:
        self.squares: dict[int, list[list[int] | bytes]] = {}
        self.places = [(0, 0)]
        self.remarks, self.generation, self.rule_text = Remarks(), 0, ""
        self.world: World | None = None

    def take(self, line: str) -> None:
        if line.startswith("#"):
            self._take_remark(line)
        elif node := _NODE.fullmatch(line):
            self._take_node(*map(int, node.groups()))
        elif line and _PICTURE.fullmatch(line):
            rows = "".join(row.ljust(8, ".") for row in line.split("$")[:8]).ljust(64, ".")
            self._add(_PICTURE_LEVEL, rows.translate(_PICTURE_DIGITS).encode())
        elif line:
            raise FormatError(f"{quoted(line, 40)} is neither an 8x8 picture nor a level and four numbers")

    def _take_remark(self, line: str) -> None:
        tag, _, value = line.partition(" ")
        if tag == "#R":
            self.rule_text, self.world = value, parse_world(plain_rule(value))
        elif tag == "#G":
            self.generation = generation_in({"gen": value.strip()})
        elif tag == "#CXRLE":
            settings(line)
        elif not tag.startswith("#FRAME"):
            self.remarks.add_hash_line(line)

    def _take_node(self, level: int, *quarters: int) -> None:
        if not 1 <= level <= MAX_LEVEL:
            raise FormatError(f"level {level} is outside the limits of 1 to {MAX_LEVEL}")
        if level == 1 and max(quarters) > 255:
            raise FormatError("a state is over the limit of 255")
        for number in quarters if level > 1 else ():
            if number >= len(self.places):
                raise FormatError(
                    f"square {len(self.places)} is made of square {number}, which does not come before it"
                )
            if number and self.places[number][0] != level - 1:
                raise FormatError(f"a square of level {level} is made of one of level {self.places[number][0]}")
        self._add(level, list(quarters) if level == 1 else [self.places[number][1] for number in quarters])

    def _add(self, level: int, square: list[int] | bytes) -> None:
        squares = self.squares.setdefault(level, [bytes(64) if isinstance(square, bytes) else [0] * 4])
        if type(square) is not type(squares[0]):
            raise FormatError("two-state pictures and many-state squares cannot be mixed")
        self.places.append((level, len(squares)))
        squares.append(square)

    def tree(self) -> Quadtree:
        level = self.places[-1][0]
        if not level or level < max(self.squares):
            raise FormatError("the pattern is cut off: its last line is not a square that holds all the others")
        origin = _corner(level)
        while level <= LEAF_LEVEL:  # too small for a tree, so it goes in the corner of larger squares
            level += 1
            self._add(level, [self.places[-1][1], 0, 0, 0])
        tiers = [*(self.squares.get(below, [[0] * 4]) for below in range(1, level)), self.squares[level][-1:]]
        states = np.arange(256, dtype=np.uint8).reshape(-1, 1, 1)
        for tier in tiers[:LEAF_LEVEL]:
            pictures = [square for square in tier if isinstance(square, bytes)]
            states = (
                np.frombuffer(b"".join(pictures), np.uint8).reshape(-1, 8, 8) if pictures else _joined(states, tier)
            )
        planes = range(int(states.max(initial=1)).bit_length())
        leaves = np.stack([np.packbits(states >> plane & 1, axis=-1, bitorder="little") for plane in planes], axis=1)
        return trees.assembled(leaves.view(np.uint16)[..., 0], [np.array(tier) for tier in tiers[LEAF_LEVEL:]], origin)


def _joined(quarters: States, tier: object) -> States:
    side = quarters.shape[-1]
    squares: States = quarters[np.array(tier)].reshape(-1, 2, 2, side, side)
    return squares.swapaxes(2, 3).reshape(-1, 2 * side, 2 * side)


def read(text: str) -> Pattern:
    reader, (before, lines) = _Reader(), _MARK.split(text, 1)
    read_lines(lines, reader.take, before.count("\n") + 1)
    pattern = Pattern(reader.tree(), world=reader.world, generation=reader.generation, **reader.remarks.fields())
    return unmarked(pattern, reader.rule_text)


def write(pattern: Pattern) -> Iterator[str]:
    world, bounds = stated_world(pattern), pattern.bounds
    lines = ["[M2] (lifeplus)", f"#R {world}", *[f"#G {pattern.generation}"] * bool(pattern.generation)]
    lines += [f"#CXRLE {keys}" for keys in extension_keys(world)]
    yield "\n".join([*lines, *remark_lines(pattern), ""])
    if bounds is None:
        yield f"{LEAF_LEVEL} 0 0 0 0\n"
        return
    reach = max(-bounds.min[0], 1 - bounds.min[1], bounds.max[0] + 1, bounds.max[1])
    level = max(LEAF_LEVEL + 1, (reach - 1).bit_length() + 1)
    if level > MAX_LEVEL:
        raise FormatError(f"the cells lie too far out for macrocell, whose limit is level {MAX_LEVEL}")
    tree = trees.reframed(trees.tree_of(pattern.storage), _corner(level), level)
    states, tiers = bits.unpacked(tree.leaves.swapaxes(0, 1)[..., np.newaxis], LEAF_SIDE), list(tree.tiers)
    lowest = _PICTURE_LEVEL if max(world.rule.top_state, tree.planes) == 1 else 1
    while (half := states.shape[-1] // 2) >= 1 << lowest:
        states, numbers = trees.shared(states.reshape(-1, 2, half, 2, half).swapaxes(2, 3).reshape(-1, half, half))
        tiers.insert(0, numbers.reshape(-1, 4))
    yield _pictures(states[1:]) if lowest == _PICTURE_LEVEL else _nodes(1, states[1:].reshape(-1, 4).astype(np.int64))
    before, count = 0, len(states) - 1
    for own_level, tier in enumerate(tiers, lowest + 1):
        yield _nodes(own_level, np.where(tier[1:], tier[1:] + before, 0))
        before, count = before + count, len(tier) - 1


def _pictures(states: States) -> str:
    letters = np.pad(np.frombuffer(b".*", np.uint8)[states], ((0, 0), (0, 0), (0, 1)), constant_values=ord("$"))
    lines = np.pad(letters.reshape(len(states), -1), ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
    return re.sub(r"\$+\n", "$\n", re.sub(r"\.+\$", "$", lines))


def _nodes(level: int, quarters: Numbers) -> str:
    return "".join(f"{level} {nw} {ne} {sw} {se}\n" for nw, ne, sw, se in quarters.tolist())
