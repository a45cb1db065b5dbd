"""When `auto` lets HashLife play. Its pace cannot be foreseen, so it is tried, for a stake of time."""

import math

_STAKE = 0.12
_LEAST_SECONDS = 0.01


class HashLifeTrial:
    """HashLife plays on while it has lost less than the stake, compared with the pace of the best other engine.

    The stake follows the geometric mean of the time that the others have had and the time that they would need in
    all. So it is a small part of any run that they finish, and is large at once where they never would. A jump saves
    nothing until it ends, so a share of what earlier jumps have won may be staked too.
    """

    def __init__(self) -> None:
        self._others_seconds = self._lost_before = self._losing = self._won = 0.0

    def _stake(self, remaining_seconds: float) -> float:
        had = max(self._others_seconds, _LEAST_SECONDS)
        return _STAKE * math.sqrt(had * (had + remaining_seconds)) - self._lost_before

    def is_worth_making(self, seconds: float, remaining_seconds: float, start_seconds: float) -> bool:
        """After other engines have played for `seconds` more. Each try may lose more than all before it did."""
        self._others_seconds += seconds
        return self._stake(remaining_seconds) > self._lost_before + 2 * start_seconds  # there and back

    def is_worth_keeping(self, seconds: float, seconds_saved: float, remaining_seconds: float) -> bool:
        """After HashLife has taken `seconds` over work for which the others would have needed `seconds_saved`."""
        balance = seconds_saved - seconds - self._losing
        self._won, self._losing = self._won + max(balance, 0), max(-balance, 0)
        if self._losing <= max(self._stake(remaining_seconds), _STAKE * self._won):
            return True
        self._lost_before, self._losing, self._won = self._lost_before + self._losing, 0.0, 0.0
        return False
