"""Where a game is played: the endless plane or volume, or a board with edges.

`Space` alone says where a cell past an edge goes. Its methods take arrays whose last axis holds a point's coordinates.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import MAX_COORDINATE, Box, format_size
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.base.quantities import few_items, whole_number
from lifeplus.world.joined_edges import JoinedEdges

Sizes = tuple[int | None, ...]
"""The width, the height, and in 3D the depth. None stands for an unbounded axis."""


class Edge(StrEnum):
    WRAP = "wrap"
    ABSORB = "absorb"
    REFLECT = "reflect"


@dataclass(frozen=True)
class Space:
    """An axis of n cells starts at -(n // 2). `edge` says how the bounded axes end, if there are any."""

    sizes: Sizes
    edge: Edge | None = None
    joined_edges: JoinedEdges | None = None
    """How the edges wrap, if not as on a plain torus."""

    def __post_init__(self) -> None:
        if self.joined_edges:
            self.joined_edges.check(self.sizes)
        if self.edge is Edge.REFLECT and 1 in self.sizes:
            raise LifeError("reflection needs at least 2 cells on each axis, and the board is {}", self.size_text)

    @classmethod
    def unbounded(cls, dimensions: int) -> "Space":
        return cls((None,) * dimensions)

    @property
    def dimensions(self) -> int:
        return len(self.sizes)

    @property
    def size_text(self) -> str:
        return format_size(self.sizes)

    @property
    def is_plain_torus(self) -> bool:
        """Whether the bounded axes wrap with no shift or twist. That includes a tube."""
        return self.edge is Edge.WRAP and not self.joined_edges

    @property
    def is_torus(self) -> bool:
        """Whether it is a plain torus, a tube or a shifted torus. Such a space looks the same from every cell."""
        return self.edge is Edge.WRAP and (not self.joined_edges or self.joined_edges.letter == "T")

    @property
    def has_walls(self) -> bool:
        return self.edge in (Edge.ABSORB, Edge.REFLECT)

    @cached_property
    def limits(self) -> dict[int, tuple[int, int]]:
        """The first and last coordinate of each bounded axis."""
        return {axis: (-(n // 2), n - n // 2 - 1) for axis, n in enumerate(self.sizes) if n}

    @cached_property
    def open_axes(self) -> tuple[int, ...]:
        return tuple(axis for axis, n in enumerate(self.sizes) if not n)

    @cached_property
    def board(self) -> Box | None:
        """Every cell of the space, if all its axes are bounded."""
        return None if self.open_axes else Box.centred([n for n in self.sizes if n])

    @property
    def parity(self) -> int:
        """What to add to x + y under a rule that alternates, since a board's cells count from its corner."""
        return sum(first for first, _ in self.limits.values()) % 2

    def spanned(self, box: Box) -> Box:
        """The box that covers the bounded axes whole, and matches `box` along the others."""
        ranges = [self.limits.get(axis, (box.min[axis], box.max[axis])) for axis in range(self.dimensions)]
        return Box(*zip(*ranges, strict=True))

    def clearance(self, box: Box) -> int | None:
        """The number of cells between `box` and the nearest edge: negative if it juts out, None if there is no edge."""
        gaps = (min(box.min[axis] - first, last - box.max[axis]) for axis, (first, last) in self.limits.items())
        return min(gaps, default=None)

    def wraps(self, axis: int) -> bool:
        """Whether a cell that passes one end of this axis comes straight in at the other."""
        return self.is_plain_torus and axis in self.limits

    def holds(self, points: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which points are not past any edge."""
        held = np.ones(points.shape[:-1], np.bool_)
        for axis, (first, last) in self.limits.items():
            held &= (points[..., axis] >= first) & (points[..., axis] <= last)
        return held

    def wrapped(self, points: NDArray[np.int64]) -> NDArray[np.int64]:
        """The cell that each point stands for, however far past an edge it is. A point past a wall stays there."""
        if self.edge is not Edge.WRAP:
            return points
        if self.joined_edges and self.board:
            return self.joined_edges.wrapped(points - self.board.min, self.board.size) + self.board.min
        cells = points.copy()
        for axis, (first, last) in self.limits.items():
            cells[..., axis] = (points[..., axis] - first) % (last - first + 1) + first
        return cells

    def orientations(self, points: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each point, the matrix that turns a step from it into the same step from the cell that it stands for."""
        if self.joined_edges and self.board:
            return self.joined_edges.orientations((points - self.board.min) // self.board.size)
        return np.broadcast_to(np.eye(self.dimensions, dtype=np.int64), (*points.shape, self.dimensions))

    def boxes_under(self, box: Box) -> list[Box]:
        """Boxes that do not overlap, and that hold all the cells for which the points of `box` stand."""
        if self.edge is not Edge.WRAP or self.spanned(box).holds(box):
            return [box]
        if self.joined_edges:
            return [self.spanned(box)]
        ranges = [[ends] for ends in zip(*box, strict=True)]
        lows, highs = self.wrapped(np.array(box, object)).tolist()
        for axis, (first, last) in self.limits.items():
            low, high = (first, last) if box.size[axis] > last - first else (lows[axis], highs[axis])
            ranges[axis] = [(low, high)] if low <= high else [(first, high), (low, last)]
        return [Box(*zip(*chosen, strict=True)) for chosen in product(*ranges)]

    def bounce_layer(self, axis: int, sign: int) -> int:
        """Return the coordinate to which the wall on side `sign` of an axis reflects births: its second cell."""
        return self.limits[axis][sign > 0] - sign

    def bounced(self, points: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the cell to which a reflecting wall sends each birth that lies just past it."""
        cells = points.copy()
        for axis, (first, last) in self.limits.items():
            cells[points[..., axis] < first, axis] = self.bounce_layer(axis, -1)
            cells[points[..., axis] > last, axis] = self.bounce_layer(axis, 1)
        return cells

    def __str__(self) -> Message:
        is_2d = self.dimensions == 2
        if self.edge is None:
            return Message("the unbounded plane" if is_2d else "unbounded space")
        if self.edge is Edge.WRAP:
            if self.joined_edges:
                return Message("{:s} {}", self.size_text, Message(self.joined_edges.name))
            return Message("{} tube" if self.open_axes else "{} torus", self.size_text)
        walls = Message("absorbing walls" if self.edge is Edge.ABSORB else "reflecting walls")
        return Message("{} {} with {}", self.size_text, Message("board" if is_2d else "volume"), walls)


def parse_edge(edge: str) -> Edge:
    try:
        return Edge(str(edge).strip().lower())
    except ValueError:
        raise LifeError("the edge must be wrap, absorb or reflect, not {}", quoted(edge)) from None


def parse_size(size: str | Sequence[int | None]) -> Sizes:
    """Read `64x64`, `4x4x4`, `infx8` or a tuple. `unbounded` gives (), since it does not tell the number of axes."""
    given: Sequence[int | None]
    if isinstance(size, str):
        text = size.strip().lower()
        if text == "unbounded":
            return ()
        sides = [side.strip() for side in re.split("[x×х*,]", text)]
        if not all(re.fullmatch("-?[0-9]{1,40}|inf|∞", side) for side in sides):
            raise LifeError("a size looks like 64x64, 4x4x4 or unbounded, not {}", quoted(size))
        given = [None if side in ("inf", "∞") else int(side) for side in sides]
    else:
        given = few_items(size)
    if len(given) not in (2, 3):
        raise LifeError("a size has two or three sides, as in 64x64 or 4x4x4, not {}", quoted(size))
    sizes = tuple(
        None if side is None else whole_number(side, Message("each side of a size"), least=1) for side in given
    )
    if any(side and side > MAX_COORDINATE for side in sizes):
        raise LifeError("each side of a size can be at most 10^18")
    return sizes


def parse_soup_size(text: str, dimensions: int) -> tuple[int, ...]:
    """Read a size such as `16x8`. A single number is the size along every axis."""
    sides = parse_size("x".join([text] * dimensions) if text.strip().isdigit() else text)
    if not sides or None in sides:
        raise LifeError("a soup's size looks like 16 or 16x16, not {}", quoted(text))
    return tuple(filter(None, sides))
