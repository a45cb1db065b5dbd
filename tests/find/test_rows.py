"""The search for ships row by row."""

import base64
import itertools
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import lifeplus as lp
from lifeplus import find
from lifeplus.cli import following
from lifeplus.find.rows import rounds
from lifeplus.find.rows.branches import SHIP, branch_type
from lifeplus.find.rows.exploring import Explorer
from lifeplus.find.rows.strips import Strip, Symmetry
from lifeplus.find.ships import ship_job
from tests.support.oracle import Game

SPEEDS = [(2, 1), (3, 1), (3, 2), (4, 1), (4, 2), (4, 3), (5, 2), (6, 2), (6, 3), (6, 4)]
SMALL_SHIPS = [
    *[(301, 2, 1), (523, 2, 1), (639, 2, 1), (3400, 3, 1), (11467, 3, 1), (25522, 3, 1), (4810, 4, 1), (19529, 4, 1)],
    *[(5449, 4, 2), (6727, 4, 2), (15318, 5, 2), (56, 6, 2), (27240, 6, 2), (14598, 6, 3)],
]
"""Few random rules have a tiny ship. These seeds, periods and shifts were found by playing small random patterns."""
SQUARES = np.array([[case >> bit & 1 for bit in range(9)] for case in range(512)]).reshape(512, 3, 3)
QUARTER = {"period": 4, "shift": "0,1", "width": 13, "symmetry": "mirror"}


def random_rule(seed):
    """Return an isotropic rule as a MAP, and as the next state for each square of nine cells."""
    turns = [np.rot90(squares, k, (1, 2)) for squares in (SQUARES, SQUARES[:, ::-1]) for k in range(4)]
    shapes = np.min([turn.reshape(512, 9) @ (1 << np.arange(9)) for turn in turns], axis=0)
    table = (np.random.default_rng(seed).random(512) < 0.3)[shapes]
    table[[0, 1, 2, 4, 8, 32, 64, 128, 256]] = False  # Birth on 0 or 1 allows no ship.
    return "MAP" + base64.b64encode(np.packbits(table)).decode().rstrip("="), table


def ships_by_brute_force(table, period, shift, width, length):
    """Play every pattern of `width` by `length` cells. Return those that fly up and never leave their columns."""
    above, middle, below = np.indices((1 << width,) * 3) << 2
    columns = [(above >> x & 7) << 6 | (middle >> x & 7) << 3 | below >> x & 7 for x in range(width + 2)]
    after = sum(table[cases].astype(int) << x for x, cases in enumerate(columns))
    spills = after & (1 | 2 << width) != 0
    starts = np.indices((1 << width,) * length).reshape(length, -1).T
    now = starts = np.pad(starts[starts[:, 0] != 0], ((0, 0), (period + 1, period + 1)))
    for generation in range(1, period + 1):
        triples = np.roll(now, 1, axis=1), now, np.roll(now, -1, axis=1)
        now, is_inside = after[triples] >> 1, ~spills[triples].any(axis=1)
        is_back = (now == np.roll(starts, -(shift * generation // period), axis=1)).all(axis=1)
        is_kept = is_inside & now.any(axis=1) & (is_back == (generation == period))
        now, starts = now[is_kept], starts[is_kept]
    return [{(x, y): 1 for y, row in enumerate(ship) for x in range(width) if row >> x & 1} for ship in starts]


def game_of(table):
    offsets = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    shapes = [frozenset(offsets[k] for k in range(9) if k != 4 and case >> k & 1) for case in range(512)]
    birth, survival = ({shapes[case] for case in np.flatnonzero(table) if case & 16 == own} for own in (0, 16))
    return Game(frozenset(birth), frozenset(survival), by_shape=True)


def cells_of(pattern):
    return dict.fromkeys(map(tuple, pattern.cells().tolist()), 1)


def shape_of(cells, flip=1):
    points = np.array([*cells]) * (flip, 1)
    return tuple(sorted(map(tuple, (points - points.min(axis=0)).tolist())))


def phases_of(game, cells, period):
    return list(itertools.accumulate(range(period - 1), lambda phase, _: game.after(phase, 1), initial=cells))


def least_shape(game, cells, period):
    return min(shape_of(phase, flip) for phase in phases_of(game, cells, period) for flip in (1, -1))


def symmetries_of(game, cells, period):
    """Return the symmetries of a ship that flies along y."""
    phases = phases_of(game, cells, period)
    left, right = (extreme(x for phase in phases for x, _ in phase) for extreme in (min, max))
    image = {(left + right - x, y): 1 for x, y in cells}
    if image != cells:
        half = phases[period // 2]
        glides = period % 2 == 0 and shape_of(image) == shape_of(half) and min(image)[0] == min(half)[0]
        return {"none", "glide"} if glides else {"none"}
    if (right - left) % 2:
        return {"none", "even"}
    return {"none", "odd"} | (set() if any(2 * x == left + right for phase in phases for x, _ in phase) else {"gutter"})


@pytest.fixture
def short_sighted(monkeypatch):
    """Make even a tiny search split its branches, move its limit and drop repeats."""
    monkeypatch.setattr(rounds, "_LOOKAHEAD", 1)
    monkeypatch.setattr(rounds, "_SHORTEST_TURN", 20)


def check_against_brute_force(seed, period, shift, width):
    """Search with each symmetry that brute force meets, and with none. Return those symmetries."""
    rule, table = random_rule(seed)
    game, ships = game_of(table), ships_by_brute_force(table, period, shift, width, 3)
    known = set().union(*(symmetries_of(game, ship, period) for ship in ships))
    for symmetry in known | {"none"}:
        found = find.ship(period, (0, -shift), width=width, symmetry=symmetry, rule=rule, workers=1)
        assert found.status == "found" or (found.status == "none" and not ships), (seed, period, shift, symmetry)
        for cells in map(cells_of, found.patterns):
            assert game.ending(cells, period) == ("moving", 0, period, (0, -shift))
            assert symmetry in symmetries_of(game, cells, period)
    return known


def test_a_ship_is_found_wherever_brute_force_finds_one(short_sighted):
    symmetries = [check_against_brute_force(*ship, width=4) for ship in SMALL_SHIPS[1::2]]
    assert all(symmetries)
    assert set().union(*symmetries) >= {"none", "odd", "even", "glide"}


@pytest.mark.slow
def test_none_agrees_with_brute_force_in_many_rules_and_speeds(short_sighted):
    seeds = [*range(8), *(seed for seed, _, _ in SMALL_SHIPS)]
    symmetries = [check_against_brute_force(seed, *speed, width=4) for seed in seeds for speed in SPEEDS]
    assert len(SMALL_SHIPS) <= sum(map(bool, symmetries)) < len(symmetries)


def every_ship(seed, period, shift, **options):
    rule, table = random_rule(seed)
    found = find.ship(period, (0, -shift), rule=rule, all=True, **options)
    shapes = [least_shape(game_of(table), cells_of(pattern), period) for pattern in found.patterns]
    assert (found.status, len(set(shapes))) == ("found", len(shapes))
    return set(shapes)


@pytest.mark.parametrize(("seed", "period", "shift"), [(11467, 3, 1), (6727, 4, 2), (56, 6, 2)])
def test_all_lists_each_ship_once_however_the_search_is_divided(seed, period, shift, request):
    table = random_rule(seed)[1]
    short = {least_shape(game_of(table), ship, period) for ship in ships_by_brute_force(table, period, shift, 4, 3)}
    listed = every_ship(seed, period, shift, width=4)
    request.getfixturevalue("short_sighted")
    assert set() < short <= listed == every_ship(seed, period, shift, width=4)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "period", "shift"), [(301, 2, 1), (523, 2, 1), (3400, 3, 1), (5449, 4, 2)])
def test_all_agrees_with_the_search_in_a_box(seed, period, shift):
    """Long ships are not compared, since the box cuts them off, and also holds ships that follow each other."""
    by_rows, in_box = every_ship(seed, period, shift, width=4), every_ship(seed, period, shift, size=(4, 8))
    assert {shape for shape in by_rows if max(y for _, y in shape) < 4} <= in_box
    assert {shape for shape in in_box if max(y for _, y in shape) < 4} <= by_rows


@pytest.mark.parametrize(("seed", "width", "symmetry"), [(3926, 4, "none"), (17195, 7, "odd"), (23783, 8, "even")])
def test_a_ship_is_not_lost_where_it_looks_like_one_of_a_shorter_period(seed, width, symmetry, short_sighted):
    rule, table = random_rule(seed)
    (ship,) = find.ship(4, "0,-2", width=width, symmetry=symmetry, rule=rule).patterns
    assert game_of(table).ending(cells_of(ship), 4) == ("moving", 0, 4, (0, -2))


@pytest.mark.parametrize(("seed", "period", "shift"), [(523, 2, 1), (11467, 3, 1), (15318, 5, 2)])
def test_the_lookahead_lets_a_ship_pass_in_every_column_of_the_widest_strip(seed, period, shift):
    table, strip = random_rule(seed)[1], Strip(period, shift, 12, Symmetry.NONE)
    phases = phases_of(game_of(table), ships_by_brute_force(table, period, shift, 3, 3)[0], period)
    places = np.array([(period * y + shift * t, x) for t, phase in enumerate(phases) for x, y in phase])
    for offset in range(10):
        branch = np.zeros(1, branch_type(100))
        branch["root"] = strip.start + 1
        np.add.at(branch["path"][0], places[:, 0] - places[:, 0].min() + strip.start, 1 << places[:, 1] + offset)
        given = next(Explorer(table.tobytes(), strip, branch, 99, 100).turns(np.zeros(1, np.uint8)))
        assert (given["status"][0], given["path"][0].tolist()) == (SHIP, branch["path"][0].tolist())


@pytest.mark.parametrize("shift", [(2, 0), (-2, 0), (0, 2), (0, -2)])
@pytest.mark.parametrize("symmetry", [None, "glide", "C1"])
def test_the_lightweight_spaceship_flies_in_any_direction(shift, symmetry):
    (result,) = find.ship(4, shift, width=5, symmetry=symmetry).results
    assert result.description == "lightweight spaceship, xq4_6frc, 9 cells"
    assert Game().ending(cells_of(result.pattern), 4) == ("moving", 0, 4, shift)


@pytest.mark.parametrize(
    ("period", "shift", "symmetry", "least_width"),
    [(4, 2, None, 5), (3, 1, "even", 12), (4, 1, "D2_+1", 13), (2, 1, "odd", 21), (4, 2, "gutter", 11)],
)
def test_the_least_widths_of_ships_in_life(period, shift, symmetry, least_width):
    widths = least_width - 1, least_width
    narrow, wide = (find.ship(period, (0, shift), width=width, symmetry=symmetry) for width in widths)
    assert (narrow.status, wide.status, wide.partial) == ("none", "found", None)
    assert Game().ending(cells_of(wide.patterns[0]), period) == ("moving", 0, period, (0, shift))


@pytest.mark.slow
def test_it_rediscovers_the_copperhead():
    assert find.ship(10, "0,1", width=10, symmetry="mirror").results[0].details["name"] == "copperhead"


def test_all_lists_the_three_small_ships_of_life():
    found = find.ship(4, "2,0", width=7, symmetry="glide", all=True)
    assert [result.details["apgcode"] for result in found.results[:3]] == ["xq4_6frc", "xq4_27dee6", "xq4_27deee6"]
    assert "only repeats a section" in found.bounds


def test_cycles_do_not_keep_the_search_going():
    """This rule has endless fronts of period 2 and of period 4, but no ship of period 4 in this strip."""
    found = find.ship(4, "0,2", width=5, symmetry="none", rule=random_rule(8517)[0])
    assert found.status == "none"
    assert found.partial.bounds.size[1] > 16


def test_a_steady_background_of_live_cells_is_searched_like_an_empty_one():
    assert find.ship(4, "2,0", width=5, rule="B0123478/S01234678").results[0].details["population"] == 9


def test_a_width_beyond_the_search_without_symmetry_never_gives_none(caplog):
    found = find.ship(3, "0,2", width=13)
    assert found.status == "unfinished"
    assert "without a mirror cannot be tried beyond a width of 12" in found.bounds
    assert "more time will not help" in caplog.text


def test_the_findings_do_not_depend_on_the_workers(short_sighted):
    one, three = (find.ship(3, "0,1", width=13, symmetry="mirror", workers=n).as_json() for n in (1, 3))
    assert one == three


def stopped_after(steps, **options):
    with closing(ship_job(**QUARTER, **options)) as job:
        for _ in itertools.islice(job.work(), steps):
            pass
        return job.results()


def test_a_search_that_is_stopped_again_and_again_ends_as_if_it_had_not_been(tmp_path):
    stops = [stopped_after(8, db=tmp_path / "rows.db")]
    while stops[-1].status == "unfinished":
        stops.append(stopped_after(8, db=tmp_path / "rows.db"))
    assert len(stops) > 3
    assert stops[-2].as_json()["partial"] == stops[-2].partial.to_text()
    assert (
        stops[-1].as_json() == find.ship(**QUARTER).as_json() == find.ship(**QUARTER, db=tmp_path / "rows.db").as_json()
    )
    with pytest.raises(lp.LifeError, match="holds another search"):
        find.ship(**QUARTER, all=True, db=tmp_path / "rows.db")


def test_the_front_of_a_partial_result_flies():
    found = find.ship(5, "0,-2", width=13, symmetry="mirror")
    partial = found.partial
    assert "The longest partial result" in found.as_html()
    front = partial.bounds.size[1] - 8
    later = Game().after(cells_of(partial), 5)
    assert front > 0
    assert {(x, y + 2) for x, y in later if y + 2 < front} == {(x, y) for x, y in cells_of(partial) if y < front}


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE branches SET records = substr(records, 2)",
        "UPDATE branches SET records = zeroblob(length(records))",
        "UPDATE round SET strip = 99",
        "UPDATE round SET strip = 0",
        "UPDATE round SET cut = 'far'",
        "UPDATE longest SET path = x'00'",
    ],
)
def test_a_damaged_database_is_refused(damage, tmp_path):
    with closing(ship_job(**QUARTER, db=tmp_path / "rows.db")) as job:
        next(progress for progress in job.work() if progress.items > 10_000)
    with closing(sqlite3.connect(tmp_path / "rows.db")) as database, database:
        database.execute(damage)
    with pytest.raises(lp.LifeError, match="is damaged"):
        find.ship(**QUARTER, db=tmp_path / "rows.db")


@pytest.mark.parametrize(("limit", "note"), [(("--seconds", 0.1), "time is up"), (("--memory", "1MB"), "has stopped")])
def test_a_limit_leaves_the_search_unfinished(command, caplog, limit, note):
    run = command("find", "ship", "--period", 19, "--shift", "0,1", "--width", 20, *limit, "--json")
    assert (run.status, run.json["status"], run.json["results"]) == (0, "unfinished", [])
    assert note in caplog.text


def test_the_command_shows_the_longest_partial_result(command, caplog, monkeypatch):
    monkeypatch.setattr(following, "_SECONDS_BETWEEN_NEWS", -1)
    run = command("find", "ship", "--period", 3, "--shift", "0,1", "--width", 10, "--symmetry", "mirror")
    assert "none: there is no result" in run.out
    longest = run.out.split("The longest partial result:\n")[1].strip()
    news = [message for message in caplog.messages if message.startswith("The longest partial result so far:")]
    assert [message.endswith(longest) for message in news] == [False] * (len(news) - 1) + [True]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"shift": "1,1"}, "along one axis; give --size"),
        ({"shift": "0,4"}, "speed of light"),
        ({"shift": "0,5"}, "at most the period"),
        ({"shift": "0,0"}, "cannot be zero"),
        ({"period": 101}, "at most 100"),
        ({"width": 0}, "the width"),
        ({"width": 25}, "at most 12, or 24 with a mirror"),
        ({"width": 10**30}, "at most 12"),
        ({"width": 13, "symmetry": "none"}, "at most 12"),
        ({"width": 1, "symmetry": "even"}, "too small"),
        ({"symmetry": "glide"}, "an even period and an even shift"),
        ({"symmetry": "half-turn"}, "must be one of mirror"),
        ({"size": "5x5"}, "not both"),
        ({"max_population": 9}, "limit on population"),
        ({"known": "o?"}, "known cells"),
        *(({"rule": rule}, "two states") for rule in ("B2/S34H", "4555", "345/2/4", "WireWorld")),
        ({"colours": 2}, "two states"),
        ({"rule": "W110"}, "isotropic"),
        ({"rule": "B03/S23"}, "background that strobes"),
        ({"rule": "B3/S23:T20,20"}, "unbounded space"),
    ],
)
def test_what_the_search_cannot_do_is_refused(options, reason):
    with pytest.raises(lp.LifeError, match=reason):
        find.ship(**QUARTER | options)
