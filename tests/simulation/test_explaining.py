"""The explanation of a step agrees with the oracle, and so do its words."""

import re
from itertools import product
from random import Random

import pytest

import lifeplus as lp
from lifeplus.base.box import Box
from lifeplus.base.errors import listed
from lifeplus.base.russian import in_russian
from lifeplus.position import Position
from lifeplus.simulation.coming_step import ComingStep, Fate
from lifeplus.simulation.explaining import explained
from tests.support import family_oracle as families
from tests.support.games import cells_of, pattern_of, random_cells, random_game, universe_of
from tests.support.marks import first_are_quick


def text_of(position, *cell):
    return listed(explained(position, cell).sentences, " ")


def placed(text, **world):
    return lp.Universe(lp.parse(text), **world).position


def check_clause(text, count):
    """The clause that is quoted must lead from the count to the verdict that is given."""
    if clause := re.search(r"if that number is (.*?), so this one (is born|survives|dies|stays dead)\.", text):
        runs = re.findall(r"(-?\d+)(?: to (-?\d+))?", clause[1])
        holds = any(int(first) <= count <= int(last or first) for first, last in runs)
        assert holds == (clause[2] in ("is born", "survives")), text
    assert not re.search("[a-z]{3}", re.sub(r"\(.*?\)", "", in_russian(text)))


@pytest.mark.parametrize("seed", first_are_quick(range(40), 16))
def test_counts_fates_and_reflections_are_the_oracles(seed):
    random = Random(seed)
    kind = random.choice([{"colours": (1, 2, 4)}, {"colours": (2, 4), "edges": ["reflect"]}, {"states": (2, 4)}])
    game = random_game(random, 2 + seed % 2, wide=False, **kind)
    cells = random_cells(random, game) or {(0,) * len(game.size): 1}
    position, (after, _, reflected) = universe_of(game, cells).position, game.step(cells)
    live, later = ({cell for cell in some if game.states == 2 or some[cell] == 1} for some in (cells, after))
    box = position.space.board or position.bounds.grown(1)
    step, places = (
        ComingStep(position, box),
        [*product(*(range(low, high + 1) for low, high in zip(*box, strict=True)))],
    )
    sample, arrivals = random.sample(places, min(len(places), 30)), 0
    for cell in places:
        index = tuple(at - low for at, low in zip(cell, box.min, strict=True))[::-1]
        around = [other for offset in game.offsets if game.on_board(other := game.beside(cell, offset))]
        count, is_born = sum(other in live for other in around), cell in later - live
        fate = Fate.REFLECTED if is_born and count not in game.birth else 2 * (cell in live) + (cell in later)
        assert (step.counts[index], step.fates[index]) == (count, fate)
        if cell in sample:
            found = explained(position, cell)
            assert (found.fate, found.next_state, found.neighbours) == (fate, after.get(cell, 0), around)
            assert found.count == (None if cell in cells.keys() - live else count)
            assert all(game.bounced(birth) == cell and not game.on_board(birth) for birth, _ in found.bounces)
            check_clause(listed(found.sentences, " "), count)
            arrivals += len(found.bounces) * (cell not in cells)
    assert arrivals == reflected if len(sample) == len(places) else arrivals <= reflected


def weight(x, y, is_odd):
    return (x, y) != (0, 0)


def triangular(x, y, is_odd):
    return (x, y) != (0, 0) and abs(y) <= 1 and abs(x) <= 2 - (y == (-1 if is_odd else 1))


def counting(birth, survival):
    return families.larger_than_life(weight, 1, birth, survival)


FAMILIES = {
    "B2o/S2m34H": (families.hexagonal({"2o"}, {"2m", "3", "4"}), 1, 2),
    "B2/S34H": (families.hexagonal({"2"}, {"3", "4"}), 1, 2),
    "W110": (families.wolfram(110), 1, 2),
    "WireWorld": (families.wireworld, 1, 4),
    "LifeHistory": (families.life_super, 1, 7),
    "LifeSuper": (families.life_super, 1, 26),
    "LifeInvestigator": (families.life_investigator, 1, 21),
    "R2,C3,S5-9,B7-8": (families.larger_than_life(weight, 2, range(7, 9), range(5, 10), 3), 2, 3),
    "R1,C0,S3-5,B4,NL": (families.larger_than_life(triangular, 2, {4}, {3, 4, 5}), 2, 2),
    "B03/S23": (counting({0, 3}, {2, 3}), 1, 2),
    "B036/S258": (counting({0, 3, 6}, {2, 5, 8}), 1, 2),
    "R2,C0,S9-14,B0-9": (families.larger_than_life(weight, 2, range(10), range(9, 15)), 2, 2),
}


@pytest.mark.parametrize("edge", ["wrap", "absorb"])
@pytest.mark.parametrize("name", FAMILIES)
def test_other_families_follow_their_oracles(name, edge):
    (rule, reach, states), random, generation = FAMILIES[name], Random(name + edge), int(edge == "wrap")
    places = [*product(range(-3, 3), repeat=2)]
    cells = {cell: random.choice([1, 1, 1, random.randrange(1, states)]) for cell in random.sample(places, 15)}
    position = Position.of(lp.Universe(pattern_of(cells), name, "6x6", edge).position, generation=generation)
    if "B0" in name:
        rule = families.against_background(rule, generation)
    after = families.stepped(cells, rule, reach, (6, 6), edge == "wrap")
    for cell in places:
        found = explained(position, cell)
        assert found.next_state == after.get(cell, 0)
        check_clause(listed(found.sentences, " "), found.count)
        if found.count is not None and "B0" not in name:
            assert found.count == len(found.counted) == sum(cells.get(other, 0) % 2 for other in found.neighbours)


@pytest.mark.parametrize("board", ["T6+1,5", "K6*,5", "K6*+1,6", "C6,5", "S6", "T6,0"])
def test_counts_across_joined_edges_decide_the_real_step(board):
    position = lp.Universe(lp.Pattern.random("6x5", seed=3), f"B3/S23:{board}").position
    before, after = cells_of(position), cells_of(lp.Pattern.of(position).advanced())
    for cell in product(range(-3, 3), range(-2, 3)):
        found = explained(position, cell)
        assert found.count == sum(other in before for other in found.neighbours)
        assert found.next_state == after.get(cell, 0) == (found.count == 3 or (found.count == 2 and cell in before))


def test_the_words_for_life():
    blinker = placed("3o!")
    assert text_of(blinker, 0, 0) == (
        "This cell is alive, and has 1 live neighbour. A cell survives if that number is 2 or 3, so this one dies."
    )
    assert in_russian(text_of(blinker, 1, 1)) == (
        "Эта клетка мёртвая, у неё 3 живых соседа. Клетка рождается, если это число — 3, поэтому она рождается."
    )
    assert "in this shape (3i) the cell stays dead" in text_of(placed("3o!", rule="B3-i/S23"), 1, 1)


@pytest.mark.parametrize(
    ("squares", "words"),
    [
        ("white: a1 b1 black: c1", "Parents: white a1 b1, black c1. It takes the commonest colour, and is white."),
        ("white: a1 black: b1 red: c1", "Three different colours give the fourth, so it is blue."),
        ("white: a1 red: c1", "The colours tie, so the first in reading order wins, and it is white."),
    ],
)
def test_the_words_for_colours(squares, words):
    assert text_of(placed(squares, rule="B23/S", size="4x4", edge="absorb", colours=4), -1, 0).endswith(words)


def test_the_words_for_a_reflection():
    position = placed("black: a2 white: c2", rule="B1/SV", size="4x3", edge="reflect", colours=2)
    assert text_of(position, -1, 0).endswith(
        "so this one stays dead. But the wall reflects 1 imaginary birth here, so it is born after all. "
        "Parents: black a2. It takes its colour from the reflected births, and is black."
    )
    assert text_of(position, -3, 0).endswith("An imaginary birth here bounces to b2.")
    assert text_of(position, -9, 0) == "This place is off the board."


def test_only_the_cells_nearby_are_stepped():
    gun = lp.Universe(lp.load("gosper-glider-gun"))
    gun.step(30 * 10**12)
    box = Box((0, 0), (40, 20))
    assert (ComingStep(gun.position, box).after == lp.load("gosper-glider-gun").advanced(301).to_array(box)).all()
