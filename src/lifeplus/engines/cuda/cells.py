"""Cells that lie on the device, and are counted, compared and viewed there."""

import math
from collections.abc import Callable, Iterator
from functools import cache, cached_property, wraps
from importlib import resources
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from lifeplus.base import memory
from lifeplus.base.box import Box, Point, added, subtracted
from lifeplus.base.errors import Message
from lifeplus.engines.cuda.device import DeviceArray, DeviceError, device
from lifeplus.engines.cuda.replay import Replay
from lifeplus.storage import BitPlanes, Cells, bits, density, fingerprint
from lifeplus.storage.cells import Counts, States, Words

_BITS = _MARGIN = 32  # as in board.cu
_AXES = 3  # a 2D board is one sheet
_TILE_ROWS = 64
_ANY_STATE = 0
_HIGHEST_LEVEL = 60  # coordinates are below 2^60, so higher levels have the same blocks
_SLAB_CELLS = 1 << 28

Method = TypeVar("Method", bound=Callable[..., Any])


class DeviceBoard(NamedTuple):
    """How a board lies in the device's memory. The fields are those of `Board` in board.cu."""

    width: int
    height: int
    depth: int
    planes: int
    stride: int

    @classmethod
    def of(cls, box: Box, planes: int) -> "DeviceBoard":
        width, height, depth = _in_3d(box.size, 1)
        return cls(width, height, depth, planes, 4 * -(-(width + 2 * _MARGIN) // (4 * _BITS)))

    @property
    def rows(self) -> int:
        return self.planes * self.depth * self.height

    @property
    def nbytes(self) -> int:
        return 4 * self.rows * self.stride


class _Tiling(NamedTuple):
    """The tiles that a kernel reads. The fields are those of `Tiling` in readings.cu."""

    corner: Point
    tile: tuple[int, int]
    counts: Point


class _Blocks(NamedTuple):
    """The blocks that `count_blocks` counts in. The fields are those of `Blocks` in readings.cu."""

    corner: Point
    level: int
    across: int
    down: int


class _Measures(NamedTuple):
    population: int
    most: Point
    least: Point


def _or_on_host(method: Method) -> Method:
    """Make a method, or a property's getter, use the copy on the host if the device is full or has failed."""

    @wraps(method)
    def answer(cells: "DeviceCells", *arguments: object, **keywords: object) -> object:
        try:
            with device().working():
                return method(cells, *arguments, **keywords)
        except DeviceError:
            member = getattr(cells.on_host, method.__name__)
            return member(*arguments, **keywords) if callable(member) else member

    return cast(Method, answer)


class DeviceCells(BitPlanes):
    """Bit planes on the device. The inherited methods read `words`, which fetches a copy to the host."""

    def __init__(self, buffer: DeviceArray, box: Box, planes: int, replay: Replay) -> None:
        self.buffer, self.box, self.replay = buffer, box, replay
        self.dimensions, self.planes = len(box.min), planes
        self.board = DeviceBoard.of(box, planes)

    def _read(
        self, kernel: str, box: Box, tile: tuple[int, int], result: DeviceArray, *more: DeviceArray | int
    ) -> None:
        """Launch a kernel of readings.cu, with a thread for each tile of the box."""
        counts = tuple(-(-side // step) for side, step in zip(_in_3d(box.size, 1), (*tile, 1), strict=True))
        tiling = device().record(_Tiling(self._local(box.min), tile, counts))
        arguments = device().record(self.board), self.buffer, tiling, result, *more
        device().kernel(readings_source(), kernel).launch(math.prod(counts), *arguments)

    def _local(self, point: Point) -> Point:
        return _in_3d(subtracted(point, self.box.min), 0)

    def _totals(self, kernel: str, count: int, *more: DeviceArray | int) -> list[int]:
        result = device().zeros(count, np.uint64)
        self._read(kernel, self.box, (_BITS, _TILE_ROWS), result, *more)
        return list(result.get().tolist())

    def _measured(self, state: int) -> _Measures:
        population, *ends = self._totals("measure", 1 + 2 * _AXES, state)
        return _Measures(population, tuple(ends[:_AXES]), tuple(~at % (1 << 64) for at in ends[_AXES:]))

    @cached_property
    def _measures(self) -> _Measures:
        return self._measured(_ANY_STATE)

    @cached_property
    @_or_on_host
    def population(self) -> int:
        return self._measures.population

    @cached_property
    @_or_on_host
    def bounds(self) -> Box | None:
        corners = (added(self.box.min, end[: self.dimensions]) for end in (self._measures.least, self._measures.most))
        return Box(*corners) if self.population else None

    @property
    def nbytes(self) -> int:
        return self.board.nbytes

    @_or_on_host
    def state_counts(self) -> dict[int, int]:
        counts = {state: self._measured(state).population for state in range(1, 1 << self.planes)}
        return {state: count for state, count in counts.items() if count}

    @_or_on_host
    def fingerprint(self) -> int:
        return fingerprint.moved(self._totals("fingerprint", 1)[0], self.box.min)

    @_or_on_host
    def has_same_words(self, other: BitPlanes) -> bool:
        if isinstance(other, DeviceCells):
            return not self._totals("compare", 1, other.buffer)[0]
        return super().has_same_words(other)

    @cached_property
    def on_host(self) -> BitPlanes:
        """A copy in the host's memory. Fetching it takes none of the device's."""
        memory.require(self.nbytes, Message("a copy of the board"))
        words = np.empty((self.planes, *self.box.size[:0:-1], self.board.stride), np.uint32)
        skipped = _MARGIN // _BITS  # so that each row starts at its first cell
        try:
            with device().working():
                self.buffer[skipped:].get(out=words.reshape(-1)[:-skipped])
        except DeviceError:
            return BitPlanes(self.replay.on_processor().words, self.box)
        return BitPlanes(words.view(np.uint64)[..., : bits.words_for(self.box.size[0])], self.box)

    @property
    def words(self) -> Words:  # type: ignore[override]
        return self.on_host.words

    @_or_on_host
    def paint(self, words: Words, box: Box) -> None:
        for slab in _slabs(common) if (common := self.box.overlap(box)) else ():
            shape = (self.planes, *bits.word_shape(slab))
            result = device().zeros(2 * math.prod(shape))
            self._read("window", Box.at(slab.min, (64 * shape[-1], *slab.size[1:])), (_BITS, 1), result)
            BitPlanes(result.get().view(np.uint64).reshape(shape), slab).paint(words, box)

    @_or_on_host
    def block_counts(self, grid: Box, level: int, state: int | None = None) -> Counts:
        level = min(level, _HIGHEST_LEVEL)
        return self._counts(density.cells_of(grid, level), level, state)

    @_or_on_host
    def top_states(self, box: Box, level: int) -> States:
        level = min(level, _HIGHEST_LEVEL)
        tops = np.zeros([(side - 1 >> level) + 1 for side in box.size[::-1]], np.uint8)
        for state in self.state_counts():
            tops[self._counts(box, level, state) > 0] = state
        return tops

    def _counts(self, box: Box, level: int, state: int | None) -> Counts:
        """Count the cells in each block. The first block starts at the corner of the box."""
        sides = [(side - 1 >> level) + 1 for side in box.size]
        result = device().zeros(math.prod(sides), np.uint64)
        if common := self.box.overlap(box):
            tile = min(1 << level, _BITS), min(1 << level, _TILE_ROWS)
            before = [offset % step for offset, step in zip(subtracted(common.min, box.min), tile, strict=False)]
            tiled = Box(subtracted(common.min, (*before, 0)[: self.dimensions]), common.max)
            blocks = device().record(_Blocks(self._local(box.min), level, across=sides[0], down=sides[1]))
            self._read("count_blocks", tiled, tile, result, blocks, state or _ANY_STATE)
        return np.asarray(result.get().view(np.int64).reshape(sides[::-1]))

    def shifted(self, offset: Point) -> "DeviceCells":
        return DeviceCells(self.buffer, self.box.shifted(offset), self.planes, self.replay)

    def detached(self) -> BitPlanes:
        try:
            with device().working():
                return DeviceCells(device_copy(self, self.box, self.planes), self.box, self.planes, self.replay)
        except DeviceError:
            return self.on_host

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the copy on the host, since another process may have no device."""
        return BitPlanes, (self.words, self.box)


def device_copy(cells: Cells, box: Box, planes: int) -> DeviceArray:
    """Return a new buffer on the device that holds the cells, with empty margins."""
    board, corner = DeviceBoard.of(box, planes), (box.min[0] - _MARGIN, *box.min[1:])
    whole, buffer = Box.at(corner, (_BITS * board.stride, *box.size[1:])), device().zeros(board.nbytes // 4)
    if isinstance(cells, DeviceCells) and cells.planes <= planes:
        cells._read("window", whole, (_BITS, 1), buffer)
        return buffer
    for slab in _slabs(whole):
        for plane, words in enumerate(BitPlanes.window(cells, slab, planes).words):
            layer = plane * box.size[-1] + slab.min[-1] - box.min[-1]
            start = layer * words[0].nbytes // 4
            buffer[start : start + words.nbytes // 4].set(words.view(np.uint32).ravel())
    return buffer


@cache
def readings_source() -> str:
    bases = zip("XYZ", fingerprint.BASES, strict=True)
    head = "".join(f"constexpr Bits BASE_{axis} = {base}ull;\n" for axis, base in bases)
    head += f"constexpr int ANY_STATE = {_ANY_STATE};\n"
    return head + (resources.files(__package__) / "readings.cu").read_text("utf-8")


def _slabs(box: Box) -> Iterator[Box]:
    """Split a box into a few layers at a time, so that copying needs no room for another whole board."""
    depth = max(1, _SLAB_CELLS * box.size[-1] // box.volume)
    for first in range(box.min[-1], box.max[-1] + 1, depth):
        yield Box((*box.min[:-1], first), (*box.max[:-1], min(first + depth - 1, box.max[-1])))


def _in_3d(point: Point, z: int) -> Point:
    return (*point, z)[:3]
