"""How fast a game is growing, for choosing its engine."""

import math

_TELLING_POPULATION = 10**5  # smaller games flare up and die down, and are cheap to hand over anyway
_OLDEST = 10**6  # times the generations ahead; a greater age changes nothing, and may not fit a float


class Trend:
    """The power of its age as which a game's population grows: 1 for a gun, 2 for a breeder.

    Handing a game to HashLife costs by its size. For one that swells, the stake would never catch up with that cost.
    """

    def __init__(self, population: int) -> None:
        self._age, self._population = 1, max(population, 1)
        self._power = 0.0

    def record(self, age: int, population: int) -> None:
        if age - self._age <= self._age // 4:  # too soon to tell growth from oscillation
            return
        population = max(population, 1)
        power = (math.log(population) - math.log(self._population)) / (math.log(age) - math.log(self._age))
        self._power = min(max(power, 0), 2) if population >= _TELLING_POPULATION else 0
        self._age, self._population = age, population

    def urgency(self, generations: int) -> float:
        """By how much to discount the cost of handing over now, with so many generations ahead.

        Waiting makes it dearer by the swelling, the mean size ahead beside the present size. The stake is also short
        by the root of that, since it goes by the present pace.
        """
        share, power = generations / min(self._age, _OLDEST * generations), self._power + 1
        swelling = math.expm1(power * math.log1p(share)) / (power * share)
        return swelling * math.sqrt(swelling)
