"""Periods that are found by HashLife's jumps."""

from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.base import clock
from lifeplus.base.budget import counting
from lifeplus.identification import classes
from lifeplus.identification.long_periods import far_ending

DEMONOID = Path("/usr/share/golly/Patterns/HashLife/demonoid-c512-hashlife-friendly.mc.gz")


def leap(pattern):
    """Return the ending, and the work that it took."""
    start = lp.Universe(pattern).pattern
    with counting() as budget:
        return far_ending(start, start.advanced(8)), budget.now()


@pytest.mark.parametrize(
    "start",
    [
        lp.load("pentadecathlon") | lp.parse("xp46_330279cx1aad3y833zx4e93x855bc").shifted(0, 100),
        lp.load("copperhead"),
        lp.load("glider").advanced(3),
        lp.parse("3o$bo!"),
    ],
    ids=["period 690", "ship", "late start", "transient"],
)
def test_the_ending_is_the_one_that_playing_finds(start):
    universe, (ending, _) = lp.Universe(start), leap(start)
    assert ending.outcome == universe.run()
    assert (ending.stop.generation, ending.stop.cells.bounds) == (universe.generation, universe.bounds)


@pytest.mark.parametrize("name", ["gosper-glider-gun", "diehard"])
def test_a_pattern_that_grows_or_dies_is_soon_left_alone(name):
    ending, work = leap(lp.load(name))
    assert ending is None
    assert work < 0.5


def test_a_report_is_the_same_whichever_way_the_period_is_found(monkeypatch):
    start = lp.load("pentadecathlon") | lp.parse("3o$bo!").shifted(40, 0)
    played, found = lp.identify(start), []
    monkeypatch.setattr(classes, "_WORK_BEFORE_LEAPING", 0)
    monkeypatch.setattr(classes, "far_ending", lambda *given: found.append(far_ending(*given)) or found[-1])
    assert lp.identify(start) == played
    assert found[0].outcome.period == 30


def test_a_fruitless_search_takes_no_work_from_the_rest(monkeypatch):
    monkeypatch.setattr(classes, "_WORK_BEFORE_LEAPING", 0)
    monkeypatch.setattr(classes, "far_ending", lambda *_: clock.spend(1000))
    assert lp.identify(lp.load("diehard")).lifespan == 130


@pytest.mark.slow
@pytest.mark.skipif(not DEMONOID.exists(), reason="Golly's patterns are not installed")
def test_a_demonoid_is_a_spaceship():
    report = lp.identify(lp.load(DEMONOID))
    assert (report.kind, report.proved, report.period, report.shift) == ("spaceship", True, 2**21, (4096, -4096))
