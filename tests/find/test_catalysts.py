"""The search for catalysts, held to a search by brute force with the oracle."""

from itertools import product

import pytest

import lifeplus as lp
from lifeplus import find
from lifeplus.engines.board_batch import BoardBatch
from lifeplus.find.job import FindJob
from tests.support.games import cells_of, game_under
from tests.support.oracle import Game

QUEEN_BEE = "4bo$2bobo$bobo$o2bo$bobo$2bobo$4bo!"
GLIDER = lp.parse("bo$2bo$3o!")


def test_the_queen_bees_blocks_and_eaters():
    found = find.catalyst(lp.parse(QUEEN_BEE), "block,eater-1", generations=30)
    shuttles = [one for one in found.results if one.details["outcome"]["period"] == 30]
    kinds = {tuple(sorted(catalyst["apgcode"] for catalyst in one.details["catalysts"])) for one in shuttles}
    assert found.status == "found"
    assert kinds == {("xs4_33", "xs4_33"), ("xs4_33", "xs7_178c"), ("xs7_178c", "xs7_178c")}
    assert lp.load("queen-bee-shuttle").apgcode() in {one.pattern.advanced(60).apgcode() for one in shuttles}
    assert len({pattern.canonical() for pattern in found.patterns}) == len(found.patterns)


def around(cells, oracle):
    return {*cells, *((x + i, y + j) for x, y in cells for i, j in oracle.offsets)}


def works(oracle, history, block, generations, recovery):
    """Apply the definition to one still life. `history` holds the reaction alone."""
    zone = around(block, oracle)
    reach = around(zone, oracle)
    if zone & history[0].keys():
        return False
    game = [history[0] | block]
    while len(game) < len(history):  # Until a cell comes within two of the block, the oracle is not needed.
        now = len(game) - 1
        is_apart = game[now] == history[now] | block and reach.isdisjoint(history[now])
        game.append(history[now + 1] | block if is_apart else oracle.after(game[now], 1))
    contact = next((now for now in range(generations + 1) if game[now + 1] != history[now + 1] | block), None)
    is_whole = [zone & cells.keys() == block.keys() for cells in game]
    starts = () if contact is None else range(contact + 1, contact + recovery + 1)
    rest = next((now for now in starts if all(is_whole[now : now + 8])), None)
    return rest is not None and game[rest + 7] != history[rest + 7] | block


@pytest.mark.slow
def test_single_blocks_match_brute_force():
    source = lp.parse("b2o$2o$bo!")
    history = [cells_of(source)]
    for _ in range(20 + 10 + 8):
        history.append(Game().after(history[-1], 1))
    blocks = ({(x + i, y + j): 1 for i in (0, 1) for j in (0, 1)} for x, y in product(range(-13, 7), range(-7, 9)))
    expected = {frozenset(block) for block in blocks if works(Game(), history, block, 20, 10)}
    found = find.catalyst(source, "block", most=1, generations=20, recovery=10)
    assert {frozenset(pattern - source) for pattern in found.patterns} == expected != set()


@pytest.mark.parametrize(
    ("rule", "source", "still"),
    [
        ("B24/S03H", "o$o$obo$4o!", "o!"),
        ("B2o/S02m34H", "3o$o2bo$o2bo!", "o!"),
        ("B2mp3/S12oH", "obo2$b3o$2o!", "2o!"),
        ("B2m4/S12o34H", "4o$3bo$2o$3o!", "2o$bo!"),
    ],
)
def test_single_catalysts_on_hexagons_match_brute_force(rule, source, still):
    source, still = lp.parse(source), lp.parse(still)
    found = find.catalyst(source, still, rule, most=1, generations=6, recovery=5)
    oracle, history, shapes = game_under(found.world.rule), [cells_of(source)], [list(still)]
    for _ in range(6 + 5 + 8):
        history.append(oracle.after(history[-1], 1))
    for _ in range(5):  # Each of these still lifes is its own mirror image, so the rotations give every shape.
        shapes.append([(x - y, x) for x, y in shapes[-1]])
    near = around(around(set().union(*history[:7]), oracle), oracle)
    places = ((shape, a - i, b - j) for shape in shapes for i, j in shape for a, b in near)
    stills = {frozenset((x + dx, y + dy) for x, y in shape) for shape, dx, dy in places}
    expected = {cells for cells in stills if works(oracle, history, dict.fromkeys(cells, 1), 6, 5)}
    assert {frozenset(pattern - source) for pattern in found.patterns} == expected != set()


def test_an_eater_eats_a_glider_and_a_block_does_not():
    eaten = find.catalyst(GLIDER, "eater-1", most=1, generations=8)
    assert any(pattern.advanced(40) == pattern - GLIDER for pattern in eaten.patterns)
    assert find.catalyst(GLIDER, [lp.load("block")], generations=8).status == "none"


def test_a_search_that_runs_out_of_time_is_unfinished_and_resumes(command, monkeypatch):
    search = "find", "catalyst", QUEEN_BEE, "--with", "block", "-g", 40, "--json"
    whole, store = command(*search).json, FindJob._store

    def store_until_some_pairs_are_done(job, series, found):
        store(job, series, found)
        if series.subject == 1:
            job.cancel()

    with monkeypatch.context() as patch:
        patch.setattr(FindJob, "_store", store_until_some_pairs_are_done)
        stopped = command(*search, "--db", "a.db")
    assert (stopped.status, stopped.json["status"]) == (0, "unfinished")
    assert 0 < len(stopped.json["results"]) < len(whole["results"])
    assert command(*search, "--db", "a.db", "--workers", 3).json == whole
    assert "holds another search" in command("find", "synthesis", "tub", "--db", "a.db").err


def test_in_3d_an_eater_of_two_sheets_eats_a_glider_of_two_sheets():
    glider, eater = (
        lp.Pattern.from_cells([(x, y, z) for x, y in flat for z in (0, 1)]) for flat in (GLIDER, lp.load("eater-1"))
    )
    found = find.catalyst(glider, [eater], "5766", most=1, generations=4, recovery=6)
    assert found.tried > BoardBatch.count
    assert any(pattern.advanced(40) == pattern - glider for pattern in found.patterns)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"catalysts": "blinker"}, "not a small still life"),
        ({"catalysts": []}, "list of still lifes"),
        ({"most": 3}, "at most 2"),
        ({"generations": 10**6}, "at most 2,000"),
        ({"rule": "B3/S23:T20,20"}, "unbounded"),
        ({"rule": "B2/S23", "generations": 2000}, "too large"),
    ],
)
def test_bad_requests_are_refused(options, cause):
    with pytest.raises(lp.LifeError, match=cause):
        find.catalyst(GLIDER, **options)
