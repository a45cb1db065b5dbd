"""The player is held to the library, cell for cell, in every family that it plays."""

import base64
from dataclasses import replace
from random import Random

import pytest

import lifeplus as lp
from lifeplus.compiler.step import has_circuit
from lifeplus.render.player import page
from lifeplus.world import USUAL_SOURCES, RuleSources, parse_world
from lifeplus.world.rules import families
from tests.render.player.driving import page_of_many, parsed
from tests.support.games import cells_of, pattern_of, random_cells, random_game, universe_of
from tests.world.test_new_family import Drift

PLAY_ALL = """async (steps) => {
  const texts = [];
  for (const player of document.querySelectorAll("lifeplus-player")) {
    for (const step of steps) {
      await player.step(step);
      texts.push([player.generation, player.population, await player.rle()]);
    }
  }
  return texts;
}"""
BOARDS = ["", ":T{},{}", ":P{},{}", ":T0,{}", ":P{},0"]
JOINED = [":T{}+3,{}", ":T{},{}-1", ":K{}*,{}", ":K{},{}*", ":K{}*+1,{}", ":C{},{}", ":S{}"]


def check_against_library(open_page, starts, steps):
    results = iter(open_page(page_of_many(starts)).page.evaluate(PLAY_ALL, steps))
    for start in starts:
        played = 0
        for step in steps:
            generation, population, text = next(results)
            played += step
            universe = lp.Universe(start, engine="auto" if start.rule.stepping.fills_space else "sparse")
            universe.step(played)
            copied = parsed(text)
            assert cells_of(copied) == cells_of(universe.pattern), (start.world, played)
            assert (copied.world, copied.generation) == (start.world, universe.generation)
            assert (generation, population) == (universe.generation, universe.population)


def scattered(random, world):
    """Patches at the board's ends and across the sides of tiles, with any first generation."""
    sizes, top = world.space.sizes, world.rule.top_state
    cells = {}
    for _ in range(3):
        centre = [random.choice([0, 0, 31, 63, n // 2]) if n else random.choice([32, -32, 0, 10**5]) for n in sizes]
        for _ in range(30):
            near = [at + random.randint(-3, 3) for at in centre]
            cell = tuple(at % n - n // 2 if n else at for at, n in zip(near, sizes, strict=True))
            cells[cell] = random.choice([1, random.randint(1, top)])
    return replace(pattern_of(cells, len(sizes)), world=world, generation=random.randrange(4))


def on_boards(random, rules, boards, sources=USUAL_SOURCES):
    sides = [2, 3, 8, 30, 31, 32, 62, 63, 64, 70, 254, 255, 600]
    texts = (rule + random.choice(boards).format(*random.choices(sides, k=3)) for rule in rules)
    return [scattered(random, parse_world(text, sources)) for text in texts]


def counts(random, least, most, share=0.4):
    return "".join(str(count) for count in range(least, most + 1) if random.random() < share)


def map_rule(random):
    return "MAP" + base64.b64encode(bytes([random.randrange(128)]) + random.randbytes(63)).decode().rstrip("=")


def table(random, name, states, neighbourhood, of_emptiness=0):
    cells = {"Moore": 9, "vonNeumann": 5, "hexagonal": 7, "oneDimensional": 3}[neighbourhood]
    lines = [f"var {letter}={{{','.join(map(str, range(states)))}}}" for letter in "abcdefghi"]
    lines.append(",".join(["0"] * cells + [str(of_emptiness)]))
    for _ in range(4 * states):
        inputs = list("abcdefghi"[:cells])
        for at in random.sample(range(cells), 2):
            inputs[at] = str(random.randrange(min(states, 6)))
        lines.append(",".join([*inputs, str(random.randrange(states))]))
    head = f"@RULE {name}\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:none\n"
    return head + "\n".join(lines) + "\n"


@pytest.mark.parametrize("dimensions", [2, 3])
def test_birth_and_survival_with_colours_dying_states_and_walls_as_the_oracle_has_them(open_page, dimensions):
    random = Random(dimensions)
    kinds = [{"colours": (1, 2, 4)}, {"states": (3, 4, 40, 256), "edges": (None, "wrap", "absorb")}]
    games = [random_game(random, dimensions, **kinds[k % 3 // 2]) for k in range(36)]
    cases = [(game, random_cells(random, game)) for game in games]
    starts = [universe_of(game, cells, engine="sparse").pattern for game, cells in cases]
    results = open_page(page_of_many(starts)).page.evaluate(PLAY_ALL, [3])
    for (game, cells), (_, population, text) in zip(cases, results, strict=True):
        later = game.after(cells, 3)
        assert (cells_of(parsed(text)), population) == (later, len(later)), game


def test_flat_families_on_every_kind_of_board(open_page):
    random = Random(1)
    makers = [
        lambda: f"B{counts(random, 1, 8)}/S{counts(random, 0, 8)}",
        lambda: f"B{counts(random, 1, 6)}/S{counts(random, 0, 6)}H",
        lambda: f"B0{counts(random, 1, 8)}/S{counts(random, 0, 7)}",
        lambda: f"B0{counts(random, 1, 8)}/S{counts(random, 0, 7)}8",
        lambda: f"B2{''.join(random.sample('aceikn', 2))}3-q/S{counts(random, 0, 3)}4{random.choice('aqtwz')}",
        lambda: f"B2{random.choice('omp')}/S2m34H",
        lambda: f"B2{counts(random, 3, 8)}/S{counts(random, 0, 8)}/C{random.randint(3, 9)}",
        lambda: f"W{2 * random.randrange(128)}",
        lambda: map_rule(random),
    ]
    starts = [
        start
        for boards in (BOARDS, BOARDS, JOINED, JOINED)
        for start in on_boards(random, [m() for m in makers], boards)
    ]
    check_against_library(open_page, starts, [1, 8, -4])


def test_walls_reflect_across_tiles(open_page):
    random = Random(2)
    flat = ["B3/S23", "B1/S1:colours=2", "B2-a3/S12:colours=4", "B12/S:colours=4", "B2/S34H"] * 2
    solid = ["D3:B1/S-", "D3:B1/S-:colours=2", "D3:B1,3/S2/N12:colours=4", "3D4,5/3H"] * 2
    starts = on_boards(random, flat, [":R{},{}", ":R0,{}"]) + on_boards(random, solid, [":R{},{},{}", ":R{},0,{}"])
    starts += on_boards(random, ["4555", "D3:B1/S-", "D3:B2/S1,2/N123/C5"] * 2, ["", ":T{},{},{}", ":T{},0,{}"])
    check_against_library(open_page, starts, [1, 4])


def test_decision_trees(open_page, monkeypatch):
    monkeypatch.setattr(families, "FAMILIES", [*families.FAMILIES, Drift.parse])
    random = Random(3)
    shapes = [(2, "vonNeumann"), (3, "Moore"), (4, "hexagonal"), (5, "vonNeumann"), (40, "oneDimensional")]
    tables = [table(random, f"Random{k}", *shape) for k, shape in enumerate(shapes)]
    built_in = ["WireWorld", "Langtons-Ant", "JvN29", "Hutton32", "LifeHistory", "LifeSuper", "LifeInvestigator"]
    rules = [*built_in, *(f"Random{k}" for k in range(len(tables))), "Drift3"]
    sources = RuleSources([*tables, table(random, "Filling", 3, "vonNeumann", of_emptiness=2)])
    starts = on_boards(random, rules, BOARDS, sources) + on_boards(random, rules, JOINED, sources)
    starts += [scattered(random, parse_world(f"Filling:{board}", sources)) for board in ("T70,9", "P5,130")]
    assert {has_circuit(start.rule) for start in starts} == {False, True}
    check_against_library(open_page, starts, [1, 6, -2])


def test_long_games_and_going_far_back(open_page):
    player = open_page(lp.load("r-pentomino"))
    assert player.call("(await player.step(1103), player.population)") == 116
    for step, generation in (30_000, 31_103), (-1, 31_102), (-30_500, 602), (-1000, 0):
        player.call(f"player.step({step})")
        assert player.pattern() == lp.load("r-pentomino").advanced(generation)


def test_a_large_soup(open_page):
    soup = lp.Pattern.random((700, 520), seed=1).advanced(0, size=(700, 520))
    player = open_page(soup)
    player.call("player.step(40)")
    assert player.pattern() == soup.advanced(40)


def test_a_pattern_that_outgrows_the_limit_stops_at_a_whole_generation_while_the_tab_answers(open_page):
    """Every cell sends ships into new tiles, and tiles of 256 states are few."""
    seeds = [(200 * x + dx, 200 * y) for x in range(80) for y in range(80) for dx in (0, 1)]
    player = open_page(lp.Pattern.from_cells(seeds).advanced(0, "B2/S/C256"))
    tasks, generation = player.call(
        """{
          let tasks = 0;
          const counting = setInterval(() => tasks++);
          await player.step(1e9);
          clearInterval(counting);
          return [tasks, player.generation];
        }"""
    )
    assert tasks > 0 < generation < 100
    player.expect_message("outgrown this page's limit of 8,192 tiles")
    one = lp.Pattern.from_cells(seeds[:2]).advanced(generation, "B2/S/C256")
    assert player.call("player.population") == 6400 * one.population


def test_a_ship_stops_at_the_limit_of_distance(open_page):
    start = lp.load("glider").shifted(10**9 - 20, 0)
    player = open_page(start)
    player.call("player.step(1000)")
    player.expect_message("up to 1,000,000,000 from the origin")
    assert player.pattern() == start.advanced(player.call("player.generation"))
    assert player.pattern().bounds.max[0] == 10**9


def test_pause_ends_a_jump_and_an_empty_board_takes_no_time(open_page):
    player = open_page(page(lp.load("gosper-glider-gun")))
    generation = player.call("{ const jump = player.step(1e12); player.pause(); await jump; return player.generation }")
    assert 0 < generation < 10**6
    player.click("erase")
    assert player.call("(player.step(1e12), player.generation)") == generation + 10**12


def test_what_is_on_the_screen_or_being_copied_stays_whole_while_memory_is_used_again(open_page):
    soup = lp.Pattern.random((600, 600), seed=2).advanced(0, size=(600, 600))
    player = open_page(soup)
    text = player.call("{ await player.step(9); const text = player.rle(); await player.step(90); return text }")
    assert lp.parse(text) == soup.advanced(9)
    player.click("play")
    player.wait_for("player.generation > 110")
    player.call("player.step(-7)")
    assert player.pattern() == soup.advanced(player.call("player.generation"))
