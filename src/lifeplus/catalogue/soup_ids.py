"""The soups of a search, and the ids that name them: `soup:SEED:NUMBER,size=8x8,density=0.3,symmetry=mirror@WORLD`.

An id must give the same soup for ever. Options that have their defaults are left out, and the seed is percent-encoded.
"""

import math
import re
from dataclasses import dataclass, replace
from hashlib import sha256, shake_256
from urllib.parse import quote_from_bytes, unquote

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.box import Point, format_size
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.catalogue import soup_groups, soup_symmetries
from lifeplus.position import Arrangement
from lifeplus.world import USUAL_SOURCES, RuleSources, World, parse_world
from lifeplus.world.space import parse_soup_size

PREFIX = "soup:"

_SIDE = 16
_MOST_CELLS, _MOST_CELLS_ON_A_BOARD, _LONGEST_OPEN_SIDE = 1 << 18, 1 << 24, 4096
_ID = re.compile(
    PREFIX + r"([^:]*):([0-9]{1,19})(?:,size=([0-9x]+))?(?:,density=([-.e0-9]+))?(?:,symmetry=([-+\w]+))?@(.+)"
)


@dataclass(frozen=True)
class SoupSpec:
    """All that a numbered series of soups depends on."""

    world: World
    seed: str
    size: Point
    density: float = 0.5
    symmetry: str = "none"

    @classmethod
    def of(
        cls, world: World, seed: str, size: str | None = None, density: float | None = None, symmetry: str | None = None
    ) -> "SoupSpec":
        symmetry = symmetry or "none"
        sides = _usual_size(world, symmetry) if size is None else parse_soup_size(size, world.rule.dimensions)
        return cls(world, seed, sides, 0.5 if density is None else density, symmetry)

    def __post_init__(self) -> None:
        space, size = self.world.space, format_size(self.size)
        if (named := _catagolue_symmetry(self.world, self.symmetry)) and named.size != self.size:
            raise LifeError("the soups of the symmetry {} are {}, not {}", self.symmetry, format_size(named.size), size)
        if len(self.size) != space.dimensions:
            example = format_size((_SIDE,) * space.dimensions)
            raise LifeError("a soup for {} needs {} sides, as in {}", self.world.rule, space.dimensions, example)
        if any(side > (room or _LONGEST_OPEN_SIDE) for side, room in zip(self.size, space.sizes, strict=True)):
            where = (
                Message("the {} board", space.size_text)
                if space.board
                else Message("a search, whose soups are at most {} long", _LONGEST_OPEN_SIDE)
            )
            raise LifeError("a {} soup does not fit {}", size, where)
        if self.volume > (most := _MOST_CELLS_ON_A_BOARD if space.board else _MOST_CELLS):
            raise LifeError("a {} soup is too large to search: the limit here is {:,} cells", size, most)
        if re.search("[\ud800-\udc7f\udd00-\udfff]", self.seed):  # the other surrogates stand for bytes
            raise LifeError("the seed {} is not text", quoted(self.seed))
        if not 0 <= self.density <= 1:
            raise LifeError("the density must be a number from 0 to 1, not {:g}", self.density)
        if len(set(self.size[: (equal := soup_groups.equal_sides(self._moves))])) > 1:
            if equal == 3:
                raise LifeError("the symmetry {} needs a soup that is a cube, not {}", self.symmetry, size)
            raise LifeError("the symmetry {} needs a soup as wide as it is high, not {}", self.symmetry, size)

    @property
    def volume(self) -> int:
        return math.prod(self.size)

    def soup_id(self, number: int) -> str:
        size = f",size={format_size(self.size)}" * (self.size != _usual_size(self.world, self.symmetry))
        density = f",density={float(self.density)!r}" * (self.density != 0.5)
        symmetry = f",symmetry={self.symmetry}" * (self.symmetry != "none")
        return f"{PREFIX}{quote_from_bytes(self.seed_bytes, '')}:{number}{size}{density}{symmetry}@{self.world}"

    def pattern(self, number: int) -> Arrangement:
        cells = self.soups(range(number, number + 1))[0]
        return replace(Arrangement.from_array(cells), world=self.world, name=f"Soup {number}")

    def soups(self, numbers: range) -> NDArray[np.uint8]:
        """The states of those soups, indexed [soup, y, x] or [soup, z, y, x]."""
        if named := _catagolue_symmetry(self.world, self.symmetry):
            return named.soups(self._random_states(numbers, soup_symmetries.SIDE**2))
        cells = self._random_states(numbers, self.volume)
        if self.symmetry == soup_groups.MIXED:
            return soup_groups.mixed_soups(cells, numbers, self.size)
        if self._moves:
            return cells.take(soup_groups.originals(self._moves, self.size), axis=1)
        return cells.reshape(len(numbers), *self.size[::-1])

    def _random_states(self, numbers: range, volume: int) -> NDArray[np.uint8]:
        """Random states, indexed [soup, cell].

        A soup's bytes are the SHA-256 of the seed and number, and then the SHAKE-256 of that. They are read as
        big-endian 16-bit numbers, each of which gives 16 cells at density 1/2, least bit first, and otherwise one.
        """
        seed, fair = self.seed_bytes, self.density == 0.5
        digests = [sha256(b"%s%d" % (seed, number)).digest() for number in numbers]
        length = max(32, 2 * (-(-volume // 16) if fair else volume))
        streams = digests if length == 32 else [digest + shake_256(digest).digest(length - 32) for digest in digests]
        draws = np.frombuffer(b"".join(streams), ">u2").reshape(len(numbers), length // 2).astype("<u2")
        alive = np.unpackbits(draws.view(np.uint8), axis=1, bitorder="little") if fair else draws < self.density * 2**16
        cells = np.ascontiguousarray(alive[:, :volume], np.uint8)
        if (colours := self.world.rule.soup_states) > 1:
            paint = b"".join(shake_256(digest + b"colours").digest(volume) for digest in digests)
            cells *= np.frombuffer(paint, np.uint8).reshape(cells.shape) % np.uint8(colours) + 1
        return cells

    @property
    def difference_from_catagolue(self) -> str | None:
        """Why this seed gives other soups on Catagolue, or None if it does not or Catagolue has no such soups."""
        is_usual = self.symmetry == "none" and self.size == (_SIDE, _SIDE)
        if self.density != 0.5 or not (is_usual or _catagolue_symmetry(self.world, self.symmetry)):
            return None
        if self.seed.startswith("@"):
            return Message("it drops the @ from the start of a seed")
        if self.seed.startswith("l_") and soup_symmetries.plain_name(self.symmetry) == "C2_2":
            return Message("it transposes the square of C2_2 differently for a seed that starts with l_")
        return None

    @property
    def seed_bytes(self) -> bytes:
        return self.seed.encode(errors="surrogateescape")

    @property
    def _moves(self) -> str:
        return soup_groups.groups(len(self.size)).get(self.symmetry, "")


def parse_soup_id(text: str, sources: RuleSources = USUAL_SOURCES) -> tuple[SoupSpec, int]:
    if not (match := _ID.fullmatch(text.strip())):
        raise LifeError("a soup's id looks like {}seed:123@B3/S23, not {}", PREFIX, quoted(text))
    seed, number, size, density, symmetry, world = match.groups()
    try:
        share = float(density or 0.5)
    except ValueError:
        raise LifeError("the density must be a number from 0 to 1, not {}", quoted(density)) from None
    seed = unquote(seed, errors="surrogateescape")
    return SoupSpec.of(parse_world(world, sources), seed, size, share, symmetry), int(number)


def _usual_size(world: World, symmetry: str) -> Point:
    named = _catagolue_symmetry(world, symmetry)
    return named.size if named else tuple(side or _SIDE for side in world.space.sizes)


def _catagolue_symmetry(world: World, symmetry: str) -> soup_symmetries.Symmetry | None:
    """Catagolue's symmetry of that name, or None for one of our own, which fit a soup of any size."""
    if symmetry in (own := (*soup_groups.groups(world.rule.dimensions), soup_groups.MIXED)):
        return None
    if named := soup_symmetries.symmetry_named(symmetry, world.rule.grid):
        return named
    names = ", ".join([*own, *soup_symmetries.names_on(world.rule.grid)])
    raise LifeError("under {} the symmetry must be one of {}, not {}", world.rule, names, quoted(symmetry))
