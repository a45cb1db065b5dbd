"""Conduits, repeat times, and what a pattern is for."""

import pickle

import pytest

import lifeplus as lp
from tests.identification.reports import report_on
from tests.support.games import GLIDER, cells_of
from tests.support.oracle import Game

# Each has its Herschel, and a ghost that marks the output. The first is two variants.
FX77 = (
    "bo$b3o$4bo$3b2o11b2o11bo$16b2o9b3o$27bo$27bo4$2bo$2bobo$2b3o$4bo6$12b2o6b2o$11bo2bo5b2o$11bo2bo$12b2o16$o$3o$3bo"
    "$2b2o11b2o11bo$15b2o9b3o$26bo$26bo4$bo$bobo$b3o$3bo6$16b2o$16bobo$18bo$18b2o!"
)
R64 = (
    "10b2o$10b2o5b2o$17b2o3$15b2o$15b2o$21b2o$21b2o4$bo$bobo$b3o$3bo4$3b2ob2o$2bobobobo$2bobo2bo$b2obo8b3o$o3b2o7bo$b"
    "obo2bobo3b2o$2ob2o2b2o!"
)
L112 = (
    "15b2o$15bo$13b3o16$13b2o$13b2o$4b2o$4bo2bo$2o4b2o$bo20b2o$bobo18bo$2b2o16bobo$20b2o6$2bo$2bobo$2b3o$4bo2$14b2o$1"
    "4b2o2b2o$18bobo$20bo$20b2o!"
)
FX158 = (
    "9bo4b2o$8bobo2bobo7b2o$7bo2b4o9bo$7bobo4bo6bobo$5b3ob2o2b2o6b2o$4bo$bo2b4ob2o$b3o3bob2o$4bo$3b2o7$29bo$27b3o$27b"
    "o$27bo$o$obo$3o$2bo2$15b2o$9b2o4bobo$10bo6bo$7b3o7b2o$7bo!"
)
LX200 = (
    "21b2o$22bo$22b3o16$23b2o$23b2o2$30bob2o$30b2obo3$14bob2o$14b2obo11$32b2o$32bobo$b2o31bo$3ob2o28b2o$b2ob3ob2o$3ob"
    "2o2b2o$2o4$32b2o$32b2o2$6b2o$7bo$4b3o25b2o$4bo27b2o$18b2o$17bobo$17bo$16b2o8b2o$26bo$27b3o$29bo!"
)


@pytest.mark.parametrize(
    ("text", "orientation", "delay", "angle", "repeat_time"),
    [(FX77, "Fx", 77, 0, 61), (L112, "L", 112, 90, 61), (FX158, "Fx", 158, 0, 176), (LX200, "Lx", 200, 90, 90)],
    ids=["Fx77", "L112", "Fx158", "Lx200"],
)
def test_a_conduit_comes_out_as_its_name_says(text, orientation, delay, angle, repeat_time):
    report = lp.identify(lp.parse(text))
    role = report.purpose
    assert (report.kind, role.kind, role.signal) == ("methuselah", "conduit", "herschel")
    assert (role.orientation, role.delay, role.angle, role.repeat_time) == (orientation, delay, angle, repeat_time)
    assert str(report).startswith(f"A Herschel conduit, {orientation}{delay}, with a repeat time of {repeat_time}.")


@pytest.mark.parametrize("turns", range(4))
def test_a_conduits_name_is_the_same_turned_or_mirrored(turns):
    pattern = lp.parse(R64).rotated(turns)
    role = lp.identify(pattern.flipped() if turns % 2 else pattern).purpose
    assert (role.orientation, role.delay) == ("R", 64)


def test_a_conduit_that_does_not_recover_is_none():
    broken = lp.parse(R64) - lp.parse("2o$2o!").shifted(21, 7)
    assert (broken.population, lp.identify(broken).purpose) == (lp.parse(R64).population - 4, None)


@pytest.mark.parametrize(("name", "expected"), [("eater-1", 14), ("snark", 43), ("buckaroo", 30)])
def test_repeat_times(name, expected):
    assert report_on(name).roles[0].repeat_time == expected


@pytest.mark.parametrize("gap", [42, 43])
def test_a_snark_takes_two_gliders_at_its_repeat_time_and_no_sooner(gap):
    role = report_on("snark").purpose
    snark = role.collision & role.collision.advanced(400)
    first = role.collision - snark
    second = first.advanced(48 - gap).shifted([-12 * distance for distance in role.direction])
    end = lp.Pattern.from_cells(Game().after(cells_of(role.collision | second), 200))
    assert ((end & snark).population == snark.population == end.population - 10) == (gap == role.repeat_time)


def test_the_sentence_leads_with_the_purpose(command):
    result = command("identify", "snark", "--json", "--no-roles").json
    assert result["sentence"].startswith("A reflector that turns the glider by 90 degrees, with a repeat time of 43.")
    assert (result["kind"], result["purpose"]["kind"]) == ("transient", "reflector")
    assert "conduit R64 of a Herschel facing east" in command("identify", R64).out


def test_an_eater_of_something_that_stands_still():
    report = lp.identify(lp.parse("o$o$o$2b2o$2bobo$4bo$4b2o!"))
    assert str(report).startswith("An eater that eats the blinker")


@pytest.mark.parametrize("other", ["o!", "6bo$2o$bo3b3o!", GLIDER])
def test_a_bystander_has_no_purpose(other):
    assert lp.identify(lp.load("eater-1") | lp.parse(other).shifted(100, 0)).purpose is None


def test_roles_are_found_after_pickling():
    report = pickle.loads(pickle.dumps(lp.identify(lp.parse(R64))))
    assert report.purpose.delay == 64
    assert report.purpose in report.roles
    assert [role.repeat_time for role in pickle.loads(pickle.dumps(lp.identify(lp.load("snark")))).roles] == [43]
    assert pickle.loads(pickle.dumps(lp.identify(lp.load("gosper-glider-gun")))).roles == ()
