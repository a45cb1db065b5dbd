"""Why a cell changes or stays as it is, in plain words.

What happens to the cell is always read from a `ComingStep`. This module only finds the words for the reason.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from lifeplus.base.box import Box, Point
from lifeplus.base.errors import Message, listed
from lifeplus.base.quantities import counted
from lifeplus.position import Position
from lifeplus.simulation.coming_step import ComingStep, Fate
from lifeplus.storage import Points
from lifeplus.world import Edge, squares
from lifeplus.world.rules.counting import Counting
from lifeplus.world.rules.rule import COLOUR_NAMES, Meaning
from lifeplus.world.rules.sums import Sums

_VERDICTS = {
    Fate.STAYS_DEAD: Message("stays dead"),
    Fate.BORN: Message("is born"),
    Fate.DIES: Message("dies"),
    Fate.SURVIVES: Message("survives"),
}


@dataclass
class Explanation:
    fate: Fate = Fate.STAYS_DEAD
    next_state: int = 0
    count: int | None = None
    """The count that decides the cell's fate, or None if no count does."""
    neighbours: list[Point] = field(default_factory=list)
    """The cells at which the rule looks. Those across a seam are given where they lie on the board."""
    counted: list[Point] = field(default_factory=list)
    """The neighbours that add to the count, and the parents of any births that a wall reflects to the cell."""
    bounces: list[tuple[Point, Point]] = field(default_factory=list)
    """Each imaginary birth that concerns the cell, with the cell to which it bounces."""
    sentences: list[Message] = field(default_factory=list)


def explained(position: Position, cell: Point) -> Explanation:
    """Explain what the next step does to a cell, or to a place just beyond a reflecting wall."""
    Box(cell, cell).within_limits()
    explainer = _Explainer(position, cell)
    if explainer.is_on_board:
        explainer.explain_cell()
    else:
        explainer.explain_place_off_board()
    return explainer.result


def place_name(position: Position, cell: Point) -> str:
    """Return a cell's chess name if it has one, and otherwise its coordinates."""
    board = position.space.board
    if board and squares.covers(board) and board.holds(Box(cell, cell)):
        return squares.square_name(squares.index_of(cell, board))
    return str(cell)


class _Explainer:
    def __init__(self, position: Position, cell: Point) -> None:
        self.position, self.rule, self.space, self.cell = position, position.rule, position.space, cell
        nearest = tuple(np.clip(cell, *self.space.spanned(Box(cell, cell))).tolist())
        self.is_on_board = nearest == cell
        self.step = ComingStep(position, Box(nearest, nearest))
        self.result = Explanation()
        self.say = self.result.sentences.append

    def explain_cell(self) -> None:
        step, result, counting = self.step, self.result, self.rule.counting
        state, result.next_state, result.fate = step.before.item(), step.after.item(), Fate(step.fates.item())
        around = self._around(self.cell)
        result.neighbours = self._on_board(around)
        beside = {self.rule.meanings[other] for other in step.states_at(around).tolist()}
        meaning = self.rule.meanings[state]
        if Meaning.BOUNDARY in beside and result.fate is Fate.DIES:
            self.say(Message("This cell is alive, but a boundary cell beside it kills it."))
        elif counting is None or step.counts is None or Meaning.BOUNDARY in {meaning, *beside}:
            self._by_table(state, around)
        elif meaning in (Meaning.DYING, Meaning.OWN):
            self.say(Message("This cell is dying, so its neighbours do not matter."))
            self._change_of_state(state)
        else:
            self._by_count(counting, step.counts.item(), around)
            if self.rule.colours == 1 and self.rule.top_state > 1 and result.next_state not in (0, 1, state):
                self._change_of_state(state)
        self._parents_and_reflections(around)

    def explain_place_off_board(self) -> None:
        births = [bounce for bounce in self._bounces() if bounce[0] == self.cell]
        if not births:
            return self.say(Message("This place is off the board."))
        ((_, target),), around = births, self._around(self.cell)
        self.result.bounces, self.result.neighbours = births, self._on_board(around)
        self.result.counted = self._live(around)
        self.say(Message("This place is beyond the wall, and has {}.", _live_neighbours(len(self.result.counted))))
        name = place_name(self.position, target)
        if self.step.states_at(np.array([target])).item():
            return self.say(Message("An imaginary birth here bounces to {}, which is not empty, and is lost.", name))
        return self.say(Message("An imaginary birth here bounces to {}.", name))

    def _around(self, cell: Point) -> Points:
        """Return the places of a cell's neighbours in reading order. Some may lie past an edge."""
        if (counting := self.rule.counting) is None:
            return np.asarray(np.array(self.rule.neighbourhood.offsets) + cell)
        is_upside_down = self.rule.alternates and self.step.is_odd(np.array(cell))
        offsets = np.argwhere(counting.weights[::-1] if is_upside_down else counting.weights)[:, ::-1] - self.rule.reach
        return np.asarray(offsets + cell)

    def _on_board(self, places: Points) -> list[Point]:
        cells = self.space.wrapped(places)
        return [*map(tuple, cells[self.space.holds(cells)].tolist())]

    def _live(self, places: Points) -> list[Point]:
        is_live = np.array([meaning.is_live for meaning in self.rule.meanings])
        return self._on_board(places[is_live[self.step.states_at(places)]])

    def _by_table(self, state: int, around: Points) -> None:
        self.result.counted = self._on_board(around[self.step.states_at(around) > 0])
        if self.rule.counting:
            self.say(Message("A special cell lies here or beside this cell, so the rule's table decides."))
        else:
            self.say(Message("The rule's table decides, by the states of this cell and its neighbours."))
        self._change_of_state(state)

    def _change_of_state(self, state: int) -> None:
        if state == self.result.next_state:
            self.say(Message("It stays in state {}.", self._state_name(state)))
        else:
            self.say(
                Message("It goes from state {} to state {}.", *map(self._state_name, (state, self.result.next_state)))
            )

    def _state_name(self, state: int) -> str:
        names = self.rule.state_names
        return f"{state} ({names[state]})" if names and names[state] else str(state)

    def _by_count(self, counting: Counting, count: int, around: Points) -> None:
        """Say what the rule makes of the count. Under birth on 0, this speaks of true cells, not drawn ones."""
        fate: Fate = Fate.STAYS_DEAD if self.result.fate is Fate.REFLECTED else self.result.fate
        adds = np.take(counting.values, self.step.states_at(around)) != 0
        if counting.hides_background:
            is_full = not self.rule.strobes or self.position.generation % 2 == 1
            fate = Fate(fate ^ (2 * is_full + (is_full != self.rule.strobes)))
            if is_full:
                count, adds = counting.values[1] * int(counting.weights.sum()) - count, ~adds
            background = Message("alive") if is_full else Message("dead")
            self.say(Message("The board shows the cells that differ from the background, which is now {}.", background))
        self.result.count, self.result.counted = count, self._on_board(around[adds])
        is_alive = fate in (Fate.DIES, Fate.SURVIVES)
        subject = Message("This cell is alive") if is_alive else Message("This cell is dead")
        if counting.is_weighted:
            self.say(Message("{}, and the weighted sum of its neighbours is {}.", subject, count))
        else:
            self.say(Message("{}, and has {}.", subject, _live_neighbours(count)))
        self.say(_clause(counting, fate, adds.tolist()))

    def _bounces(self) -> list[tuple[Point, Point]]:
        if self.space.edge is not Edge.REFLECT:
            return []
        births = self.step.without_walls.points
        births = births[~self.space.holds(births)]
        return [*zip(map(tuple, births.tolist()), map(tuple, self.space.bounced(births).tolist()), strict=True)]

    def _parents_and_reflections(self, around: Points) -> None:
        result = self.result
        result.bounces = [bounce for bounce in self._bounces() if bounce[1] == self.cell]
        births = counted(len(result.bounces), "imaginary birth")
        if result.fate is Fate.REFLECTED:
            self.say(Message("But the wall reflects {} here, so it is born after all.", births))
            parents = [*dict.fromkeys(one for birth, _ in result.bounces for one in self._live(self._around(birth)))]
            result.counted += [parent for parent in parents if parent not in result.counted]
            self._parents(parents)
            if self.rule.colours > 1:
                self.say(Message("It takes its colour from the reflected births, and is {}.", self._next_colour))
            return
        if result.fate is Fate.BORN and result.count and (self.rule.colours > 1 or self.space.edge is Edge.REFLECT):
            self._parents(self._live(around))
            self._inherited_colour(self._live(around))
        if result.bounces:
            self.say(Message("The wall also reflects {} here, to no effect.", births))

    def _colours_of(self, cells: list[Point]) -> list[int]:
        return [int(state) for state in self.step.states_at(np.array(cells))]

    def _parents(self, parents: list[Point]) -> None:
        """Name the parents by colour. On a board whose squares have no names, count them instead."""
        is_named = squares.covers(self.space.board)
        groups: dict[int, list[str]] = {}
        for parent, colour in zip(parents, self._colours_of(parents), strict=True):
            groups.setdefault(colour, []).append(place_name(self.position, parent))
        if self.rule.colours > 1:
            shown = {colour: " ".join(names) if is_named else len(names) for colour, names in sorted(groups.items())}
            self.say(Message("Parents: {}.", listed(Message("{} {}", _colour(key), shown[key]) for key in shown)))
        elif is_named:
            self.say(Message("Parents: {}.", " ".join(groups[1])))

    @property
    def _next_colour(self) -> Message:
        return _colour(self.result.next_state)

    def _inherited_colour(self, parents: list[Point]) -> None:
        if self.rule.colours == 1:
            return
        votes = Counter(self._colours_of(parents))
        if self.result.next_state not in votes:
            self.say(Message("Three different colours give the fourth, so it is {}.", self._next_colour))
        elif [*votes.values()].count(max(votes.values())) > 1:
            self.say(Message("The colours tie, so the first in reading order wins, and it is {}.", self._next_colour))
        else:
            self.say(Message("It takes the commonest colour, and is {}.", self._next_colour))


def _colour(state: int) -> Message:
    return Message(COLOUR_NAMES[state - 1])


def _live_neighbours(count: int) -> Message:
    return counted(count, "live neighbour")


def _clause(counting: Counting, fate: Fate, live: list[bool]) -> Message:
    """Quote the part of the rule that gives this fate. `live` says which neighbours are alive, in reading order."""
    is_alive, verdict = fate in (Fate.DIES, Fate.SURVIVES), _VERDICTS[fate]
    if not (counts := counting.survival if is_alive else counting.birth):
        nothing = (
            Message("Under this rule no cell survives") if is_alive else Message("Under this rule no cell is born")
        )
        return Message("{}, so this one {}.", nothing, verdict)
    if counting.shape_name:
        name = counting.shape_name(sum(1 << k for k, is_live in enumerate(live) if is_live))
        return Message("The rule goes by where they lie: in this shape{} the cell {}.", name and f" ({name})", verdict)
    if is_alive:
        return Message("A cell survives if that number is {}, so this one {}.", _alternatives(counts), verdict)
    return Message("A cell is born if that number is {}, so this one {}.", _alternatives(counts), verdict)


def _alternatives(counts: Sums) -> Message:
    """Spell counts as in `3`, `2 or 3`, and `1, 3 or 5 to 8`."""
    *others, last = (
        part for run in counts for part in ([Message("{} to {}", run[0], run[-1])] if len(run) > 2 else map(str, run))
    )
    return Message("{} or {}", listed(others), last) if others else Message("{}", last)
