"""Every engine that takes a family, against its definition, against Golly, and against known values."""

import subprocess
from itertools import product
from random import Random

import numpy as np
import pytest

import lifeplus as lp
from bench import golly
from lifeplus import formats
from lifeplus.engines import ENGINES
from lifeplus.world.rules import table_compiler
from lifeplus.world.rules.larger_than_life import LargerThanLife
from lifeplus.world.rules.stepping import TransitionList
from tests.support import family_oracle as oracle
from tests.support.games import GLIDER, cells_of, pattern_of
from tests.support.programs import program

DEFINITIONS = {
    "WireWorld": oracle.wireworld,
    "Langtons-Ant": oracle.langtons_ant,
    "W110": oracle.wolfram(110),
    "W30": oracle.wolfram(30),
    "B2o3m/S2-o34pH": oracle.hexagonal({"2o", "3m"}, {"2m", "2p", "3", "4p"}),
    "LifeHistory": oracle.life_super,
    "LifeSuper": oracle.life_super,
    "LifeInvestigator": oracle.life_investigator,
    "JvN29": oracle.jvn29,
    "R2,C0,M1,S6..11,B7..9,NM": oracle.larger_than_life(lambda x, y, _: 1, 2, range(7, 10), range(6, 12)),
    "R3,C4,S3,5-9,B4-6,NN": oracle.larger_than_life(
        lambda x, y, _: 0 < abs(x) + abs(y) <= 3, 3, {4, 5, 6}, {3, 5, 6, 7, 8, 9}, 4
    ),
    "R1,C0,S2-5,B4-5,NL": oracle.larger_than_life(
        lambda x, y, odd: (x, y) != (0, 0) and abs(y) <= 1 and abs(x) <= 2 - (y == (-1 if odd else 1)),
        2,
        {4, 5},
        {2, 3, 4, 5},
    ),
    "R1,C0,S0-3,B2-3,NW129131a21": oracle.larger_than_life(
        lambda x, y, _: [[1, 2, -1], [1, 3, 1], [-2, 2, 1]][y + 1][x + 1], 1, {2, 3}, {0, 1, 2, 3}
    ),
}


def soup(random, top, width, height, states=None):
    """It lies across the ends of the engines' words and tiles."""
    places = product(range(-(width // 2), width - width // 2), range(-(height // 2), height - height // 2))
    return {place: random.choice(states or [1, random.randint(1, top)]) for place in places if random.random() < 0.55}


def check(cells, rule, definition, size=None, edge=None):
    start = lp.Universe(pattern_of(cells), rule, size, edge)
    engines = [name for name, engine in ENGINES.items() if not engine.refusal(start.world) and name != "cuda"]
    universes = [start, *(lp.Universe(start.pattern, engine=engine) for engine in engines)]
    for generations in 1, 2, 5:
        for _ in range(generations):
            cells = oracle.stepped(cells, definition, start.rule.reach, size, edge == "wrap")
        for universe in universes:
            universe.step(generations)
            assert cells_of(universe.pattern) == cells, (universe.engine, universe.generation)
    return engines


@pytest.mark.parametrize("rule", DEFINITIONS)
@pytest.mark.parametrize(("size", "edge"), [(None, None), ((67, 7), "wrap"), ((9, 35), "absorb")])
def test_every_engine_agrees_with_the_definition(rule, size, edge):
    top = lp.Universe(lp.parse("o!"), rule).rule.top_state
    assert len(check(soup(Random(rule), top, *size or (18, 14)), rule, DEFINITIONS[rule], size, edge)) >= 2


SYMMETRIES = [
    *product(["Moore"], ["none", "rotate4", "rotate8", "rotate8reflect", "reflect_horizontal"]),
    *product(["vonNeumann"], ["rotate4reflect", "permute"]),
    *product(["hexagonal"], ["rotate2", "rotate3", "rotate6reflect"]),
    *product(["oneDimensional"], ["none", "reflect"]),
]


def rule_of_table(name, states, neighbourhood, symmetry, variables, lines):
    text = f"@RULE {name}\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
    text += "".join(f"var {name}={{{','.join(map(str, members))}}}\n" for name, members in variables.items())
    return lp.parse(text + "\n".join(",".join(map(str, line)) for line in lines)).rule


@pytest.mark.parametrize(("neighbourhood", "symmetry"), SYMMETRIES)
def test_a_random_table_is_played_as_its_first_matching_line_says(neighbourhood, symmetry, monkeypatch):
    random, count = Random(neighbourhood + symmetry), len(oracle.RINGS[neighbourhood])
    variables = {name: random.sample(range(4), 3) for name in "abB"} | {
        f"any{k}": [0, 1, 2, 3] for k in range(count + 1)
    }
    lines = []
    for _ in range(12):
        inputs = [random.choice([*"abB", random.randrange(4), *[f"any{k}"] * count]) for k in range(count + 1)]
        inputs[random.randrange(count + 1)] = random.randint(1, 3)
        lines.append(
            [*inputs, random.choice([random.randrange(4), *(word for word in inputs if word in ("a", "b", "B"))])]
        )
    table, cells = (neighbourhood, symmetry, variables, lines), soup(random, 3, 7, 6)
    as_tree = rule_of_table("Tree", 4, *table)
    check(cells, as_tree, oracle.table(*table))
    check(soup(random, 3, 20, 3), as_tree, oracle.table(*table), (20, 3), "wrap")  # busy rows use the merged tree
    monkeypatch.setattr(table_compiler, "MAX_TREE_ENTRIES", 0)
    as_list = rule_of_table("List", 4, *table)
    assert isinstance(as_list.stepping, TransitionList)
    for size, edge in (None, None), ((67, 7), "wrap"), ((7, 6), "absorb"):
        expected = lp.Universe(pattern_of(cells), as_tree, size, edge, engine="bytes")
        expected.step(5)
        for engine in "sparse", "bytes":
            listed = lp.Universe(pattern_of(cells), as_list, size, edge, engine=engine)
            listed.step(5)
            assert listed.pattern == expected.pattern


@pytest.mark.parametrize(("size", "edge"), [(None, None), ((9, 7), "wrap")])
def test_a_permuted_table_of_many_states_is_played_though_its_tree_is_too_large(size, edge):
    def definition(at):
        """A cell is born in the first colour that three neighbours have, and survives beside two or three."""
        around = [state for offset in oracle.MOORE if (state := at(*offset))]
        if at(0, 0):
            return at(0, 0) if len(around) in (2, 3) else 0
        return min((state for state in around if around.count(state) >= 3), default=0)

    variables = dict.fromkeys("abcdefgh", range(64)) | dict.fromkeys("wxyz", range(1, 64))
    lines = "0xxxabcdex", "wxy000000w", "wxyz00000w", "wabcdefgh0"
    rule = rule_of_table("Colours", 64, "Moore", "permute", variables, lines)
    assert check(soup(Random(1), 63, 9, 7, [63, 63, 40, 2]), rule, definition, size, edge) == ["sparse", "bytes"]


def test_a_list_of_transitions_is_played_across_the_seam_of_a_huge_torus(monkeypatch):
    monkeypatch.setattr(table_compiler, "MAX_TREE_ENTRIES", 0)
    rule = rule_of_table("Eastwards", 2, "oneDimensional", "none", {"a": [0, 1], "b": [0, 1]}, ["01a1", "10b0"])
    assert isinstance(rule.stepping, TransitionList)
    universe = lp.Universe(pattern_of({(499_998, -500_000): 1}), rule, (10**6, 10**6))
    universe.step(3)
    assert cells_of(universe.pattern) == {(-499_999, -500_000): 1}


def test_a_rule_that_fills_empty_space_is_played_literally_on_a_board_and_refused_off_one():
    rule, definition = (
        "R2,C3,M0,S0..9,B0..4,NM",
        oracle.larger_than_life(lambda x, y, _: (x, y) != (0, 0), 2, range(5), range(10), 3),
    )
    for cells, edge in product([{}, soup(Random(1), 2, 5, 5)], ["wrap", "absorb"]):
        assert check(cells, rule, definition, (70, 9), edge) == ["bytes"]
    assert lp.Universe(pattern_of({}), rule, (8, 8)).run().period == 3
    with pytest.raises(lp.RuleError, match="needs a board"):
        lp.Universe(pattern_of({}), rule)


@pytest.mark.parametrize(
    "world",
    [
        "Nobili32",
        "Hutton32",
        "JvN29:K50*,44",
        "LifeHistory:S50",
        "WireWorld:T0,50",
        "R12,C0,M1,S100..250,B120..200,NC",
        "W22",
    ],
)
def test_it_agrees_with_golly(world, tmp_path):
    program("bgolly")
    rule = lp.Universe(lp.parse("o!"), world).rule
    side = 44 if ":" in world or rule.reach > 1 else 160
    start = lp.Universe(pattern_of(soup(Random(1), 0, side, side, range(1, rule.states))), world).pattern
    start.save(tmp_path / "start.rle")
    for generations in 1, 20:
        options = "-a", golly.algorithm_for(rule), "-s", f"{golly.RULES}/", "-m", str(generations), "-q", "-q"
        subprocess.run(
            ["bgolly", *options, "-o", "end.rle", "start.rle"], cwd=tmp_path, check=True, capture_output=True
        )
        expected = formats.read_file(tmp_path / "end.rle").normalized()
        for engine in (name for name, engine in ENGINES.items() if not engine.refusal(start.world)):
            universe = lp.Universe(start, engine=engine)
            universe.step(generations)
            assert universe.pattern.normalized() == expected, engine


@pytest.mark.parametrize(
    ("rule", "states", "population", "total"),
    [("B36/S23History", 7, 3808, 13_694), ("LifeSuper", 26, 2979, 14_694), ("LifeInvestigator", 21, 4108, 40_931)],
)
def test_marked_rules_give_golly_5s_values(rule, states, population, total):
    y, x = np.mgrid[:64, :64]
    later = lp.Pattern.from_array((x * x * y + 3 * y * y + x) // 5 % states).advanced(10, rule)
    assert (later.population, later.states().sum(dtype=int)) == (population, total)


@pytest.mark.parametrize("engine", ["sparse", "bytes"])
def test_every_neighbourhood_gives_golly_5s_population(engine):
    populations = 227, 230, 219, 386, 296, 252, 410, 271, 258, 210, 1271
    known = {f"R3,C0,S2-3,B2,N{code}": count for code, count in zip("2+X*#BDHA3L", populations, strict=True)}
    known |= {"R2,C0,S2-3,B2,N@03ddef": 123, "R3,C0,S24-31,B24-28,NG": 11, "R1,C4,S6-11,B4,NW111101111,0201": 24}
    universes = {rule: lp.Universe(lp.parse(GLIDER), rule, engine=engine) for rule in known}
    for universe in universes.values():
        universe.step(10)
    assert {rule: universe.population for rule, universe in universes.items()} == known


@pytest.mark.parametrize("edge", ["wrap", "absorb"])
@pytest.mark.parametrize(
    ("reach", "states", "size", "least_birth"),
    [
        (12, 2, (4300, 70), 1),
        (13, 5, (131, 60), 1),
        (12, 3, (70, 30), 0),
        (70, 2, (333, 300), 1),
        (130, 2, (270, 600), 1),
    ],
)
def test_a_large_square_neighbourhood_is_summed_exactly(reach, states, size, least_birth, edge):
    """The limits of birth and survival are the median sum, so that an error of 1 in the sums changes some cells."""

    def sums(cells):
        padded = np.pad(cells == 1, reach, "wrap" if edge == "wrap" else "constant")
        for _ in "xy":
            running = np.pad(padded.cumsum(axis=0), ((1, 0), (0, 0)))
            padded = (running[2 * reach + 1 :] - running[: -2 * reach - 1]).T
        return padded

    def as_pattern(cells):
        return lp.Pattern.from_cells(np.argwhere(cells)[:, ::-1] - np.array(size) // 2, cells[cells > 0])

    cells = np.random.default_rng(reach).integers(states, size=size[::-1])
    median = int(np.median(sums(cells)))
    rule = f"R{reach},C{states},M1,S{median}..{2 * median},B{least_birth}..{median},NM"
    universe = lp.Universe(as_pattern(cells), rule, size, edge, engine="bytes")
    for _ in range(4):
        total = sums(cells)
        lives = np.where(cells, (cells == 1) & (total >= median) & (total <= 2 * median), total <= median)
        cells = np.where(lives & (total >= least_birth), 1, np.where(cells, (cells + 1) % states, 0))
        universe.step()
        assert np.array_equal(universe.pattern.cells(), as_pattern(cells).cells())
        assert np.array_equal(universe.pattern.states(), as_pattern(cells).states())


def test_a_ship_is_followed_far_beyond_the_first_box():
    bug = lp.load("boscos-bug")
    for turns in range(4):
        universe = lp.Universe(bug.rotated(turns), engine="bytes")
        universe.step(6 * 300)
        assert universe.pattern.normalized() == bug.rotated(turns).normalized()
        assert max(map(abs, np.subtract(universe.bounds.min, bug.rotated(turns).bounds.min))) == 5 * 300


def rule_that_copies(dx, dy):
    """Each cell takes the state of the cell at (dx, dy). At range 1 the rule is a table, and otherwise it is sums."""
    reach = max(abs(dx), abs(dy))
    if reach == 1:
        source = "abcdefgh"[oracle.MOORE.index((dx, dy))]
        variables = {name: [0, 1] for name in "abcdefghi"}
        return rule_of_table("Copy", 2, "Moore", "none", variables, [f"iabcdefgh{source}"])
    offsets = range(-reach, reach + 1)
    weights = "".join(str(int((x, y) == (dx, dy))) for y in offsets for x in offsets)
    return LargerThanLife.parse(f"R{reach},C0,S1,B1,NW{weights}")


@pytest.mark.parametrize("reach", [1, 5, 40, 64, 70])
@pytest.mark.parametrize("sign", [-1, 1])
def test_lone_cells_wake_the_tiles_and_rows_that_they_reach(reach, sign):
    """The cells cross both seams of the torus, and the border between two blocks of 4096 columns."""
    width, height, speed = 4200, 150, sign * reach
    starts = [(-2100, -75), (2099, 74), (1900, 0), (1930 - 9 * speed, 31), (2099 - 20 * speed, -20)]

    def cells_at(generation):
        moved = ((x + generation * speed, y + generation * speed) for x, y in starts)
        return {((x + 2100) % width - 2100, (y + 75) % height - 75): 1 for x, y in moved}

    rule = rule_that_copies(-speed, -speed)
    universe = lp.Universe(pattern_of(cells_at(0)), rule, (width, height), "wrap", engine="bytes")
    for generations in 1, 2, 77:
        universe.step(generations)
        assert cells_of(universe.pattern) == cells_at(universe.generation)


@pytest.mark.parametrize("rule", ["R7,C0,M1,S100..200,B75..170,NM:T4200,600", "LifeHistory:T4200,600"])
def test_threads_and_wide_boards_change_nothing(rule):
    start = lp.Pattern.random((4200, 600), 0.4, seed=1)
    one, two = (lp.Universe(start, rule, engine="bytes", threads=threads) for threads in (1, 2))
    moved = lp.Universe(start.flipped("x"), rule, engine="bytes")
    for universe in one, two, moved:
        for _ in range(6):
            universe.step()
    assert one.pattern == two.pattern
    assert one.pattern.normalized() == moved.pattern.flipped("x").normalized()


def test_hashlife_takes_the_ant_far_down_its_road():
    universe = lp.Universe(lp.load("langtons-ant"), engine="hashlife")
    universe.step(20_000)
    before = universe.population
    universe.step(104 * 10**10)
    assert universe.population == before + 12 * 10**10
