"""A rule's character, and how many soups it is worth. Both follow from its tally alone, and so are repeatable."""

from dataclasses import dataclass

from lifeplus.formats.apgcode import is_ship
from lifeplus.search.tally import EXTINCT, GROWING, UNSETTLED, Tally

DYING, STABLE, EXPLOSIVE = "dying", "stable", "explosive"

_ROUND_FACTOR = 4  # rounds end after 4 soups, 16, 64 and so on
_ENDLESS_BY_CHANCE, _ONE_ENDLESS_IN = 2, 32  # HighLife, with a replicator in one soup in 150, is stable
_LEAST_FOR_DYING, _SHARE_FOR_DYING = 64, 16  # soups that die are cheap, and some rules have little else but ships


def character_of(tally: Tally) -> str:
    """Soups that die out are left out of the share that explodes, since most small ones die under any rule."""
    endings = tally.endings.totals
    endless, lasting = endings[UNSETTLED] + endings[GROWING], tally.soups - endings[EXTINCT]
    if endless > _ENDLESS_BY_CHANCE + lasting // _ONE_ENDLESS_IN or endless == tally.soups:
        return EXPLOSIVE
    return STABLE if lasting else DYING


@dataclass(frozen=True)
class Allowance:
    """A rule is dropped only at the end of a round, so where a survey was interrupted or extended makes no change."""

    soups: int
    patience: int | None
    """A rule is dropped after so many soups with no new ship."""
    keep_going: bool

    def goal(self, tally: Tally) -> int:
        """How many soups the rule is to have before it is next judged."""
        end = _ROUND_FACTOR
        while end < tally.soups:
            end *= _ROUND_FACTOR
        if end == tally.soups and not self._is_hopeless(tally):
            end *= _ROUND_FACTOR
        return min(end, self.soups)

    def _is_hopeless(self, tally: Tally) -> bool:
        latest = max((soups[0] for code, soups in tally.objects.samples.items() if is_ship(code)), default=-1)
        if self.patience is not None and tally.soups - latest > self.patience:
            return True
        character, tried = character_of(tally), tally.soups >= max(_LEAST_FOR_DYING, self.soups / _SHARE_FOR_DYING)
        return not self.keep_going and (character == EXPLOSIVE or (character == DYING and tried))
