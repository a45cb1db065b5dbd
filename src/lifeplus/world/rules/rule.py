"""Rule: the questions that every rule can answer. Code outside a family asks a rule nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from numbers import Real

from lifeplus.base.errors import RuleError, quoted
from lifeplus.world.grids import Grid, Matrix
from lifeplus.world.rules.counting import Counting
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.stepping import Stepping

MAX_STATES = 256
COLOUR_NAMES = ("white", "black", "red", "blue")

Colour = tuple[int, int, int]


class Meaning(Enum):
    """What a state stands for. `position/conversion.py` uses this to carry cells from one rule to another."""

    EMPTY = auto()
    LIVE = auto()
    """State 1 of every rule."""
    COLOURED = auto()
    """A live cell in a colour other than the first."""
    DYING = auto()
    LIVE_MARK = auto()
    """A live cell that carries a mark."""
    DEAD_MARK = auto()
    """A dead cell that carries a mark, such as the trail of a ship."""
    BOUNDARY = auto()
    """A dead cell that never changes, and kills the live cells beside it."""
    DEVICE = auto()
    """One of Investigator's other special cells, which act on their neighbours."""
    OWN = auto()
    """A state whose meaning only its rule's table knows, such as WireWorld's wire. It may be alive or dead."""

    @property
    def is_live(self) -> bool:
        return self in (Meaning.LIVE, Meaning.COLOURED, Meaning.LIVE_MARK)

    @property
    def is_dead(self) -> bool:
        return not self.is_live and self is not Meaning.OWN


class Rule(ABC):
    """An immutable value. Two rules are equal if they behave alike and are spelled alike. A rule knows no board.

    A subclass must give `neighbourhood`, `states` and the abstract methods. The other members have safe defaults: for
    example, a rule has no symmetry unless it says so.
    """

    neighbourhood: Neighbourhood
    states: int
    """The number of states, including the empty state 0. Colours are not counted."""
    colours: int = 1
    """If there is more than one colour, the states from 1 to `colours` are the colours of a live cell."""
    palette: Sequence[Colour] | None = None
    """A colour for each state from 0, if the rule has colours of its own."""
    state_names: Sequence[str] | None = None
    """A name for each state from 0, if the rule names any. A name may be empty."""
    definition: str | None = None
    """The text of the rule's file, if it has one. The text must be saved or sent wherever the rule's name is."""

    @abstractmethod
    def __str__(self) -> str:
        """The canonical spelling, which `parse_rule` reads."""

    @abstractmethod
    def _stepping(self) -> Stepping:
        """Describe how a cell's next state is found, in one of the forms that engines run."""

    @cached_property
    def stepping(self) -> Stepping:
        return self._stepping()

    @property
    def counting(self) -> Counting | None:
        """How the rule counts a cell's neighbours, if it is a rule of birth and survival."""
        return None

    @property
    def grid(self) -> Grid:
        return self.neighbourhood.grid

    @property
    def dimensions(self) -> int:
        return self.grid.dimensions

    @property
    def reach(self) -> int:
        """The distance from a cell to its farthest neighbour, along any one axis."""
        return self.neighbourhood.reach

    @property
    def top_state(self) -> int:
        return max(self.states - 1, self.colours)

    @property
    def live_states(self) -> Collection[int]:
        """The states that a cell's neighbours may be able to tell from an empty cell. Any others are dying."""
        return range(1, self.top_state + 1)

    @cached_property
    def meanings(self) -> Sequence[Meaning]:
        """What each state stands for, from state 0."""
        visible = Meaning.COLOURED if self.colours > 1 else Meaning.OWN
        higher = (visible if state in self.live_states else Meaning.DYING for state in range(2, self.top_state + 1))
        return Meaning.EMPTY, Meaning.LIVE, *higher

    @property
    def unmarked(self) -> "Rule":
        """The rule to which this one adds marks, or else this rule itself."""
        return self

    def simplest_for(self, states: Collection[int]) -> "Rule":
        """The rule with the fewest marks in which a pattern of those states has the same live cells for ever."""
        return self

    @property
    def soup_states(self) -> int:
        """The highest state that a cell of a random soup can have."""
        return len(self.unmarked.live_states)

    @property
    def has_dying_states(self) -> bool:
        return len(self.live_states) < self.top_state

    @property
    def strobes(self) -> bool:
        """Whether the background is empty at even generations and full at odd ones."""
        return False

    @property
    def background_period(self) -> int:
        """Two generations can be the same only if they are a multiple of this far apart."""
        return 2 if self.strobes else 1

    @property
    def planes(self) -> int:
        """The number of bits that a cell takes in an engine.

        If the rule strobes, an engine holds a cell in state 1 at even generations, and in state 2 at odd ones.
        """
        return 2 if self.strobes else self.top_state.bit_length()

    @property
    def symmetries(self) -> Sequence[Matrix]:
        """The rotations and reflections under which patterns behave the same, starting with the identity."""
        return self.grid.symmetries[:1]

    @property
    def least_side(self) -> int:
        """The fewest cells that a board may have along each axis."""
        return 1

    @property
    def alternates(self) -> bool:
        """Whether a cell's neighbours depend on the parity of x + y, as for triangles that point up and down."""
        return False

    @property
    def has_b1(self) -> bool:
        """Whether one live neighbour gives birth. Nearly every pattern then grows, so growth is not remarkable."""
        return False

    @property
    def golly_3d(self) -> str | None:
        """The rule as Golly's 3D script spells it, without colours, if that script can play it."""
        return None

    def with_colours(self, colours: int) -> "Rule":
        if colours != self.colours:
            raise RuleError("the rule {} cannot be played in colours", self)
        return self

    @property
    def uncoloured(self) -> "Rule":
        return self if self.colours == 1 else self.with_colours(1)

    def check_reflection(self) -> None:
        """Raise RuleError unless the rule says what becomes of a birth beyond a reflecting wall."""
        raise RuleError("reflection needs a rule of birth and survival")

    def __repr__(self) -> str:
        return f"<Rule {self}>"


@dataclass(frozen=True, repr=False)
class TableRule(Rule):
    """A rule that is spelled by a name and looks up each next state, such as a rule file, JvN29 or LifeHistory.

    Two are equal if they have the same name and the same `definition`.
    """

    name: str
    states: int = field(compare=False)
    neighbourhood: Neighbourhood = field(compare=False)
    table: Stepping | Callable[[], Stepping] = field(compare=False)
    """The stepping, or a function that builds it when it is first needed."""
    symmetries: Sequence[Matrix] = field(default=(((1, 0), (0, 1)),), compare=False)
    palette: Sequence[Colour] | None = field(default=None, compare=False)
    state_names: Sequence[str] | None = field(default=None, compare=False)
    definition: str | None = field(default=None, hash=False)

    def __str__(self) -> str:
        return self.name

    def _stepping(self) -> Stepping:
        return self.table if isinstance(self.table, Stepping) else self.table()


def check_states(states: int) -> None:
    if not 2 <= states <= MAX_STATES:
        raise RuleError("a rule has 2 to {} states, not {}", MAX_STATES, states)


def check_colours(colours: int) -> None:
    if not isinstance(colours, Real) or colours not in (1, 2, 4):
        raise RuleError("a game has 1, 2 or 4 colours, not {}", quoted(colours))


def colours_for(top_state: int) -> int:
    """The least number of colours, out of 1, 2 and 4, that includes that state."""
    return top_state if top_state <= 2 else 4


def colours_from(text: str) -> tuple[Colour, ...]:
    """Read colours that are written as words such as `ff8000`."""
    return tuple((red, green, blue) for red, green, blue in map(bytes.fromhex, text.split()))
