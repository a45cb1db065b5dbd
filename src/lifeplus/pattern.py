"""`Pattern`, the value that users hold: an arrangement of cells, with methods that play, save and draw it.

Each method imports the layers that it needs, so that reading a file does not wait for the engines or for Pillow.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lifeplus import formats
from lifeplus.base.box import Box, Point, hull
from lifeplus.base.errors import Message
from lifeplus.position import Arrangement, checked_pattern, live_cells, placed_in, without_marks
from lifeplus.position.arrangement import as_point
from lifeplus.storage import algebra
from lifeplus.world import Rule, World, WorldChoice


@dataclass(frozen=True, eq=False, repr=False)
class Pattern(Arrangement):
    """Cells and their states, with the frame, world and generation that they came with. It never changes.

    Make one with `lifeplus.load`, `lifeplus.parse`, `from_array`, `from_cells` or `random`.
    """

    def __contains__(self, cell: Sequence[int]) -> bool:
        point = as_point(cell, self.dimensions, Message("a cell"))
        return algebra.cropped(self.storage, Box(point, point)).population > 0

    def __iter__(self) -> Iterator[Point]:
        """Yield each cell as (x, y) or (x, y, z), in reading order."""
        return map(tuple, self.storage.listed().points.tolist())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Pattern holds no array that could be shared, so it must be copied")
        return np.asarray(self.to_array(), dtype)

    def live(self) -> "Pattern":
        """The live cells, without marks or dying cells. Colours stay, and so do the states of a rule table."""
        return without_marks(live_cells(self))

    def inverted(self) -> "Pattern":
        """Swap live and dead cells, over the whole board or else within the frame. The new cells are in state 1."""
        live = self.live()
        box = (self.space and self.space.board) or hull(self.frame, self.bounds)
        if box is None:
            return live
        box = self.space.spanned(box) if self.space else box  # a tube is bounded along one axis only
        return replace(live, storage=(Arrangement(algebra.full(box)) - live).storage)

    def envelope(self, generations: int) -> "Pattern":
        """Every cell that is alive now or in any of that many further generations, in state 1."""
        from lifeplus.simulation.envelope import envelope

        return Pattern.of(envelope(self, generations))

    def advanced(
        self,
        generations: int = 1,
        rule: str | Rule | World | None = None,
        size: str | Sequence[int | None] | None = None,
        edge: str | None = None,
        colours: int | None = None,
    ) -> "Pattern":
        """The pattern that many generations later. The other arguments change its world, as for `Universe`."""
        from lifeplus.simulation.simulation import position_after

        start = placed_in(self, WorldChoice.from_keywords(rule, size, edge, colours))
        return Pattern.of(position_after(start, generations))

    def rewound(self, generations: int = 1) -> "Pattern":
        """The pattern that many generations earlier. It must consist of ships and other objects that have not met."""
        from lifeplus.analysis.collisions.rewinding import rewound

        return Pattern.of(rewound(placed_in(self, WorldChoice()), generations))

    def objects(self) -> list["Piece"]:
        """Its still lifes, oscillators and ships, and any other clusters of cells. Every cell is in one of them."""
        from lifeplus.objects.pieces import pieces_of

        return [Piece(Pattern.of(cells), *details) for cells, details in pieces_of(placed_in(self, WorldChoice()))]

    def find(self, part: "Pattern") -> list["Pattern"]:
        """The copies of `part`, turned or mirrored, that touch no other cell. Each is where it lies."""
        from lifeplus.objects import copies

        return copies.found_in(self, checked_pattern(part))

    def replaced(self, old: "Pattern", new: "Pattern") -> "Pattern":
        """With `new` for each copy that `find` gives of `old`. It is moved and turned as `old` was to get there."""
        from lifeplus.objects import copies

        cells = copies.replaced(self, checked_pattern(old), checked_pattern(new))
        return replace(self, storage=cells, world=self._world_with(new))

    def canonical(self) -> "Pattern":
        """Normalized, and equal for all its turned, mirrored and shifted copies."""
        from lifeplus.objects import copies

        return replace(self, storage=copies.canonical(self.storage.listed(), self.grid)).normalized()

    def render(
        self,
        path: str | os.PathLike[str],
        *,
        generations: int = 0,
        frames: int | None = None,
        step: int = 1,
        fps: float | None = None,
        view: str | None = None,
        pixels: int = 640,
        theme: str | None = None,
        labels: bool = False,
        explain: bool = False,
        rule: str | Rule | World | None = None,
        size: str | Sequence[int | None] | None = None,
        edge: str | None = None,
        colours: int | None = None,
    ) -> None:
        """Write a .png, an .svg, an animated .gif or an .html page. The keywords are `lifeplus render`'s options."""
        from lifeplus.render.saving import Rendering
        from lifeplus.simulation import advanced

        start = placed_in(self, WorldChoice.from_keywords(rule, size, edge, colours))
        request = Rendering(start.dimensions, path, frames, step, fps, view, pixels, theme, labels, explain)
        request.save(advanced(start, generations))

    def to_text(self, format: str | None = None) -> str:
        """In a format such as `rle`, `mc` or `chess`. The default is RLE, or RLE3 for a 3D pattern."""
        return formats.to_text(self, format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the extension names. An earlier file is replaced only once the new one is whole."""
        formats.save(self, path)

    def apgcode(self) -> str:
        """The code of a still life, oscillator or spaceship, such as `xq4_153`. Anything else raises FormatError."""
        from lifeplus.simulation.apgcodes import apgcode_of

        return apgcode_of(self)

    def _repr_png_(self) -> bytes:
        """A picture, for notebooks that show no HTML."""
        from lifeplus.render import pictures

        return pictures.png(self, side=pictures.NOTEBOOK_SIDE)

    def _repr_html_(self) -> str:
        """A player, for notebooks."""
        from lifeplus.render.player import notebook_html

        return notebook_html(self)


@dataclass(frozen=True)
class Piece:
    """A still life, oscillator or ship; or else a cluster of other cells, with None in its fields.

    Cells that repeat only by leaning on a wall, or by reaching round a torus to meet themselves, are such a cluster.
    """

    pattern: Pattern
    """The cells, where they lie in the whole."""
    apgcode: str | None = None
    name: str | None = None
    period: int | None = None
    shift: Point | None = None
    """How far a ship moves in one period."""
