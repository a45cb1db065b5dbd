"""The scenarios of Life+. All play the orthogonal algorithm between reflecting walls."""

from dataclasses import dataclass, replace
from itertools import product

from lifeplus.base.box import Point
from lifeplus.formats import chess
from lifeplus.position import Arrangement, Position, moved_into
from lifeplus.world import Edge, Space, World, WorldChoice
from lifeplus.world.rules import ORTHOGONAL

_CHIP_DENSITY = 0.25


@dataclass(frozen=True)
class Scenario:
    """A scenario starts from named `squares`, or from `chips` placed by coordinates, or else at random."""

    name: str
    about: str
    colours: int = 1
    number: int | None = None
    """The scenario's place in the game's menu for that many colours."""
    squares: str = ""
    chips: tuple[tuple[Point, int], ...] = ()
    side: int = 4
    best_generation: int = 0
    """The generation that a picture of the scenario shows."""

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def group(self) -> str:
        """The heading under which the lab lists the scenario."""
        return "fractal" if self.number is None else "one-colour" if self.colours == 1 else "two-colours"

    @property
    def is_random(self) -> bool:
        return not self.squares and not self.chips

    @property
    def world(self) -> World:
        return World(ORTHOGONAL.with_colours(self.colours), Space((self.side,) * 3, Edge.REFLECT))

    def pattern(self, seed: int = 0, density: float | None = None, choice: WorldChoice | None = None) -> Position:
        """The starting position. A random scenario fills its board, whose size `choice` may change."""
        if self.is_random:
            pattern = self._random(seed, _CHIP_DENSITY if density is None else density, choice or WorldChoice())
        elif self.squares:
            pattern = moved_into(chess.read(self.squares), self.world)
        else:
            points, colours = zip(*self.chips, strict=True)
            pattern = Position.of(Arrangement.from_cells(points, colours), world=self.world)
        return replace(pattern, name=self.name, comments=(self.about,))

    def _random(self, seed: int, density: float, choice: WorldChoice) -> Position:
        world = choice.over(WorldChoice.of(self.world)).resolved()
        size = [side or self.side for side in world.space.sizes]
        return moved_into(Arrangement.random(size, density, seed, world.rule.colours), world)


SCENARIOS = (
    Scenario("random", "Chips on random squares", 1, 0),
    Scenario("chain-4", "A straight chain of four chips", 1, 1, "Ba2 Bb2 Bc2 Bd2"),
    Scenario("single", "One chip", 1, 2, "Bb2"),
    Scenario("chain-2", "A straight chain of two chips", 1, 3, "Bb2 Bc2"),
    Scenario("diagonal-2", "Two chips on a long diagonal", 1, 4, "Bb2 Cc3"),
    Scenario("cube", "The central 2x2x2 cube", 1, 5, chips=tuple((point, 1) for point in product((-1, 0), repeat=3))),
    Scenario("duo-random", "Random squares in random colours", 2, 0),
    Scenario("duo-chains", "A white chain and a black one", 2, 1, "white: Ba2 Bb2 black: Cc3 Cd3"),
    Scenario("duo-singles", "A white chip and a black one, far apart", 2, 2, "white: Ab2 black: Dc3"),
    Scenario("duo-chain-2", "A chain of one white chip and one black", 2, 3, "white: Bb2 black: Bc2"),
    Scenario("duo-diagonal-2", "A white chip and a black one on a long diagonal", 2, 4, "white: Bb2 black: Cc3"),
    Scenario(
        "fractal-twins",
        "A white and a black chip grow the two halves of an octahedron of octahedra; see generation 47",
        colours=2,
        chips=(((-1, 0, 0), 1), ((1, 0, 0), 2)),
        side=129,
        best_generation=47,
    ),
    Scenario(
        "fractal-tetrahedron",
        "Four colours on the corners of a tetrahedron grow into one another; see generation 47",
        colours=4,
        chips=(((-8, -8, -8), 1), ((8, 8, -8), 2), ((8, -8, 8), 3), ((-8, 8, 8), 4)),
        side=129,
        best_generation=47,
    ),
    Scenario(
        "fractal-pinwheel",
        "Four colours round an axis share out a lattice of small octahedra; see generation 55",
        colours=4,
        chips=(((2, 1, 0), 1), ((-1, 2, 0), 2), ((-2, -1, 0), 3), ((1, -2, 0), 4)),
        side=129,
        best_generation=55,
    ),
)
