"""Which engine to use next: a pure function of what was measured and of what earlier reviews learnt."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from lifeplus.engines import Engine, Forecast
from lifeplus.engines.auto.hashlife_trial import HashLifeTrial
from lifeplus.engines.auto.stand_ins import StandIn
from lifeplus.engines.auto.trend import Trend

FARTHEST_HORIZON = 10**15  # generations; more change nothing, and may not fit a float
_WORTH_CHANGING = 0.8  # another engine must promise at most this share of the time


class Plan(NamedTuple):
    engine: type[Engine]
    stand_in: StandIn | None = None
    """The smaller world that the engine plays in, if it does not play in the game's own."""


class Measurements(NamedTuple):
    current: Plan
    seconds: float
    """The time that the current plan has run since the last review."""
    generations: int
    """Those that it stepped in that time."""
    pace: float
    """Its seconds a generation when last timed, or 0 if it never was."""
    age: int
    """Generations since the start."""
    played_earlier: int
    """Those of them that were asked for before the present ones."""
    wanted: int
    """Generations still to come, as far as is known."""
    population: int
    forecasts: Mapping[Plan, Forecast]
    """For each plan that is possible now. Their starts include the loading of code."""
    unfinished_jump: int = 0
    """Generations that the current plan is working on."""

    @property
    def calls(self) -> float:
        """For each generation, if later ones are asked for as these were."""
        return 1 / min(max(self.wanted, 1), FARTHEST_HORIZON)


class ForecastError(NamedTuple):
    """How much slower than its forecast an engine was, when last in use."""

    factor: float = 1
    seconds: float = 0

    def corrected(self, pace: float) -> float:
        """It may have been a cost by the call, or by the cell as on a slow machine. In a grown game both count."""
        by_cell, by_call = pace * self.factor, pace + self.seconds
        return min(by_cell, math.sqrt(by_cell * by_call))


class PlannerState(NamedTuple):
    trend: Trend
    trial: HashLifeTrial = HashLifeTrial()
    forecast_errors: Mapping[type[Engine], ForecastError] = {}


def next_plan(measured: Measurements, earlier: PlannerState) -> tuple[Plan | None, PlannerState]:
    """The plan is None if none is possible.

    A change must pay within the generations still wanted, or within as many again as were asked for before. So a short
    job never waits for a compiler, and a long one loses about what the change costs, at most.
    """
    horizon = min(max(measured.wanted, measured.played_earlier, 1), FARTHEST_HORIZON)
    costs = _costs(measured, earlier.forecast_errors, horizon)
    learnt = PlannerState(
        earlier.trend.seen(measured.age, measured.population), earlier.trial, _forecast_errors(measured, earlier)
    )
    best = min(costs, key=costs.__getitem__, default=None)
    unforecast = next((plan for plan in measured.forecasts if plan not in costs), None)
    if unforecast is None or best is None:
        return best or unforecast, learnt

    if unforecast == measured.current:
        trial = learnt.trial.after_hashlife(measured.seconds, costs[best] * measured.generations / horizon)
        is_tried = trial.is_worth_continuing(costs[best], costs[best] * measured.unfinished_jump / horizon)
        trial = trial if is_tried else trial.ended()
    else:
        trial = learnt.trial.after_others(measured.seconds)
        handover = measured.forecasts[unforecast].start / learnt.trend.discount(horizon)
        can_win = horizon * measured.calls * measured.forecasts[unforecast].call < costs[best]
        is_tried = can_win and trial.is_worth_starting(costs[best], handover)
    return unforecast if is_tried else best, learnt._replace(trial=trial)


def _costs(
    measured: Measurements, forecast_errors: Mapping[type[Engine], ForecastError], horizon: int
) -> dict[Plan, float]:
    """The seconds to the horizon, for each plan whose pace can be forecast."""
    costs = {
        plan: start
        + horizon * (forecast_errors.get(plan.engine, ForecastError()).corrected(pace) + call * measured.calls)
        for plan, (start, pace, call) in measured.forecasts.items()
        if pace
    }
    if measured.current in costs and measured.pace:
        costs[measured.current] = horizon * measured.pace * _WORTH_CHANGING
    return costs


def _forecast_errors(measured: Measurements, earlier: PlannerState) -> Mapping[type[Engine], ForecastError]:
    forecast = measured.forecasts.get(measured.current)
    if not (forecast and forecast.generation and measured.pace):
        return earlier.forecast_errors
    slower = max(measured.pace - forecast.call * measured.calls, forecast.generation)
    own = ForecastError(slower / forecast.generation, slower - forecast.generation)
    return {**earlier.forecast_errors, measured.current.engine: own}
