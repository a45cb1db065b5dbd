"""When `auto` lets HashLife play. Its pace cannot be forecast, so it is tried, with an allowance of time to lose."""

import math
from typing import NamedTuple

_SHARE_ALLOWED = 0.12
_LEAST_SECONDS = 0.01
_PATIENCE_AFTER_A_WIN = 3  # the other engines' pace is forecast before a jump, but the game may grow during it
_SIGNIFICANT_POPULATION = 10**5  # smaller games flare up and die down, and are cheap to hand over anyway
_LEAST_GROWTH = 0.1  # a smaller power may be only the flicker of ash
_OLDEST = 10**6  # the age is capped at this multiple of the generations ahead, or it might not fit a float


class HashLifeTrial(NamedTuple):
    """The account of HashLife's trials in one game. Every field is in seconds.

    HashLife plays on while it has lost less than the allowance, compared with the best of the other engines. The
    allowance is a share of the geometric mean of two times: the time that the other engines have played, and the time
    that they would need in all. It is therefore a small part of any run that they can finish, and it is large at once
    if they never could. HashLife may also lose a share of the time that its jumps have saved.
    """

    others_played: float = 0
    lost_in_earlier_trials: float = 0
    overrun: float = 0
    """How far HashLife has fallen behind the other engines in this trial."""
    saved: float = 0
    """How much HashLife has gained on the other engines in this trial."""

    def _allowance(self, others_need: float) -> float:
        played = max(self.others_played, _LEAST_SECONDS)
        return _SHARE_ALLOWED * math.sqrt(played * (played + others_need)) - self.lost_in_earlier_trials

    def after_others(self, seconds: float) -> "HashLifeTrial":
        return self._replace(others_played=self.others_played + seconds)

    def is_worth_starting(self, others_need: float, handover: float) -> bool:
        """Return whether the allowance covers two handovers and more than all the earlier trials lost."""
        return self._allowance(others_need) > self.lost_in_earlier_trials + 2 * handover

    def is_worth_starting_early(self, others_need: float, handover: float) -> bool:
        """Return whether this is the first trial, and changing engine twice costs little beside the whole run.

        This is for rules that have no circuit. Their large patterns are mostly machines, on which HashLife wins.
        """
        return not self.lost_in_earlier_trials and 2 * handover < _SHARE_ALLOWED * others_need

    def after_hashlife(self, seconds: float, others_would_take: float) -> "HashLifeTrial":
        balance = others_would_take - seconds - self.overrun
        return self._replace(saved=self.saved + max(balance, 0), overrun=max(-balance, 0))

    def is_worth_continuing(self, others_need: float, jump_would_take: float) -> bool:
        """Return whether HashLife may play on. An unfinished jump counts as a loss only once it is overdue."""
        jump_would_take *= _PATIENCE_AFTER_A_WIN if self.saved else 1
        return self.overrun - jump_would_take <= max(self._allowance(others_need), _SHARE_ALLOWED * self.saved)

    def ended(self) -> "HashLifeTrial":
        return HashLifeTrial(self.others_played, self.lost_in_earlier_trials + self.overrun)


class Trend(NamedTuple):
    """A game's population grows as its age to some `power`: 1 for a gun, 2 for a breeder.

    The cost of handing a game to HashLife is proportional to its population. If that grows fast, a trial's allowance
    would never catch up with the cost, so the cost is discounted.
    """

    population: int
    age: int = 1
    power: float = 0

    @property
    def is_growing(self) -> bool:
        return self.power >= _LEAST_GROWTH

    def seen(self, age: int, population: int) -> "Trend":
        """Return the trend, updated with the population at a later age."""
        if age - self.age <= self.age // 4:  # too soon to tell growth from oscillation
            return self
        growth = math.log(max(population, 1)) - math.log(max(self.population, 1))
        power = min(max(growth / (math.log(age) - math.log(self.age)), 0), 2)
        return Trend(population, age, power if population >= _SIGNIFICANT_POPULATION else 0)

    def discount(self, generations: int) -> float:
        """Return the number by which to divide the cost of a handover now, with that many generations ahead.

        A later handover costs `growth` times as much, which is the mean population ahead divided by the present one. A
        trial's allowance assumes the present pace, and so is also too small by the square root of `growth`.
        """
        share, power = generations / min(self.age, _OLDEST * generations), self.power + 1
        growth = math.expm1(power * math.log1p(share)) / (power * share)
        return growth * math.sqrt(growth)
