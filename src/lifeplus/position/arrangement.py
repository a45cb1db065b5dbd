"""Cells as an immutable value: an `Arrangement` may lack a world, and a `Position` always has one."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from numbers import Real
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeplus.base import memory
from lifeplus.base.box import AXES, Box, Point, format_size, hull
from lifeplus.base.errors import LifeError, Message, note, quoted
from lifeplus.base.quantities import counted, few_items, whole_number
from lifeplus.position.conversion import converted, homeless_states
from lifeplus.storage import BitPlanes, CellList, Cells, Points, States, algebra, box_around
from lifeplus.storage.soup import soup
from lifeplus.world import CUBES, SQUARES, Grid, World
from lifeplus.world.rules.rule import Rule, check_colours
from lifeplus.world.space import Space, parse_size

_SHIFT, _TURNS = Message("a shift"), Message("the number of turns")


class Placement(Enum):
    """Where a pattern goes when it is put on a board."""

    FIXED = auto()
    """It keeps its coordinates."""
    CENTRED = auto()
    """It is unplaced: its frame is centred, or goes to the board's top left corner if it has none or is too large."""
    CHESS = auto()
    """It keeps the names of its squares. Its frame is the board on which they were named."""


@dataclass(frozen=True, eq=False, repr=False)
class Arrangement:
    """Cells and their states as a file or an array gives them, with whatever it says about their world.

    Two are equal when their cells, states and coordinates are.
    """

    storage: Cells
    frame: Box | None = None
    """The box that the array's shape or the file's header gave. Cells may lie beyond it."""
    placement: Placement = Placement.FIXED
    world: World | None = None
    generation: int = 0
    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()
    states_under: Callable[[Rule], Mapping[int, int]] | None = None
    """An apgcode's dying states depend on its rule. Until the rule is known, this says what each state will become."""

    @classmethod
    def of(cls, other: "Arrangement", **changes: Any) -> Self:
        """Return a copy of `other` that is an instance of this class. `changes` gives new values to any fields."""
        copy = object.__new__(cls)  # a frozen dataclass's own `__init__` is slow, and checks nothing
        object.__setattr__(copy, "__dict__", vars(other) | changes)
        return copy

    @classmethod
    def from_array(cls, array: ArrayLike, origin: Sequence[int] | None = None) -> Self:
        """Make a pattern from an array of states, which is indexed [y, x] or [z, y, x].

        `origin` is the (x, y) or (x, y, z) of the array's first cell. Without it the pattern is unplaced.
        """
        states = as_states(array)
        if states.ndim not in (2, 3) or not states.size:
            raise LifeError("an array of cells has two or three axes and is not empty; this has shape {}", states.shape)
        _check_is_no_picture(states)
        corner = (0,) * states.ndim if origin is None else as_point(origin, states.ndim, Message("the origin"))
        cells = BitPlanes.from_array(states, corner)
        return cls(cells, cells.box.within_limits(), Placement.CENTRED if origin is None else Placement.FIXED)

    @classmethod
    def from_cells(cls, cells: Iterable[Sequence[int]], states: ArrayLike = 1) -> Self:
        """Make a pattern from rows (x, y) or (x, y, z), with one state for all the cells or a state for each.

        A cell that is given twice keeps its first state.
        """
        points = _as_points(cells)
        values = as_states(states)
        if values.shape not in ((), (len(points),)):
            raise LifeError("there are {} but {}", counted(len(points), "cell"), counted(values.size, "state"))
        values = np.broadcast_to(values, len(points))
        if bounds := box_around(points):
            bounds.within_limits()
        return cls(CellList.from_unsorted(points[values > 0], values[values > 0]))

    @classmethod
    def random(
        cls, size: str | Sequence[int | None], density: float = 0.5, seed: int | None = None, colours: int = 1
    ) -> Self:
        """Make an unplaced soup of (width, height) or (width, height, depth). A seed always gives the same soup."""
        sides = [side or 0 for side in parse_size(size)]
        if not min(sides, default=0):
            raise LifeError("a soup needs a size, such as 64x64")
        if not isinstance(density, Real) or not 0 <= density <= 1:
            raise LifeError("the density must be a number from 0 to 1, not {}", quoted(density))
        check_colours(colours)
        seed = int.from_bytes(os.urandom(16)) if seed is None else whole_number(seed, Message("the seed"))
        frame = Box.at([0] * len(sides), sides)
        return cls(soup(frame, float(density), int(colours), seed), frame, Placement.CENTRED)

    @property
    def grid(self) -> Grid:
        """The shape of the cells. Without a rule they are squares or cubes."""
        return self.rule.grid if self.rule else SQUARES if self.dimensions == 2 else CUBES

    @property
    def dimensions(self) -> int:
        return self.storage.dimensions

    @property
    def population(self) -> int:
        return self.storage.population

    @property
    def populations(self) -> dict[int, int]:
        """The number of cells in each state or colour that occurs."""
        return self.storage.state_counts()

    @property
    def bounds(self) -> Box | None:
        return self.storage.bounds

    @property
    def rule(self) -> Rule | None:
        return self.world.rule if self.world else None

    @property
    def space(self) -> Space | None:
        return self.world.space if self.world else None

    def cells(self) -> Points:
        """Rows (x, y) or (x, y, z) in reading order: least z, then y, then x."""
        return self.storage.listed().points.copy()

    def states(self) -> States:
        """The state of each of `cells()`."""
        return self.storage.listed().states.copy()

    def to_array(self, box: Sequence[Sequence[int]] | None = None) -> States:
        """Return the states within `box` = (first cell, last cell), indexed [y, x] or [z, y, x].

        The default box is the board, or else the frame. It is enlarged to hold any cells that lie beyond it.
        """
        area = hull((self.space and self.space.board) or self.frame, self.bounds) if box is None else self._as_box(box)
        if area is None:
            return np.zeros((0,) * self.dimensions, np.uint8)
        memory.require(area.volume * self.storage.planes, Message("a {} array", format_size(area.size)))
        return BitPlanes.window(self.storage, area).to_array()

    def shifted(self, *offset: int | Sequence[int]) -> Self:
        """Return the pattern moved by `dx, dy`, by `dx, dy, dz`, or by one offset. The result is placed."""
        by = as_point(offset[0] if len(offset) == 1 else offset, self.dimensions, _SHIFT)
        cells = algebra.shifted(self.storage, by)
        return self.of(self, storage=cells, frame=self.frame and self.frame.shifted(by), placement=Placement.FIXED)

    def normalized(self) -> Self:
        """Return the pattern unplaced and on no board, with a tight frame whose corner is the origin."""
        moved = self.shifted([-at for at in self.bounds.min]) if self.bounds else self
        world = self.world and self.world.without_edges
        return self.of(moved, frame=moved.bounds, placement=Placement.CENTRED, world=world)

    def rotated(self, turns: int = 1, axis: str = "z", *, about: Sequence[float] | None = None) -> Self:
        """Turn by quarters, clockwise as drawn. The point `about` stays in place, or else the frame's corner does."""
        pivot = _axis_number(axis, 3)
        if self.dimensions == 2 and pivot != 2:
            raise LifeError("a 2D pattern turns about the z axis only")
        across, down = (pivot + 1) % 3, (pivot + 2) % 3
        swapped = [k if k == pivot else across + down - k for k in range(self.dimensions)]
        turns = whole_number(turns, _TURNS, least=None) % 4
        mirrored = [[], [down], [across, down], [across]][turns]
        return self._rearranged(swapped if turns % 2 else range(self.dimensions), mirrored, about)

    def flipped(self, axis: str = "x", *, about: Sequence[float] | None = None) -> Self:
        """Mirror the cells: `x` swaps left and right, `y` top and bottom, and `z` the first sheet and the last.

        The mirror passes through the point `about`, or else through the middle of the frame.
        """
        return self._rearranged(range(self.dimensions), [_axis_number(axis, self.dimensions)], about)

    def _rearranged(self, axes: Sequence[int], mirrored: Sequence[int], about: Sequence[float] | None) -> Self:
        box = hull(self.frame, self.bounds)
        if box is None:
            return self
        size = box.size
        frame = Box.at(box.min, [size[axis] for axis in axes])
        image = self.of(self, storage=algebra.rearranged(self.storage, box, axes, mirrored), frame=frame)
        if about is None:
            return image
        pivot = _in_halves(about, self.dimensions)
        local = [2 * box.max[k] - pivot[k] if k in mirrored else pivot[k] - 2 * box.min[k] for k in axes]
        back = [at - 2 * corner - moved for at, corner, moved in zip(pivot, box.min, local, strict=True)]
        if any(halves % 2 for halves in back):
            raise LifeError(
                "a quarter turn is about the centre of a cell or a corner, and {} is neither", quoted(about)
            )
        return image.shifted([halves // 2 for halves in back])

    def cropped(self, box: Sequence[Sequence[int]]) -> Self:
        """Return the cells within `box` = (first cell, last cell), unmoved. The box becomes the frame."""
        frame = self._as_box(box)
        placement = Placement.FIXED if self.placement is Placement.CHESS else self.placement
        return self.of(self, storage=algebra.cropped(self.storage, frame), frame=frame, placement=placement)

    def _as_box(self, box: Sequence[Sequence[int]]) -> Box:
        if len(corners := few_items(box)) != 2:
            raise LifeError("a box is its first and last cell, as in ((0, 0), (9, 9)), not {}", quoted(box))
        area = Box(*(as_point(corner, self.dimensions, Message("a box's corner")) for corner in corners))
        if min(area.size) < 1:
            raise LifeError("the box's last cell {} comes before its first, {}", area.max, area.min)
        return area

    def _combined(self, other: "Arrangement", *, only_a: bool, both: bool, only_b: bool) -> Self:
        if not isinstance(other, Arrangement):
            return NotImplemented
        if self.dimensions != other.dimensions:
            raise LifeError("a 2D pattern and a 3D one cannot be combined")
        theirs = self._as_own(other) if only_b else other.storage
        cells = algebra.combined(self.storage, theirs, only_a=only_a, both=both, only_b=only_b)
        grows = self.placement is Placement.CENTRED and self.frame  # so that the whole result is centred
        frame = hull(self.frame, cells.bounds) if grows else self.frame
        return self.of(self, storage=cells, frame=frame, world=self._world_with(other) if only_b else self.world)

    def _world_with(self, other: "Arrangement") -> World | None:
        """Return the world that this pattern has once it holds cells of the other.

        With no rule of its own it takes the other's, if that is needed to tell marks or dying cells from live cells.
        """
        if self.world or not other.world or other.storage.planes == 1:
            return self.world
        has_dead_states = any(meaning.is_dead for meaning in other.world.rule.meanings[1:])
        return other.world.without_edges if has_dead_states else None

    def _as_own(self, other: "Arrangement") -> Cells:
        """Return the other pattern's cells in this rule's states. They keep their colours under a two-state rule."""
        if not (self.rule and other.rule) or (other.rule.colours > 1 and self.rule.states == 2):
            return other.storage
        is_refused_later = homeless_states(other.storage, other.rule, self.rule)
        return other.storage if is_refused_later else converted(other.storage, other.rule, self.rule)

    def __or__(self, other: "Arrangement") -> Self:
        return self._combined(other, only_a=True, both=True, only_b=True)

    def __and__(self, other: "Arrangement") -> Self:
        return self._combined(other, only_a=False, both=True, only_b=False)

    def __sub__(self, other: "Arrangement") -> Self:
        return self._combined(other, only_a=True, both=False, only_b=False)

    def __xor__(self, other: "Arrangement") -> Self:
        return self._combined(other, only_a=True, both=False, only_b=True)

    def __eq__(self, other: object) -> bool:
        return algebra.equal(self.storage, other.storage) if isinstance(other, Arrangement) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.storage.fingerprint())

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        extent = f" in {format_size(self.bounds.size)} at {self.bounds.min}" if self.bounds else ""
        return f"<{type(self).__name__}{name}: {counted(self.population, 'cell')}{extent}>"


@dataclass(frozen=True, eq=False, repr=False)
class Position(Arrangement):
    """Cells in a world at a generation. The engines and all analysis work on this, and `placed_in` makes one."""

    world: World = field(kw_only=True)

    @property
    def rule(self) -> Rule:
        return self.world.rule

    @property
    def space(self) -> Space:
        return self.world.space


SomeArrangement = TypeVar("SomeArrangement", bound=Arrangement)


def checked_pattern(value: object) -> Arrangement:
    """Return the value if it is a pattern, and otherwise raise LifeError."""
    if not isinstance(value, Arrangement):
        raise LifeError("a Pattern is needed, not {}; see lifeplus.load and parse", quoted(value))
    return value


def _axis_number(axis: str, dimensions: int) -> int:
    if not isinstance(axis, str) or axis not in list(AXES[:dimensions]):
        raise LifeError("the axis must be one of {}, not {}", ", ".join(AXES[:dimensions]), quoted(axis))
    return AXES.index(axis)


def as_point(values: object, dimensions: int, name: str) -> Point:
    numbers = few_items(values)
    if len(numbers) != dimensions:
        raise LifeError("{} needs {} coordinates, not {}", name, dimensions, quoted(values))
    each = _each_coordinate_of(name)
    return tuple([whole_number(number, each, least=None) for number in numbers])


@cache
def _each_coordinate_of(name: str) -> Message:
    return Message("each coordinate of {}", name)


def _in_halves(values: object, dimensions: int) -> list[int]:
    """Return twice each coordinate of a point. One that ends in a half is on the line between two cells."""
    numbers = few_items(values)
    if len(numbers) != dimensions or not all(isinstance(number, Real) and number % 0.5 == 0 for number in numbers):
        raise LifeError(
            "`about` needs {} coordinates, each a whole number or a half, not {}", dimensions, quoted(values)
        )
    return [int(2 * number) for number in numbers]


def _as_points(cells: Iterable[Sequence[int]]) -> Points:
    try:
        points = np.asarray(cells if isinstance(cells, np.ndarray) else list(cells))
    except (TypeError, ValueError, OverflowError):
        points = np.array(None)
    if points.shape == (0,):
        return np.empty((0, 2), np.int64)
    if points.ndim != 2 or points.shape[1] not in (2, 3) or not np.can_cast(points.dtype, np.int64):
        raise LifeError("cells are rows (x, y) or (x, y, z) of whole numbers, within 10^18 of the origin")
    return points.astype(np.int64)


def _check_is_no_picture(states: States) -> None:
    """Refuse or remark on a picture. Its last axis holds colour channels, so it looks like a volume 3 or 4 wide."""
    if states.ndim != 3 or states.shape[2] not in (3, 4):
        return
    advice = Message("for its cells, pass one channel as a mask, such as array[..., 0] > 127")
    if states.max() == 255:
        raise LifeError("an array of shape {} that holds 255 is a picture, not a volume; {}", states.shape, advice)
    is_grey = states.any() and (states[..., 1:3] == states[..., :1]).all()
    if min(states.shape[:2]) > 4 and (is_grey or states.max() > 127):
        note("The array of shape {} was taken for a volume. If it is a picture, {}.", states.shape, advice)


def as_array(array: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(array)
    except ValueError:
        raise LifeError("the rows of an array of cells must all have one length") from None


def as_states(array: ArrayLike) -> States:
    values = as_array(array)
    if values.dtype == np.uint8:
        return values
    if values.dtype.kind in "biuf":
        with np.errstate(invalid="ignore"):
            states = values.astype(np.uint8)
        if values.dtype == np.bool_ or (states == values).all():
            return states
    raise LifeError("states must be whole numbers from 0 to 255")
