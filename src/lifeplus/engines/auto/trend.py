"""How fast a game is growing, for choosing its engine."""

import math
from typing import NamedTuple

_SIGNIFICANT_POPULATION = 10**5  # smaller games flare up and die down, and are cheap to hand over anyway
_OLDEST = 10**6  # the age is capped at this multiple of the generations ahead, or it might not fit a float


class Trend(NamedTuple):
    """A game's population grows as its age to some `power`: 1 for a gun, 2 for a breeder.

    The cost of handing a game to HashLife is proportional to its population. If that grows fast, a trial's allowance
    would never catch up with the cost, so the cost is discounted.
    """

    population: int
    age: int = 1
    power: float = 0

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
