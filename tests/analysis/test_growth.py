"""Wickstretchers, slide guns and sawtooths, and what merely looks like them."""

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.analysis.growth import emitter_in
from lifeplus.analysis.growth.sawtooths import is_sawtooth
from lifeplus.analysis.growth.slide_guns import slide_gun_period
from lifeplus.analysis.growth.wickstretchers import wickstretcher_motion

BOATSTRETCHER = (
    "12b2o10b$3o9bobo9b$o2b3o6bo9bob$bobo16b2obo$6bo4b2o2bo3b2o2bo$4bo6b2o2bob2o2bo2b$6bob2obo3b5o4b$15b2o7b$7bo2b6o8"
    "b$8b7o9b$10b3o11b2$13bo10b$12bobo9b$13b2o!"
)
SLIDE_GUN = (
    "56b2o51b$56b2o51b2$78bo30b$78bobo28b$81b2o6b2o18b$38b2o27b2o12b2o4bo3bo17b$38b2o16b3o8b2o12b2o3bo5bo8b2o6b$78bob"
    "o4b2obo3bo8b2o6b$56bobo19bo7bo5bo16b$55b5o27bo3bo17b$54b2o3b2o4b2o22b2o18b$54b2o3b2o3bo2bo11bo29b$64bo12b2o30b$6"
    "4bo13b2o29b$64bob2o41b$66b2o41b2$83b2o24b$59b2o4b2o15b2o10bobo12b$59bo5b2o17bo8bo2bo12b$60b3o16b2o11b2o10b2o3b$6"
    "2bo16bobo8b2o3bo8b2o3b$74b2o6bo9b2o5b2o8b$73bo2bo2bo2bo10bo2bo4bo7b$73b3o6bo11bobo12b$46b3o22b3o5bobo27b$48bo15b"
    "o5bobo6b2o28b$47bo14b2o6bo38b$63b2o4b2o38b$55bo53b$35b2o17bobo52b$35bo18b2obo14b2o35b$24bo8bobo18b2ob2o14bo35b$2"
    "4b4o5b2o19b2obo15bobo10bo22b$8bo16b4o15b2o8bobo4b2o11b2o9b4o20b$7bobo5b2o8bo2bo14bobo9bo5bobo7bo12b2ob4o5b2o11b$"
    "5b2o3bo14b4o14bo19bo6b2o11b3ob2o3bo3bo2bo9b$2o3b2o3bo4bobob2o3b4o14b2o19b2o5bobo11b2ob2o3bo7bo8b$2o3b2o3bo5b2o3b"
    "o2bo60b5o3bo6bo6b2o$7bobo10bo18b2o45bo3b3o7bo6b2o$8bo8bo2bo10b3o4bobo27b2o26bo2bo9b$33bo3b3o28bo2bo24b2o11b$32bo"
    "4b2o70b$40b2o26bo2bo12bo24b$27bo11b3o25bo2bo11b2o25b$28bo38bobo12b3o24b$28bo39bo11b3o26b$24bo2bo11b2o39b2o27b$6b"
    "o5b2o9bo15b2o27b2o39b$4bo3bo3b3o10bo42b2o16b2o9bo11b$8bo5b2obo11bo55b4o7bobo10b$3bo5bo4bo2bo10b2o50bobo2bo2b3o5b"
    "2obo9b$3b2o9b2obo9b2o4b2o2b2o40bo2bo2b2o9b2ob2o3b2o3b$12b3o11b3o4b2o2b2o31b2o6b2o9bo6b2obo4b2o3b$12b2o13b2o4b2o3"
    "5b2o4b2o3bo8bo5bobo10b$28b2o48b2o10bo6bo11b$29bo49bo2bo26b$80bobo!"
)
SAWTOOTH = (
    "59b2o$59b2o3$56b2o$56b2o8b2o$7b2o57bo$7b2o50b2o6bo$59b2o5b2o2$10b2o54b2o$2o8b2o55bo$bo61bo$o6b2o53bo3bo$2o5b2o55"
    "b2o2$2o$o$4bo43b3o$bo3bo41bo2bo$2b2o43bo3bo$46b2obobo$46b2ob2o$47b3o$17b3o$17bo2bo$16bo3bo29b2o$16bobob2o27bo2bo"
    "$17b2ob2o25b5o$18b3o25b2ob3o$46b3o$47bobo$16b2o22bo7b2o$15bo2bo10bo8b3o$16b5o8bobo5bo$16b3ob2o7b2o6b2o$19b3o$18b"
    "obo$18b2o15bo$34bobo$29bo3bo3bo$27b2o5b3o$28b2o2b2o3b2o11$7b4o24b2o$5b2o4b2o22b2o$5b2o5bo$7b2obobo$12bo9bo4bo$8b"
    "o3bo7b2ob4ob2o$8bo4bo8bo4bo$10b3o3bo$10b2o4bo$16b2o$18bo$18b3o3$21bo$20bob5o$19b2o5bo$19b2o3bo2bo$27bo$21b2obo2b"
    "o$24bo2bo$25b2o$25b2o!"
)


def samples(pattern, age=1024):
    start = lp.Universe(pattern).pattern
    return start, start.advanced(age // 2), start.advanced(age)


@pytest.mark.parametrize("turns", range(4))
def test_a_wickstretcher_has_its_heads_speed(turns):
    start = lp.parse(BOATSTRETCHER).rotated(turns)
    report = lp.identify(start)
    assert (report.kind, report.proved, report.period, report.speed) == ("wickstretcher", False, 4, "c/4 diagonal")
    earlier, later = (start.advanced(generations).bounds for generations in (400, 800))
    assert np.subtract(later, earlier).sum(axis=0).tolist() == [100 * distance for distance in report.shift]


def test_a_ladder_is_a_wick_and_no_puffers_debris():
    start, _, now = samples(lp.load("life-without-death-ladder"))
    assert emitter_in(start, now) is None
    assert str(lp.identify(start)).startswith("A wickstretcher of period 12, moving at c/3 orthogonal")


def test_debris_that_lies_close_is_no_wick():
    assert wickstretcher_motion(*samples(lp.load("blinker-puffer"))) is None


def test_a_slide_gun():
    report = lp.identify(lp.parse(SLIDE_GUN))
    assert (report.kind, report.period) == ("slide-gun", 120)
    assert str(report).startswith("A slide gun of period 120")


def test_a_rake_that_began_beside_a_gun_is_no_slide_gun():
    both = lp.load("gosper-glider-gun") | lp.load("backrake").shifted(-60, -60)
    assert slide_gun_period(*samples(both)) is None


def test_a_sawtooth():
    report = lp.identify(lp.parse(SAWTOOTH))
    assert (report.kind, str(report)[:10]) == ("sawtooth", "A sawtooth")


def test_teeth_on_a_rising_floor_are_no_sawtooth():
    both = lp.parse(SAWTOOTH) | lp.load("gosper-glider-gun").shifted(5000, -9000)
    assert not is_sawtooth(lp.Universe(both).pattern)
