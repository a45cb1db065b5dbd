"""Rule and world strings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifeplus as lp
from lifeplus.base.quantities import parse_count
from lifeplus.world import parse_world
from lifeplus.world.rules.named import OTHER_NAMES
from tests.support.games import random_game, randoms, universe_of


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        (
            "B3/S23",
            ["b3s23", "S23/B3", "B3/23", "23/3", "B33/S32", " B3 / S23 ", "life", "D2:B3/S23", "D2:B3/S23/D014-8"],
        ),
        ("B2/S", ["/2", "B2 / S", "Seeds", "b2s"]),
        ("B3678/S34678", ["Day & Night", "day-and-night"]),
        ("B3/S012345678", ["Life without Death"]),
        ("B36/S23", ["HighLife"]),
        ("B368/S245", ["Morley"]),
        ("B3/S23:colours=2", ["Immigration"]),
        ("B3/S23:colours=4:R8,8", ["QuadLife:r8"]),
        ("B3/S23:T10,10", ["B3/S23:t10"]),
        ("B3/S23", ["B3/S23:T0,0"]),
        ("D3:B1/S-", ["D3:B1/S-/D0-6", "3D/1F", "/1/2/N", "Orthogonal"]),
        ("D3:B5/S4,5/N123", ["4555", "3D4,5/5", "4-5/5/2/M"]),
        ("D3:B6/S5-7/N123", ["5766", "3D5..7/6"]),
        ("D3:B4/S4/N123/C5", ["4/4/5/M"]),
        ("D3:B13,14,17-19/S13-26/N123", ["13-26/13-14,17-19/2/M"]),
        ("D3:B2/S2/N2", ["3D2/2E"]),
        ("D3:B3/S1/N3", ["3d1/3c"]),
    ],
)
def test_spellings(canonical, spellings):
    assert {str(parse_world(spelling)) for spelling in spellings} == {canonical}


@given(randoms)
def test_printing_then_parsing_gives_the_same_world(random):
    dimensions = random.choice([2, 3])
    options = {"states": [2, 5]} if dimensions == 3 and random.random() < 0.5 else {"colours": [1, 2, 4]}
    world = universe_of(random_game(random, dimensions, **options), {}).world
    assert parse_world(str(world)) == world
    if world.rule.golly_3d:
        assert parse_world(world.rule.golly_3d).rule == world.rule.uncoloured


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B39/S23", "9 is impossible: neighbour counts range from 0 to 8"),
        ("HighLyfe", "did you mean HighLife"),
        ("", "not a rule"),
        ("B3/S23:X9", "suffix"),
        ("B3/S23:T4,4,4", "is 2D"),
        ("D3:B1", "birth and a survival part"),
        ("D3:B²/S4/N123", "is not a count"),
        ("D4:B1/S-", "2 or 3 dimensions"),
        ("D3:B1/S2/D0-6", "contradicts survival, which leaves D0,1,3-6"),
        ("3D7..5/6", "backwards"),
        ("R2,C0,M0,S2..3", "Larger than Life is spelled"),
    ],
)
def test_wrong_rules(text, cause):
    with pytest.raises(lp.RuleError, match=cause):
        parse_world(text)


@given(st.text("BSD3:/-,.0125689NCMTR =é²", max_size=14))
def test_any_text_is_a_world_or_a_clear_error(text):
    try:
        world = parse_world(text)
    except lp.LifeError:
        return
    assert parse_world(str(world)) == world


@pytest.mark.parametrize(
    ("options", "world"),
    [
        ({}, "B36/S23:P20,20"),
        ({"rule": "Seeds"}, "B2/S:P20,20"),
        ({"rule": "Seeds:T30,30"}, "B2/S:T30,30"),
        ({"rule": "Seeds:T30,30", "size": (9, 8)}, "B2/S:T9,8"),
        ({"rule": "Seeds:T30,30", "edge": "reflect", "colours": 2}, "B2/S:colours=2:R30,30"),
        ({"size": "unbounded"}, "B36/S23"),
    ],
)
def test_a_keyword_beats_the_suffix_which_beats_the_source(options, world):
    assert str(lp.Universe(lp.parse("x = 3, y = 1, rule = B36/S23:P20,20\n3o!"), **options).world) == world


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,000", 1000), ("10^30", 10**30), ("2^40", 2**40), ("1e23", 10**23), ("1.5e3", 1500), ("10^1000", 10**1000)],
)
def test_counts_are_exact(text, value):
    assert parse_count(text, "-g") == value


@pytest.mark.parametrize("text", ["-1", "1.5", "10^1001", "9^999999999", "ten", ""])
def test_wrong_counts(text):
    with pytest.raises(lp.LifeError, match="-g"):
        parse_count(text, "-g")


@pytest.mark.parametrize("name", OTHER_NAMES)
def test_other_names_stand_for_their_rules(name):
    assert str(parse_world(f"{name.upper()}:T99,99")) == f"{OTHER_NAMES[name]}:T99,99"


@pytest.mark.parametrize("text", ["day and night", "Day&Night", "day-night", "'Day & Night'", "DAY_AND_NIGHT."])
def test_what_stands_between_a_names_words_does_not_count(text):
    assert str(parse_world(text)) == "B3678/S34678"


@pytest.mark.parametrize(
    ("text", "advice"),
    [("Conway++", "Conway"), ("Life+", "Orthogonal"), ("Life*", "Life"), ("HighLife--", "HighLife"), ("Mazes", "Maze")],
)
def test_a_name_matches_whole_or_is_refused_with_the_nearest(text, advice):
    with pytest.raises(lp.RuleError, match=f": .*{advice}"):
        parse_world(text)


def test_two_neighbourhoods_are_refused():
    with pytest.raises(lp.RuleError, match="two neighbourhoods"):
        parse_world("B2/S34V/3H")


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("Life 4555", "4555"),
        ("3D life-5766:T8,8,8", "5766:T8,8,8"),
        ("Bays's Life 6855", "6855"),
        ("Bosco", "5,34,45,34,58"),
        ("Bosco’s rule", "5,34,45,34,58"),
        ("Rule 110", "W110"),
        ("GoL", "B3/S23"),
        ("Vote 4/5", "B4678/S35678"),
        ("Hexagonal Life", "B2/S34H"),
    ],
)
def test_names_that_people_type(text, spelling):
    assert parse_world(text) == parse_world(spelling)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [("HexLife", "B3o/S234-o6H"), ("Hex Life", "B2o3m56/S2-p4oH"), ("hex-life", "B2o3m56/S2-p4oH")],
)
def test_the_two_hex_lifes_are_lifeviewers(text, spelling, caplog):
    assert parse_world(text) == parse_world(spelling)
    assert "B2/S34H is called Hexagonal Life" in caplog.text


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Life 23/36", "list rules"),
        ("Life 4546", "triangular"),
        ("3D Life", "such as Life 4555"),
        ("Larger than Life", "a family of rules"),
        ("B3/S2x", "such as B3/S23"),
        ("Wandering Ants", "list rules"),
        ("b3s23f0k1l2", "BSFKL"),
        ("b2s2dp", "deficient"),
        ("g3b2s3fc", "range 2"),
    ],
)
def test_what_cannot_be_a_file_gets_no_advice_about_files(text, advice):
    with pytest.raises(lp.RuleError, match=advice) as refusal:
        parse_world(text)
    assert "file" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("b36s23", "B36/S23"),
        ("g3b2s", "/2/3"),
        ("b2s34h", "B2/S34H"),
        ("g3r2b7t9s6t10", "R2,C3,M1,S6..10,B7..9,NM"),
        ("r2b7t8s4t9", "R2,C0,M1,S4..9,B7..8,NM"),
        ("r2b0000c0s0001fc", "R2,C0,M1,S4..10,B7..8,NM"),
        ("g3r2b0000c0s0001fcz", "R2,C3,S0,3-9,B7-8"),
        ("g3b2os2h", "2/2o/3H"),
        ("b2-as12", "B2-a/S12"),
    ],
)
def test_catagolues_spellings(text, spelling):
    assert str(parse_world(text)) == spelling
