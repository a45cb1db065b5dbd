"""When `auto` lets HashLife play. Its pace cannot be forecast, so it is tried, with an allowance of time to lose."""

import math
from typing import NamedTuple

_SHARE_ALLOWED = 0.12
_LEAST_SECONDS = 0.01
_PATIENCE_AFTER_A_WIN = 3  # the others' pace is forecast from the start of a jump, and the game may grow during it


class HashLifeTrial(NamedTuple):
    """HashLife plays on while it has lost less than the allowance, compared with the pace of the best other engine.

    The allowance follows the geometric mean of the time that the others have had and the time that they would need in
    all. So it is a small part of any run that they finish, and is large at once where they never would. A share
    of what its jumps have saved may be lost too. Every field is in seconds.
    """

    others_played: float = 0
    lost_in_earlier_trials: float = 0
    overrun: float = 0
    saved: float = 0

    def _allowance(self, others_need: float) -> float:
        had = max(self.others_played, _LEAST_SECONDS)
        return _SHARE_ALLOWED * math.sqrt(had * (had + others_need)) - self.lost_in_earlier_trials

    def after_others(self, seconds: float) -> "HashLifeTrial":
        return self._replace(others_played=self.others_played + seconds)

    def is_worth_starting(self, others_need: float, handover: float) -> bool:
        """Each trial may lose more than all before it did, and hands the game over twice."""
        return self._allowance(others_need) > self.lost_in_earlier_trials + 2 * handover

    def after_hashlife(self, seconds: float, others_would_take: float) -> "HashLifeTrial":
        balance = others_would_take - seconds - self.overrun
        return self._replace(saved=self.saved + max(balance, 0), overrun=max(-balance, 0))

    def is_worth_continuing(self, others_need: float, jump_would_take: float) -> bool:
        """Time spent on an unfinished jump is not lost until the others would have finished it."""
        jump_would_take *= _PATIENCE_AFTER_A_WIN if self.saved else 1
        return self.overrun - jump_would_take <= max(self._allowance(others_need), _SHARE_ALLOWED * self.saved)

    def ended(self) -> "HashLifeTrial":
        return HashLifeTrial(self.others_played, self.lost_in_earlier_trials + self.overrun)
