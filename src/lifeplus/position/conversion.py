"""What cells become under another rule. Every change of rule goes through `converted`, so no dead cell comes alive."""

from lifeplus.base.errors import Message, note
from lifeplus.storage import Cells, algebra
from lifeplus.world.rules.rule import Meaning, Rule

_MARKS_DROPPED = Message("The marks were dropped, and the live cells kept.")
_LOSSES = {
    Meaning.COLOURED: Message("The new rule lacks some of the colours, so those cells became plain live cells."),
    Meaning.DYING: Message("The dying cells were dropped, since the new rule has no such states."),
    Meaning.LIVE_MARK: _MARKS_DROPPED,
    Meaning.DEAD_MARK: _MARKS_DROPPED,
    Meaning.BOUNDARY: Message(
        "The boundary cells were dropped, since the new rule has none. The game may go differently."
    ),
    Meaning.DEVICE: Message("The Investigator's special cells were dropped. The game may go differently."),
    Meaning.OWN: Message("Some cells were dropped, since the new rule has no states like theirs."),
}


def counterparts(old: Rule, new: Rule) -> dict[int, int]:
    """Map each state of `old` whose number changes under `new` to its number there."""
    numbers = {state: _counterpart(state, old, new) for state in range(old.top_state + 1)}
    return {state: number for state, number in numbers.items() if number != state}


def _counterpart(state: int, old: Rule, new: Rule) -> int:
    """The state of `new` that means what `state` means in `old`. Failing that, 1 for a live cell and 0 for any other.

    Only a rule table knows whether its own states are alive. So they keep their numbers unless that would make them
    live cells, and no other state above 1 becomes one of them.
    """
    before = old.meanings[state]
    after = new.meanings[state] if state <= new.top_state else None
    if after is before or (before is Meaning.OWN and after and not after.is_live):
        return state
    if before is Meaning.BOUNDARY and before in new.meanings:
        return new.meanings.index(before)
    return int(before.is_live)


def converted(cells: Cells, old: Rule, new: Rule) -> Cells:
    """Return the cells in the states of `new`, and give the user a note for each kind of cell that is lost.

    States that `old` does not have keep their numbers, since nothing says what they mean.
    """
    if cells.planes == 1 or old == new:
        return cells
    changes = counterparts(old, new)
    lost = [old.meanings[state] for state in cells.state_counts() if changes.get(state) in (0, 1)]
    for message in dict.fromkeys(_LOSSES[meaning] for meaning in lost):
        note(message)
    return algebra.with_states_changed(cells, changes)


def homeless_states(cells: Cells, old: Rule, new: Rule) -> list[int]:
    """Return the states among the cells whose counterparts under `new` could only be guessed.

    They are a table's own states that would be dropped, and colours that would join another player's.
    """
    if cells.planes == 1 or old == new:
        return []
    guessed = (Meaning.OWN, Meaning.COLOURED) if new.colours > 1 else (Meaning.OWN,)
    changed = counterparts(old, new)
    return [state for state in cells.state_counts() if state in changed and old.meanings[state] in guessed]
