"""The workbench under random edits, steps, undos, changes of world and reloads, against a plain model."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import lifeplus as lp
from lifeplus.base.box import Box
from lifeplus.base.errors import notes_collected
from lifeplus.lab.workbench import Scene, Workbench, active_game, documents, editing, worlds
from lifeplus.simulation import advanced
from lifeplus.world import WorldChoice
from tests.support.games import GLIDER, cells_of, pattern_of

WORLDS = "B3/S23", "B3/S23:T8,8", "B36/S23:P8,8", "B2/S34H", "B2/S34H:T9,7", "D3:B1/S-:R4,4,4", "4555:T5,5,5"
coordinates = st.integers(-6, 6)
points = st.tuples(coordinates, coordinates, coordinates)


@dataclass
class Model:
    """Cells are sets. The engines are held to the oracle elsewhere, so here they only supply the next generation."""

    world: str
    past: dict = field(default_factory=lambda: {0: set()})
    floating: tuple | None = None
    """The cells, and those beneath."""

    @property
    def generation(self):
        return max(self.past)

    @property
    def cells(self):
        return self.past[self.generation]

    def become(self, cells):
        self.past[self.generation] = set(cells)


class Lab(RuleBasedStateMachine):
    @initialize(world=st.sampled_from(WORLDS))
    def open(self, world):
        empty = pattern_of({}, 3 if world.count(",") == 2 else 2)
        self.bench = Workbench(Scene.of(lp.Universe(empty, world).pattern), lambda: None, pytest.fail)
        self.model, self.undone, self.space = Model(str(self.bench.scene.world)), [], self.bench.scene.world.space

    def on_board(self, cells):
        limits = self.space.limits
        if self.space.edge == "wrap":
            return {
                tuple(
                    (at - low) % (high - low + 1) + low for at, (low, high) in zip(cell, limits.values(), strict=True)
                )
                for cell in cells
            }
        return {cell for cell in cells if all(low <= cell[axis] <= high for axis, (low, high) in limits.items())}

    def edit(self, change, expected):
        """`expected` is the cells afterwards. An edit is one step of undo if it changes them, and else may be none."""
        before, steps = deepcopy(self.model), len(self.bench.history.past)
        with notes_collected() as notes:
            self.bench.edit(change)
        added = len(self.bench.history.past) - steps
        assert added == 1 if expected != before.cells else added <= 1
        self.undone += [before] * added
        if added and not (before.cells or before.floating):  # after the cells have died out, an edit begins afresh
            self.model.past = {before.generation: set()}
        self.model.become(expected)
        return notes, added

    @rule(cells=st.lists(points, min_size=1, max_size=6), erases=st.booleans())
    def draw(self, cells, erases):
        cells = [cell[: self.space.dimensions] for cell in cells]
        before, stroke = self.model.cells, self.on_board(cells)
        after = before - stroke if erases else before | stroke
        _, added = self.edit(lambda scene: editing.drawn(scene, cells, int(not erases)), after)
        assert added == (after != before)
        self.model.floating = None if added else self.model.floating

    @rule(generations=st.integers(1, 3))
    def step(self, generations):
        for _ in range(generations):
            pattern = pattern_of(dict.fromkeys(self.model.cells, 1), self.space.dimensions)
            self.model.past[self.model.generation + 1] = set(cells_of(pattern.advanced(1, self.model.world)))
        self.model.floating = None
        self.bench.catch_up(self.model.generation)

    @precondition(lambda self: self.space.dimensions == 2)
    @rule(centre=points)
    def paste(self, centre):
        pasted = editing.pasted(self.bench.scene, lp.parse(GLIDER), centre[:2]).floating.cells
        assert pasted.normalized() == lp.parse(GLIDER)
        self.set_down(
            lambda scene: editing.pasted(scene, lp.parse(GLIDER), centre[:2]), set(cells_of(pasted)), self.model.cells
        )

    @precondition(lambda self: self.space.dimensions == 2 and (self.model.floating or self.model.cells))
    @rule(by=points)
    def move(self, by):
        if not self.model.floating:
            self.bench.adjust(editing.selected_whole)
        cells, beneath = self.model.floating or (self.model.cells, set())
        self.set_down(lambda scene: editing.moved(scene, by[:2]), {(x + by[0], y + by[1]) for x, y in cells}, beneath)

    def set_down(self, change, cells, beneath):
        notes, _ = self.edit(change, beneath | self.on_board(cells))
        assert notes or len(self.on_board(cells)) == len(cells)
        self.model.floating = cells, beneath

    @rule()
    def deselect(self):
        self.bench.adjust(lambda scene: editing.selected(scene, None))
        self.model.floating = None

    @rule(other=st.booleans())
    def change_rule(self, other):
        scene = self.bench.scene
        before, wanted = deepcopy(self.model), 2 in scene.world.rule.survival
        with notes_collected() as notes:
            self.bench.edit(lambda scene: worlds.with_count(scene, "survival", 2, wanted != other))
            self.bench.edit(lambda scene: worlds.in_world(scene, WorldChoice.of(scene.world), clip=False))
        assert (self.bench.scene is not scene, bool(notes) or len(before.past) == 1) == (
            other,
            other or len(before.past) == 1,
        )
        if other:
            self.undone.append(before)
            self.model = Model(str(self.bench.scene.world), {before.generation: before.cells})

    @precondition(lambda self: self.undone)
    @rule()
    def undo(self):
        self.bench.undo()
        self.model = self.undone.pop()

    @rule()
    def reload(self):
        before = self.bench.scene
        self.bench = Workbench(documents.from_document(documents.to_document(before)), lambda: None, pytest.fail)
        after, self.undone = self.bench.scene, []
        assert (after.selection, after.is_edited, after.origin) == (before.selection, before.is_edited, before.origin)
        for generation, cells in self.model.past.items():
            other = Workbench(after, lambda: None, pytest.fail)
            other.catch_up(generation)
            assert set(cells_of(other.scene.now)) == cells

    @invariant()
    def agrees(self):
        scene = self.bench.scene
        assert (set(cells_of(scene.now)), scene.now.generation) == (self.model.cells, self.model.generation)
        assert (str(scene.world), scene.first_generation) == (self.model.world, min(self.model.past))


TestLab = Lab.TestCase
TestLab.settings = settings(max_examples=60, stateful_step_count=25)


def scene_of(text, world):
    return Scene.of(lp.Universe(lp.parse(text).shifted(0, 0), world).pattern)


def test_dropping_cells_keeps_those_that_are_on_the_new_board():
    scene = worlds.in_world(scene_of("2o28bo$2o!", "Life"), WorldChoice.from_keywords(size="16x16"), clip=True)
    assert scene.now == lp.parse("2o$2o!")


def test_fewer_colours_keep_white_and_black():
    four = Scene.of(lp.load("quadlife-crossroads"))
    with notes_collected() as notes:
        two = worlds.in_world(four, WorldChoice(colours=2), clip=False)
    assert (two.now.populations, len(notes)) == ({1: 15, 2: 5}, 1)


@pytest.mark.parametrize(
    ("change", "order"),
    [
        (lambda scene: editing.rotated(scene, 1), 6),
        (lambda scene: editing.flipped(scene, "x"), 2),
        (lambda scene: editing.flipped(scene, "y"), 2),
    ],
)
def test_hexagons_turn_as_hexagons(change, order):
    start = scene = editing.selected_whole(Scene.of(lp.load("hex-oscillator")))
    for _ in range(order):
        scene = change(scene)
        assert lp.Pattern.of(scene.now).apgcode() == lp.Pattern.of(start.now).apgcode()
    assert scene.now.normalized() == start.now.normalized()


def test_after_a_change_of_walls_reset_goes_to_the_start_under_the_new_ones():
    bench = Workbench(Scene.of(lp.load("single")), lambda: None, pytest.fail)
    bench.catch_up(3)
    with notes_collected():
        bench.edit(lambda scene: worlds.in_world(scene, WorldChoice.from_keywords(edge="absorb"), clip=False))
    bench.reset()
    now = bench.scene.now
    assert (now.generation, now.population, now.space.edge) == (0, 1, "absorb")


def test_a_name_goes_with_the_last_of_its_cells():
    scene = editing.erased(editing.selected_whole(Scene.of(lp.load("gosper-glider-gun"))))
    now = editing.drawn(scene, [(0, 0)], 1).now
    assert (now.name, now.author, now.comments, now.frame) == (None, None, (), None)


def test_a_gate_outlasts_edits_beside_it_but_not_within_it():
    gate = Scene.of(lp.load("and-gate"), "and-gate")
    gate = gate.at(advanced(gate.now, 5))
    beside = editing.drawn(gate, [(5000, 5000)], 1)
    assert documents.from_document(documents.to_document(beside)).machine
    damaged = editing.erased(editing.selected(gate, Box.at(gate.now.cells()[0].tolist(), (1, 1))))
    assert (damaged.machine, bool(damaged.without_edits_after(0).machine)) == (None, True)


@pytest.mark.parametrize("name", ["duo-chains", "duo-singles", "duo-chain-2", "duo-diagonal-2"])
def test_a_start_that_is_won_by_the_first_move_is_said_to_be(name):
    with notes_collected() as notes:
        active_game.begun(Scene.of(lp.load(name)), "here")
    assert len(notes) == (name != "duo-chains")


def test_a_past_too_large_to_save_is_cut_with_a_note_and_reset_still_finds_the_start():
    scene = start = Scene.of(lp.Universe(lp.Pattern.random((2048, 2048), seed=1), "B/S012345678:T2048,2048").pattern)
    for generation in range(1, 6):
        scene = scene.at(replace(scene.now, generation=generation))
        scene = scene.edited(scene.now ^ lp.parse("o!").shifted(generation, 0))
    with notes_collected() as notes:
        bench = Workbench(documents.from_document(documents.to_document(scene)), lambda: None, pytest.fail)
    assert (bench.scene.now == scene.now, bench.scene.first_generation, len(notes)) == (True, 3, 1)
    bench.reset()
    assert bench.scene.now == start.now


def test_a_new_world_that_cannot_hold_the_start_begins_another_drawing():
    scene = scene_of("2o28bo$2o!", "Life")
    scene = scene.at(advanced(scene.now, 2))
    drawings = (
        worlds.in_world(scene, WorldChoice.from_keywords(size=size), clip=False).drawing for size in ("16x16", "99x99")
    )
    assert [drawing == scene.drawing for drawing in drawings] == [False, True]
