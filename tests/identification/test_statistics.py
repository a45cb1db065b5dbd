"""Figures and names. Known values are LifeWiki's."""

from random import Random

import pytest

import lifeplus as lp
from lifeplus import catalogue
from lifeplus.identification.words import census_text
from lifeplus.objects import periodic_object
from lifeplus.objects.names import apgcodes_by_key, lookup_key, names
from lifeplus.sources import RandomOptions, resolve
from lifeplus.world import WorldChoice
from lifeplus.world.rules import LIFE, shapes
from lifeplus.world.rules.neighbourhood import MOORE
from lifeplus.world.rules.non_totalistic import NonTotalistic


def statistics(name, **world):
    return lp.identify(lp.load(name), **world).statistics


@pytest.mark.parametrize(
    ("name", "populations", "box", "heat", "volatility", "strict", "mod"),
    [
        ("block", (4, 4), (2, 2), 0, 0, 0, 1),
        ("blinker", (3, 3), (3, 3), 4, 0.8, 0.8, 1),
        ("pulsar", (48, 72), (15, 15), 42.67, 0.727, 0.727, 3),
        ("pentadecathlon", (12, 40), (9, 16), 22.4, 1, 1, 15),
        ("lwss", (9, 12), (4, 5), 11, None, None, 2),
        ("glider", (5, 5), (3, 3), 4, None, None, 2),
    ],
)
def test_known_figures(name, populations, box, heat, volatility, strict, mod):
    s = statistics(name)
    assert ((s.min_population, s.max_population), tuple(sorted(s.box)), s.mod) == (populations, box, mod)
    assert (s.heat, s.volatility, s.strict_volatility) == pytest.approx((heat, volatility, strict), abs=0.005)


def test_each_cell_has_its_own_period():
    pulsar, blinker = lp.load("pulsar"), lp.parse("3o!").shifted(40, 0)
    s = lp.identify(pulsar | blinker).statistics
    assert {period: cells.population for period, cells in s.cells_by_period.items()} == {1: 25, 2: 4, 3: 64}
    assert (s.strict_volatility, s.cells_by_period[2]) == (0, blinker ^ blinker.advanced(1))


def test_the_gliders_rules():
    s = statistics("glider")
    assert (str(s.min_rule), str(s.max_rule)) == ("B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678")


@pytest.mark.parametrize("name", ["toad", "lwss", "mold"])
def test_a_transition_is_free_just_when_changing_it_changes_nothing(name):
    pattern, s = lp.load(name), statistics(name)
    life = [frozenset(shape for shape in range(256) if shape.bit_count() in part) for part in ({3}, {2, 3})]
    low, high = ([rule.birth, rule.survival] for rule in (s.min_rule, s.max_rule))
    classes = [members for count in range(1, 8) for members in shapes._lettered(count, MOORE).values()]
    for part, members in Random(1).sample([(part, members) for part in (0, 1) for members in classes], 10):
        rule = NonTotalistic.of(*(own ^ members if k == part else own for k, own in enumerate(life)), MOORE, 2)
        same = all(pattern.advanced(k, rule) == pattern.advanced(k) for k in range(1, 5))
        assert same == (members <= high[part] - low[part])


@pytest.mark.parametrize("name", ["bays-4555-glider", "hex-glider", "seeds-photon"])
def test_other_rules_have_their_ranges(name):
    pattern, report = lp.load(name), lp.identify(lp.load(name))
    assert report.statistics.max_rule != pattern.rule
    for rule in report.statistics.min_rule, report.statistics.max_rule:
        assert pattern.advanced(report.period, rule) == pattern.shifted(report.shift)


def test_what_has_no_figures():
    assert statistics("diehard") is None
    assert statistics("gosper-glider-gun") is None
    on_a_torus = statistics("glider", size=(8, 8))
    assert (on_a_torus.heat, on_a_torus.min_rule) == (4, None)


def test_each_name_is_of_a_canonical_code_and_opens_as_a_source():
    assert len(names()) >= 300
    assert len({*map(lookup_key, names().values())}) == len(names())
    for code, name in names().items():
        pattern = resolve(name, WorldChoice(), RandomOptions()).pattern
        assert periodic_object(LIFE, pattern.storage.listed()).apgcode == code, name
    for key, code in apgcodes_by_key().items():
        assert not (entry := catalogue.find(key)) or lp.load(entry.name).apgcode() == code


@pytest.mark.parametrize(
    ("source", "generations", "name"),
    [
        ("LWSS", 1, "lightweight spaceship"),
        ("copperhead", 7, "copperhead"),
        ("Kok\N{RIGHT SINGLE QUOTATION MARK}s Galaxy", 3, "Kok's galaxy"),
        ("long^3 boat", 0, "long³ boat"),
        ("ggg", 17, "Gosper glider gun"),
        ("herschel", 0, "Herschel"),
        ("bays-4555-glider", 1, "Bays 4555 glider"),
        ("acorn", 1, None),
    ],
)
def test_names_in_any_phase_and_orientation(source, generations, name):
    assert (
        lp.identify(
            lp.load(source).advanced(generations).rotated().flipped().shifted([7] * lp.load(source).dimensions)
        ).name
        == name
    )


def test_squares_are_not_taken_for_a_name():
    assert resolve("r2 d2", WorldChoice(), RandomOptions()).pattern.population == 2


def test_plurals():
    counts = {apgcodes_by_key()[key]: 2 for key in ("loaf", "bakery", "tubwithtail", "octagon2", "fox")}
    assert census_text(LIFE, counts) == "2 loaves, 2 bakeries, 2 tubs with tail, 2 copies of octagon 2 and 2 foxes"


def test_a_code_that_is_cut_short_does_not_pass_for_another():
    code = "xs60_" + "33w" * 14 + "33"
    assert census_text(LIFE, {code: 1}) == f"1 {code[:37]}..."
