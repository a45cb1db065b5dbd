"""Which engine to use next: a pure function of what was measured and of what earlier reviews learnt."""

from collections.abc import Mapping
from typing import NamedTuple

from lifeplus.engines import Engine, Forecast
from lifeplus.engines.auto.hashlife_trial import HashLifeTrial
from lifeplus.engines.auto.trend import Trend
from lifeplus.world import World

FARTHEST_HORIZON = 10**15  # generations; more change nothing, and may not fit a float
_WORTH_CHANGING = 0.8  # another engine must promise at most this share of the time


class Plan(NamedTuple):
    engine: type[Engine]
    world: World
    """The game's own, or the same without edges while the pattern is far from them."""


class Measurements(NamedTuple):
    current: Plan
    seconds: float
    """That the current plan took since the last review, ..."""
    generations: int
    """... over so many generations."""
    pace: float
    """Its seconds a generation when last timed, or 0 if it never was."""
    age: int
    """Generations since the start."""
    wanted: int
    """Generations still to come, as far as is known."""
    population: int
    forecasts: Mapping[Plan, Forecast]
    """For each plan that is possible now. Their starts include the loading of code."""


class Shortfall(NamedTuple):
    """How much slower than its forecast an engine was, when last in use."""

    factor: float = 1
    seconds: float = 0

    def corrected(self, pace: float) -> float:
        """It may have been a cost by the cell or by the call, so the engine gets the benefit of the doubt."""
        return min(pace * self.factor, pace + self.seconds)


class Experience(NamedTuple):
    trend: Trend
    trial: HashLifeTrial = HashLifeTrial()
    shortfalls: Mapping[type[Engine], Shortfall] = {}


def next_plan(measured: Measurements, earlier: Experience) -> tuple[Plan | None, Experience]:
    """The plan is None if none is possible.

    A change must pay within the generations still wanted, or within as many again as have been played. So a short job
    never waits for a compiler, and a long one loses about what the change costs, at most.
    """
    horizon = min(max(measured.wanted, measured.age), FARTHEST_HORIZON)
    costs = _costs(measured, earlier.shortfalls, horizon)
    learnt = Experience(
        earlier.trend.seen(measured.age, measured.population), earlier.trial, _shortfalls(measured, earlier)
    )
    best = min(costs, key=costs.__getitem__, default=None)
    unforecast = next((plan for plan in measured.forecasts if plan not in costs), None)
    if unforecast is None or best is None:
        return best or unforecast, learnt

    if unforecast == measured.current:
        trial = learnt.trial.after_hashlife(measured.seconds, costs[best] * measured.generations / horizon)
        is_tried = trial.is_worth_continuing(costs[best])
        trial = trial if is_tried else trial.ended()
    else:
        trial = learnt.trial.after_others(measured.seconds)
        handover = measured.forecasts[unforecast].start / learnt.trend.urgency(horizon)
        is_tried = trial.is_worth_starting(costs[best], handover)
    return unforecast if is_tried else best, learnt._replace(trial=trial)


def _costs(measured: Measurements, shortfalls: Mapping[type[Engine], Shortfall], horizon: int) -> dict[Plan, float]:
    """The seconds to the horizon, for each plan whose pace can be forecast."""
    costs = {
        plan: start + horizon * shortfalls.get(plan.engine, Shortfall()).corrected(pace)
        for plan, (start, pace) in measured.forecasts.items()
        if pace
    }
    if measured.current in costs and measured.pace:
        costs[measured.current] = horizon * measured.pace * _WORTH_CHANGING
    return costs


def _shortfalls(measured: Measurements, earlier: Experience) -> Mapping[type[Engine], Shortfall]:
    forecast = measured.forecasts.get(measured.current)
    if not (forecast and forecast.generation and measured.pace):
        return earlier.shortfalls
    slower = max(measured.pace, forecast.generation)
    own = Shortfall(slower / forecast.generation, slower - forecast.generation)
    return {**earlier.shortfalls, measured.current.engine: own}
