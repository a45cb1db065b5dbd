"""A family that the product has never heard of needs one class, and one line in the registry."""

import io
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import lifeplus as lp
from lifeplus.engines import ENGINES
from lifeplus.lab.workbench import Scene, documents
from lifeplus.render.describing import world_json
from lifeplus.world.rules import Neighbourhood, Rule, families
from lifeplus.world.rules.neighbourhood import FACES, VON_NEUMANN
from lifeplus.world.rules.stepping import DecisionTree, Stepping
from tests.support.games import cells_of, pattern_of

SIDES = (0, -1), (-1, 0), (1, 0), (0, 1)


@dataclass(frozen=True, repr=False)
class Drift(Rule):
    """`Drift3`: a cell takes the state to its west, plus that to its north if it is not empty itself, modulo 3."""

    states: int
    neighbourhood = VON_NEUMANN

    @classmethod
    def parse(cls, text):
        match = re.fullmatch(rf"{cls.__name__}([2-5])", text)
        return match and cls(int(match[1]))

    def __str__(self):
        return f"{type(self).__name__}{self.states}"

    def _stepping(self):
        return DecisionTree.of(
            lambda own, around: (around[1] + bool(own) * around[0]) % self.states, self.states, self.neighbourhood
        )

    @property
    def palette(self):
        return [(9, 9, 40 * state) for state in range(self.states)]


class Far(Drift):
    neighbourhood = Neighbourhood(tuple((2 * x, 2 * y) for x, y in SIDES))


class Deep(Drift):
    """In 3D, a cell takes the sum of its six neighbours' states."""

    neighbourhood = FACES

    def _stepping(self):
        def totals(total, k):
            return [(total + state) % self.states if k else 0 for state in range(self.states)]

        return DecisionTree.folded(self.neighbourhood.with_centre, 0, totals, int)


class Odd(Drift):
    def _stepping(self):
        return type("Guesswork", (Stepping,), {"description": "guesswork"})()


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setattr(families, "FAMILIES", [*families.FAMILIES, Drift.parse, Far.parse, Deep.parse, Odd.parse])


def drifted(cells, states, side=None):
    def at(x, y):
        return cells.get(tuple((k + side // 2) % side - side // 2 for k in (x, y)) if side else (x, y), 0)

    area = product(range(-side // 2, side // 2), repeat=2) if side else {*cells, *((x + 1, y) for x, y in cells)}
    later = {(x, y): (at(x - 1, y) + bool(at(x, y)) * at(x, y - 1)) % states for x, y in area}
    return {cell: state for cell, state in later.items() if state}


@pytest.mark.parametrize(
    ("engine", "states", "side"),
    [
        *product(["auto", "sparse", "bytes", "hashlife"], [2, 3, 5], [None]),
        *product(["dense", "tiles"], [2, 3], [None]),
        *product(["sparse", "dense", "bytes"], [3], [12]),
    ],
)
def test_the_engines_play_it(engine, states, side):
    random = Random(states)
    cells = {cell: random.randrange(1, states) for cell in product(range(-6, 6), repeat=2) if random.random() < 0.6}
    universe = lp.Universe(pattern_of(cells), f"Drift{states}", side and (side, side), engine=engine)
    universe.step(21)
    for _ in range(21):
        cells = drifted(cells, states, side)
    assert cells_of(universe.pattern) == cells != {}


def test_hashlife_plays_a_small_3d_tree_and_refuses_a_large_one():
    cell = pattern_of({(0, 0, 0): 1}, 3)
    universe = lp.Universe(cell, "Deep2", engine="hashlife")
    universe.step(16)
    assert cells_of(universe.pattern) == {(16 * x, 16 * y, 16 * z): 1 for x, y, z in FACES.offsets}
    with pytest.raises(lp.LifeError, match="too large for a circuit"):
        lp.Universe(cell, "Deep5", engine="hashlife")
    assert cells_of(cell.advanced(5, "Deep5")) == {(5 * x, 5 * y, 5 * z): 1 for x, y, z in FACES.offsets}


def test_it_is_saved_identified_drawn_and_searched(command):
    text = "x = 1, y = 1, rule = Drift3\nB!"
    assert command("convert", text, "one.mc").status == 0
    pattern = lp.load("one.mc")
    assert (pattern.rule, pattern.states().tolist()) == (Drift(3), [2])
    report = lp.identify(pattern)
    assert (report.kind, report.speed) == ("spaceship", "c orthogonal")
    assert (9, 9, 80) in {
        colour for _, colour in Image.open(io.BytesIO(pattern._repr_png_())).convert("RGB").getcolors()
    }
    assert command("render", "one.mc", "-o", "one.html").status == 0
    assert "Drift3" in Path("one.html").read_text()
    assert command("search", "--soups", 20, "-r", "Drift3:T6,6", "--keep-going", "--json").json["soups"] == 20


def test_the_lab_saves_it_and_shows_its_colours():
    pattern = lp.parse("x = 1, y = 1, rule = Drift3\nB!")
    scene = documents.from_document(documents.to_document(Scene.of(pattern)))
    assert (scene.world, scene.now.populations) == (pattern.world, {2: 1})
    assert world_json(scene.world)["palette"][2] == (9, 9, 80)


@pytest.mark.parametrize("engine", ["auto", *ENGINES])
@pytest.mark.parametrize(("rule", "cause"), [("Far2", "looks 2 cells far"), ("Odd2", "cannot step by guesswork")])
def test_an_engine_refuses_what_it_cannot_run(engine, rule, cause):
    with pytest.raises(lp.LifeError, match=cause):
        lp.Universe(lp.parse("o!"), rule, size="8x8" if engine == "cuda" else None, engine=engine)


def test_a_search_refuses_it_too(command):
    refused = command("search", "--soups", 5, "-r", "Far2")
    assert (refused.status, "not told apart" in refused.err) == (2, True)


@pytest.mark.parametrize(("options", "cause"), [({"colours": 2}, "colours"), ({"edge": "reflect"}, "reflection")])
def test_what_only_birth_and_survival_define_is_refused(options, cause):
    with pytest.raises(lp.RuleError, match=cause):
        lp.Universe(lp.parse("o!"), "Drift2", size="8x8", **options)
