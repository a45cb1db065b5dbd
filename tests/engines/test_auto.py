"""Choosing an engine: the pure function first, and then games played by a clock that counts work."""

import pytest

import lifeplus as lp
from lifeplus.engines import ENGINES, Forecast
from lifeplus.engines.auto.hashlife_trial import Trend
from lifeplus.engines.auto.planning import Measurements, Plan, PlannerState, next_plan

SPARSE, DENSE, TILES, HASHLIFE = (Plan(ENGINES[name]) for name in ("sparse", "dense", "tiles", "hashlife"))
BYTES = Plan(ENGINES["bytes"])
NEW = PlannerState(Trend(100))
SLOW_OR_COMPILED = {SPARSE: Forecast(0, 1e-4), TILES: Forecast(0.5, 1e-6)}
STEADY_OR_UNKNOWN = {TILES: Forecast(0, 1e-3), HASHLIFE: Forecast(0.01, None)}


def measured(current, forecasts, wanted, seconds=0.0, generations=0, age=0, population=100):
    return Measurements(
        current, seconds, generations, seconds / max(generations, 1), age, age, wanted, population, forecasts
    )


@pytest.mark.parametrize(
    ("wanted", "age", "expected"), [(100, 0, SPARSE), (10**5, 0, TILES), (1, 10**5, TILES), (10**400, 0, TILES)]
)
def test_a_change_must_pay_within_what_is_wanted_or_has_been_played(wanted, age, expected):
    assert next_plan(measured(SPARSE, SLOW_OR_COMPILED, wanted, age=age), NEW)[0] == expected


def test_the_end_of_one_long_step_is_not_taken_for_its_middle():
    assert next_plan(measured(SPARSE, SLOW_OR_COMPILED, 1, age=10**5)._replace(played_earlier=0), NEW)[0] == SPARSE


@pytest.mark.parametrize(("rival", "expected"), [(0.9e-3, DENSE), (0.7e-3, TILES)])
def test_a_small_gain_is_not_worth_a_change(rival, expected):
    forecasts = {DENSE: Forecast(0, 1e-3), TILES: Forecast(0, rival)}
    assert next_plan(measured(DENSE, forecasts, 1000, seconds=1, generations=1000), NEW)[0] == expected


def test_an_engine_that_fell_short_of_its_forecast_is_left_and_not_gone_back_to():
    forecasts = {DENSE: Forecast(0, 2e-3), TILES: Forecast(0, 1e-3)}
    plan, learnt = next_plan(measured(TILES, forecasts, 1000, seconds=5, generations=1000), NEW)
    on_dense = measured(DENSE, forecasts, 1000, seconds=2, generations=1000)
    assert [plan, next_plan(on_dense, learnt)[0], next_plan(on_dense, NEW)[0]] == [DENSE, DENSE, TILES]


def test_on_a_slow_machine_hashlife_is_not_left_for_an_engine_that_only_promises_more():
    small, grown = ({**STEADY_OR_UNKNOWN, TILES: Forecast(0, pace)} for pace in (1e-5, 1e-3))
    _, learnt = next_plan(measured(TILES, small, 1000, seconds=0.05, generations=1000), NEW)  # five times as slow
    on_hashlife = measured(HASHLIFE, grown, 1000, seconds=2, generations=1000)
    assert [next_plan(on_hashlife, state)[0] for state in (learnt, NEW)] == [HASHLIFE, TILES]


@pytest.mark.parametrize(("wanted", "expected"), [(100, TILES), (10**9, HASHLIFE)])
def test_hashlife_is_tried_at_once_only_where_the_others_would_take_long(wanted, expected):
    assert next_plan(measured(TILES, STEADY_OR_UNKNOWN, wanted), NEW)[0] == expected


@pytest.mark.parametrize(("wanted", "expected"), [(100, BYTES), (1000, HASHLIFE)])
def test_a_huge_pattern_with_no_circuit_goes_to_hashlife_once_if_the_handover_is_a_small_part(wanted, expected):
    forecasts = {BYTES: Forecast(0.5, 0.024), HASHLIFE: Forecast(0.9, None)}
    assert next_plan(measured(SPARSE, forecasts, wanted), NEW)[0] == expected
    plan, learnt = next_plan(measured(HASHLIFE, forecasts, wanted, seconds=2, generations=8), NEW)
    assert [plan, next_plan(measured(BYTES, forecasts, wanted), learnt)[0]] == [BYTES, BYTES]


def test_a_failed_trial_ends_and_the_next_waits_for_the_others_to_play():
    plan, learnt = next_plan(measured(HASHLIFE, STEADY_OR_UNKNOWN, 10**6, seconds=2, generations=8), NEW)
    soon, later = (measured(TILES, STEADY_OR_UNKNOWN, 10**6, seconds, int(1000 * seconds)) for seconds in (0.1, 10))
    assert [plan, next_plan(soon, learnt)[0], next_plan(later, learnt)[0]] == [TILES, TILES, HASHLIFE]


def test_a_jump_that_follows_a_win_may_take_longer_than_the_others_forecast():
    _, winning = next_plan(measured(HASHLIFE, STEADY_OR_UNKNOWN, 6000, seconds=0.9, generations=1000), NEW)
    jumping = measured(HASHLIFE, STEADY_OR_UNKNOWN, 5000, seconds=4)._replace(unfinished_jump=2000)
    assert [next_plan(jumping, state)[0] for state in (winning, NEW)] == [HASHLIFE, TILES]


def test_a_long_jump_may_spend_some_of_what_earlier_ones_won():
    _, winning = next_plan(measured(HASHLIFE, STEADY_OR_UNKNOWN, 10**6, seconds=1, generations=10**5), NEW)
    brief, long = (measured(HASHLIFE, STEADY_OR_UNKNOWN, 10**6, seconds) for seconds in (2, 20))
    plans = [next_plan(*case)[0] for case in ((brief, NEW), (brief, winning), (long, winning))]
    assert plans == [TILES, HASHLIFE, TILES]


@pytest.mark.parametrize(("earlier_population", "expected"), [(2_500_000, HASHLIFE), (10_000_000, TILES)])
def test_a_dear_handover_is_made_only_for_a_game_that_grows_fast(earlier_population, expected):
    """The figures are those of `max`, on a machine where `tiles` is very quick."""
    forecasts = {TILES: Forecast(0, 3.8e-6), HASHLIFE: Forecast(0.24, None)}
    now = measured(TILES, forecasts, 55_000, seconds=0.016, generations=4200, age=6300, population=10**7)
    assert next_plan(now, PlannerState(Trend(earlier_population, 3150)))[0] == expected


def test_with_no_rival_hashlife_plays_and_with_no_engine_there_is_no_plan():
    assert next_plan(measured(TILES, {HASHLIFE: Forecast(9, None)}, 1), NEW)[0] == HASHLIFE
    assert next_plan(measured(TILES, {}, 1), NEW)[0] is None


def test_auto_changes_engine_as_the_pattern_changes(counted_time):
    universe = lp.Universe(lp.Pattern.random((800, 800), seed=1))
    universe.step(8)
    assert universe.engine == "dense"
    universe.step(200_000)
    assert universe.engine in ("tiles", "hashlife")


def test_auto_hands_over_a_game_that_grows_fast(counted_time):
    universe = lp.Universe(lp.load("max"))
    universe.step(2000)
    universe.step(60_000)
    far = lp.Universe(lp.load("max"), engine="hashlife")
    far.step(62_000)
    assert (universe.engine, universe.population) == ("hashlife", far.population)


def test_an_engine_that_cannot_get_its_memory_is_passed_over(counted_time, monkeypatch):
    def refuse(*_):
        raise MemoryError

    monkeypatch.setattr(ENGINES["dense"], "_load", refuse)
    soup = lp.Pattern.random((200, 200), seed=1)
    universe, listed = lp.Universe(soup, size="200x200"), lp.Universe(soup, size="200x200", engine="sparse")
    universe.step(5)
    listed.step(5)
    assert (universe.engine, universe.pattern) == ("integers", listed.pattern)


def test_a_loop_of_single_steps_keeps_to_the_engine_that_is_cheapest_to_call(counted_time):
    universe, engines = lp.Universe(lp.load("pulsar")), set()
    for _ in range(20_000):
        universe.step()
        engines.add(universe.engine)
    assert (engines - {"sparse"}, universe.population) == ({"integers"}, 72)


@pytest.mark.parametrize(("earlier_population", "expected"), [(250_000, DENSE), (1_000_000, TILES)])
def test_a_game_that_grows_is_not_judged_by_the_pace_that_it_had_when_smaller(earlier_population, expected):
    forecasts = {DENSE: Forecast(0.001, 1e-4), TILES: Forecast(0.002, 1.3e-4)}
    now = measured(TILES, forecasts, 1000, seconds=0.04, generations=500, age=1000, population=10**6)
    assert next_plan(now, PlannerState(Trend(earlier_population, 500)))[0] == expected


@pytest.mark.parametrize(("rule", "expected"), [("B1357/S1357", "dense"), ("B3/S12345", "tiles")])
def test_a_growing_game_stays_on_tiles_only_if_its_inside_settles(counted_time, rule, expected):
    universe = lp.Universe(lp.Pattern.random((64, 64), seed=1), rule)
    for _ in range(2):
        universe.step(750)
    assert universe.engine == expected
