"""WireWorld and Langton's ant, with their states numbered as in Golly."""

from collections.abc import Sequence
from dataclasses import dataclass

from lifeplus.world.rules.neighbourhood import MOORE, VON_NEUMANN, Matrix
from lifeplus.world.rules.rule import Colour, Rule, colours_from
from lifeplus.world.rules.spelling import compact
from lifeplus.world.rules.stepping import DecisionTree

EMPTY, HEAD, TAIL, WIRE = range(4)
_HEADINGS = (0, -1), (1, 0), (0, 1), (-1, 0)
_FIRST_ANT = 2


@dataclass(frozen=True, repr=False)
class WireWorld(Rule):
    """An electron's head becomes its tail, and that becomes wire. Wire beside one or two heads becomes a head."""

    neighbourhood, states = MOORE, 4

    @classmethod
    def parse(cls, text: str) -> "WireWorld | None":
        return cls() if compact(text) == "WIREWORLD" else None

    def __str__(self) -> str:
        return "WireWorld"

    def _stepping(self) -> DecisionTree:
        def seen(so_far: tuple[int, int], k: int) -> list[tuple[int, int]]:
            own, heads = so_far
            return [(own, heads + (state == HEAD)) if k else (state, 0) for state in range(self.states)]

        def next_state(whole: tuple[int, int]) -> int:
            return HEAD if whole in ((WIRE, 1), (WIRE, 2)) else (EMPTY, TAIL, WIRE, WIRE)[whole[0]]

        return DecisionTree.folded(MOORE.with_centre, (0, 0), seen, next_state)

    @property
    def symmetries(self) -> Sequence[Matrix]:
        return MOORE.symmetries

    @property
    def palette(self) -> Sequence[Colour]:
        return colours_from("303030 0080ff ffffff ff8000")

    @property
    def state_names(self) -> Sequence[str]:
        return "empty", "electron head", "electron tail", "wire"


@dataclass(frozen=True, repr=False)
class LangtonsAnt(Rule):
    """An ant turns right on white and left on black, changes that square's colour, and steps. Ants that meet vanish.

    State 0 is white and 1 black. An ant is 2 plus its heading, clockwise from north, plus 4 on black.
    """

    neighbourhood, states = VON_NEUMANN, 10

    @classmethod
    def parse(cls, text: str) -> "LangtonsAnt | None":
        return cls() if "".join(filter(str.isalpha, compact(text))) == "LANGTONSANT" else None

    def __str__(self) -> str:
        return "Langtons-Ant"

    def _stepping(self) -> DecisionTree:
        def seen(so_far: tuple[int, ...], k: int) -> list[tuple[int, ...]]:
            """The square's next colour, and the headings of the ants that arrive."""
            if not k:
                return [(state if state < _FIRST_ANT else int(state < _FIRST_ANT + 4),) for state in range(self.states)]
            leaving = [None, None, *((heading + turn) % 4 for turn in (1, -1) for heading in range(4))]
            return [(*so_far, k - 1) if heading == k - 1 else so_far for heading in leaving]

        def next_state(whole: tuple[int, ...]) -> int:
            colour, *ants = whole
            return _FIRST_ANT + ants[0] + 4 * colour if len(ants) == 1 else colour

        nothing: tuple[int, ...] = ()
        return DecisionTree.folded([(0, 0), *((-x, -y) for x, y in _HEADINGS)], nothing, seen, next_state)

    @property
    def palette(self) -> Sequence[Colour]:
        return colours_from("f4f2ec 202020" + " e03020" * 4 + " ff9070" * 4)

    @property
    def state_names(self) -> Sequence[str]:
        ways = "north", "east", "south", "west"
        return "white", "black", *(f"ant heading {way} on {colour}" for colour in ("white", "black") for way in ways)
