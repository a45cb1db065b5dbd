"""A rule's character, and how many soups it is worth. Both follow from its tally alone, and so are repeatable."""

from dataclasses import dataclass

from lifeplus.formats.apgcode import is_ship
from lifeplus.search.tally import EXTINCT, GROWING, UNSETTLED, Tally

DYING, STABLE, EXPLOSIVE = "dying", "stable", "explosive"

FIRST_ROUND, _ROUND_FACTOR = 4, 4  # Rounds end after 4 soups, 16, 64 and so on.
_ENDLESS_BY_CHANCE, _ONE_ENDLESS_IN = 2, 32  # HighLife, with a replicator in one soup in 150, counts as stable.
_LEAST_FOR_DYING, _SHARE_FOR_DYING = 64, 16  # Soups that die are cheap, and a rule in which most die may have ships.


def character_of(tally: Tally) -> str:
    """Soups that die out are left out of the share that explodes, since most small ones die under any rule."""
    endings = tally.endings.totals
    endless, lasting = endings[UNSETTLED] + endings[GROWING], tally.soups - endings[EXTINCT]
    if endless > _ENDLESS_BY_CHANCE + lasting // _ONE_ENDLESS_IN or endless == tally.soups:
        return EXPLOSIVE
    return STABLE if lasting else DYING


@dataclass(frozen=True)
class Allowance:
    """How many soups each rule may have.

    A rule is dropped only at the end of a round, so it makes no difference where a survey was interrupted or extended.
    """

    soups: int
    patience: int | None
    """A rule is dropped after so many soups with no new ship."""
    keep_going: bool

    def goal(self, tally: Tally) -> int:
        """Return how many soups the rule is to have before it is next judged."""
        end = FIRST_ROUND
        while end < tally.soups:
            end *= _ROUND_FACTOR
        if end == tally.soups and not self._should_drop(tally):
            end *= _ROUND_FACTOR
        return min(end, self.soups)

    def _should_drop(self, tally: Tally) -> bool:
        newest_ship = max((soups[0] for code, soups in tally.objects.samples.items() if is_ship(code)), default=-1)
        if self.patience is not None and tally.soups - newest_ship > self.patience:
            return True
        character, tried = character_of(tally), tally.soups >= max(_LEAST_FOR_DYING, self.soups / _SHARE_FOR_DYING)
        return not self.keep_going and (character == EXPLOSIVE or (character == DYING and tried))
