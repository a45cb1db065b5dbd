"""Choosing the next engine, as a pure function of what was measured and of what earlier reviews learnt.

The horizon is the number of generations within which a change of engine must pay.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from lifeplus.engines import Bytes, Engine, Forecast
from lifeplus.engines.auto.hashlife_trial import HashLifeTrial, Trend
from lifeplus.engines.auto.stand_ins import StandIn

FARTHEST_HORIZON = 10**15  # a farther horizon would change no choice, and might not fit a float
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
    """The generations that it stepped in that time."""
    pace: float
    """The seconds that a generation took when the plan was last timed, or 0 if it never was."""
    age: int
    """The generations since the start of the game."""
    played_earlier: int
    """How many of those generations were stepped before the caller's present request."""
    wanted: int
    """The generations still to come, as far as is known."""
    population: int
    forecasts: Mapping[Plan, Forecast]
    """A forecast for each plan that is possible now. Each `start` includes the loading of the engine's code."""
    unfinished_jump: int = 0
    """The length of the jump that the current plan is working on, or 0."""

    @property
    def calls(self) -> float:
        """The number of calls for each generation, if later requests are as long as the present one."""
        return 1 / min(max(self.wanted, 1), FARTHEST_HORIZON)


class ForecastError(NamedTuple):
    """How much slower than its forecast an engine was, when last in use."""

    factor: float = 1
    seconds: float = 0

    def corrected(self, pace: float) -> float:
        """Return a forecast pace, corrected for this error.

        The error may be a fixed cost, or may grow with the game as on a slow machine. If the game has grown since the
        error was measured, the two explanations disagree, and their geometric mean is taken.
        """
        by_cell, by_call = pace * self.factor, pace + self.seconds
        return min(by_cell, math.sqrt(by_cell * by_call))


class PlannerState(NamedTuple):
    """What one review passes on to the next."""

    trend: Trend
    trial: HashLifeTrial = HashLifeTrial()
    forecast_errors: Mapping[type[Engine], ForecastError] = {}


def next_plan(measured: Measurements, earlier: PlannerState) -> tuple[Plan | None, PlannerState]:
    """Return the plan to follow, or None if no plan is possible, and the state for the next review.

    The horizon is the generations that are still wanted, or as many as were played earlier if that is more. So a short
    job never waits for a compiler, and a long one loses at most about what the change costs.
    """
    horizon = min(max(measured.wanted, measured.played_earlier, 1), FARTHEST_HORIZON)
    costs = _costs(measured, earlier.forecast_errors, horizon)
    learnt = PlannerState(
        earlier.trend.seen(measured.age, measured.population), earlier.trial, _forecast_errors(measured, earlier)
    )
    is_outgrown = measured.current in costs and learnt.trend.is_growing
    ranking = _costs_by_forecast(measured, horizon) if is_outgrown else costs
    best = min(ranking, key=ranking.__getitem__, default=None)
    # Only HashLife has no cost, because its pace cannot be forecast.
    hashlife = next((plan for plan in measured.forecasts if plan not in costs), None)
    if hashlife is None or best is None:
        return best or hashlife, learnt

    if hashlife == measured.current:
        trial = learnt.trial.after_hashlife(measured.seconds, costs[best] * measured.generations / horizon)
        is_tried = trial.is_worth_continuing(costs[best], costs[best] * measured.unfinished_jump / horizon)
        trial = trial if is_tried else trial.ended()
    else:
        trial = learnt.trial.after_others(measured.seconds)
        handover = measured.forecasts[hashlife].start / learnt.trend.discount(horizon)
        can_win = horizon * measured.calls * measured.forecasts[hashlife].call < costs[best]
        is_early = best.engine is Bytes and trial.is_worth_starting_early(costs[best], handover)
        is_tried = can_win and (is_early or trial.is_worth_starting(costs[best], handover))
    return hashlife if is_tried else best, learnt._replace(trial=trial)


def _costs(
    measured: Measurements, forecast_errors: Mapping[type[Engine], ForecastError], horizon: int
) -> dict[Plan, float]:
    """Return the seconds needed to reach the horizon, for each plan whose pace can be forecast."""
    costs = {
        plan: start
        + horizon * (forecast_errors.get(plan.engine, ForecastError()).corrected(pace) + call * measured.calls)
        for plan, (start, pace, call) in measured.forecasts.items()
        if pace
    }
    if measured.current in costs and measured.pace:
        costs[measured.current] = horizon * measured.pace * _WORTH_CHANGING
    return costs


def _costs_by_forecast(measured: Measurements, horizon: int) -> dict[Plan, float]:
    """Return the costs for a game that grows. Whatever was measured is out of date, since the game was smaller."""
    costs = _costs(measured._replace(pace=0), {}, horizon)
    costs[measured.current] -= measured.forecasts[measured.current].start
    return costs


def _forecast_errors(measured: Measurements, earlier: PlannerState) -> Mapping[type[Engine], ForecastError]:
    forecast = measured.forecasts.get(measured.current)
    if not (forecast and forecast.generation and measured.pace):
        return earlier.forecast_errors
    slower = max(measured.pace - forecast.call * measured.calls, forecast.generation)
    own = ForecastError(slower / forecast.generation, slower - forecast.generation)
    return {**earlier.forecast_errors, measured.current.engine: own}
