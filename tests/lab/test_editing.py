"""The tools that act on a selection, in 2D and 3D, against sets of cells and the oracle."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from lifeplus.lab.server.commands import Tab
from lifeplus.lab.workbench import Scene, Workbench, active_game, documents
from tests.support.games import GLIDER, cells_of, pattern_of, universe_of
from tests.support.oracle import Game

CUBIC = Game(frozenset({4}), frozenset({3, 4, 5}), (None,) * 3, orders=frozenset({1, 2, 3}))
GAMES = [
    replace(game, size=size[: len(game.size)], edge=edge, **states)
    for game in (Game(), CUBIC)
    for size, edge, states in [
        ((None,) * 3, None, {}),
        ((8, 7, 6), "wrap", {"colours": 4}),
        ((7, None, 6), "wrap", {"states": 4}),
        ((8, 7, 6), "absorb", {"states": 3}),
        ((8, 7, 6), "reflect", {"colours": 2}),
    ]
]


class Editor:
    """Sends commands as the page does. It checks that each is one step of Undo, and reloads the scene after each."""

    def __init__(self, pattern):
        self.scene, self.notes = Scene.of(pattern), []

    def send(self, command, **fields):
        bench = Workbench(self.scene, lambda: None, pytest.fail)
        with notes_collected() as self.notes:
            Tab(bench, None).dispatch(command, fields)
        assert bench.history.past == [self.scene] * (bench.scene is not self.scene and command != "select")
        self.scene = documents.from_document(documents.to_document(bench.scene))
        assert self.scene.now == bench.scene.now
        return cells_of(self.scene.now)

    def forget_floating(self):
        """Do what a step and a step back do."""
        self.scene = documents.from_document(documents.to_document(self.scene.at(self.scene.now)))


def editor_of(cells, world):
    return Editor(lp.Universe(pattern_of(cells, len(next(iter(cells)))), world).pattern)


def cells_in(text, *offset):
    return cells_of(lp.parse(text).normalized().shifted(*offset))


def places(box):
    return list(product(*(range(low, high + 1) for low, high in zip(*box, strict=True))))


def soup(game, seed, box):
    random, top = Random(seed), max(game.colours, game.states - 1)
    return {cell: random.choice([1, random.randint(1, top)]) for cell in places(box) if random.random() < 0.5}


def shifted(game, cells, by):
    moved = {game.beside(cell, by): state for cell, state in cells.items()}
    return {cell: state for cell, state in moved.items() if game.on_board(cell)}


def cube(game, low, high):
    return (low,) * len(game.size), (high,) * len(game.size)


@pytest.mark.parametrize("game", GAMES)
def test_a_selection_steps_alone_and_harms_nothing_beneath(game):
    cells = soup(game, 6, cube(game, -3, 2))
    editor, box, by = Editor(universe_of(game, cells).pattern), cube(game, -3, 0), (-1,) * len(game.size)
    inside = {cell: cells[cell] for cell in places(box) if cell in cells}
    beneath = {cell: state for cell, state in cells.items() if cell not in inside}
    editor.send("select", corners=box)
    editor.send("move", by=by)  # on a torus it now crosses the seams
    inside = shifted(game, inside, by)
    for _ in range(2):
        inside = game.after(inside, 1)
        assert editor.send("step_inside") == beneath | inside
    assert (editor.scene.now.generation, bool(inside)) == (0, True)
    back = (1,) * len(game.size)
    assert editor.send("move", by=back) == beneath | shifted(game, inside, back)


@pytest.mark.parametrize("game", GAMES)
def test_paste_modes_combine_the_cells_within_the_pasted_box(game):
    board, box = soup(game, 2, cube(game, -3, 2)), cube(game, 1, 4)
    pasted = soup(game, 3, box) | dict.fromkeys(box, 1)
    editor, still = Editor(universe_of(game, board).pattern), (0,) * len(game.size)
    text = universe_of(replace(game, size=(None,) * len(game.size), edge=None), pasted).pattern.to_text()
    pasted, covered = shifted(game, pasted, still), shifted(game, dict.fromkeys(places(box)), still)
    outside = {cell: state for cell, state in board.items() if cell not in covered}

    def is_live(state):
        return game.states == 2 or state == 1

    meeting = {cell for cell in board.keys() & pasted.keys() if is_live(board[cell]) == is_live(pasted[cell])}
    either = board | pasted | {cell: state for cell, state in board.items() if is_live(state)}
    assert meeting
    xor = editor.send("paste", text=text, centre=(3,) * len(game.size), mode="xor")
    assert xor == {cell: state for cell, state in either.items() if cell not in meeting}
    assert editor.send("paste_mode", mode="and") == outside | {cell: board[cell] for cell in meeting}
    assert editor.send("paste_mode", mode="or") == board | pasted
    assert editor.send("paste_mode", mode="copy") == outside | pasted
    assert editor.send("erase_outside") == pasted
    assert editor.send("erase") == {cell: state for cell, state in board.items() if cell in covered}


def test_a_trail_does_not_cancel_a_live_cell_that_is_pasted_on_it():
    editor = editor_of({(0, 0): 2, (1, 0): 1, (2, 0): 3}, "LifeHistory")
    text = "x = 3, y = 1, rule = LifeHistory\nABA!"
    assert editor.send("paste", text=text, centre=(1, 0), mode="xor") == {(0, 0): 1, (1, 0): 1}
    assert editor.send("paste_mode", mode="and") == {(2, 0): 3}


@pytest.mark.parametrize("world", ["Life:T12,9", "Life:T12,0"])
def test_a_selection_across_a_seam_keeps_its_cells_when_they_no_longer_float(world):
    torus = Game(size=(12, 9 if "9" in world else None), edge="wrap")
    glider, far = cells_in(GLIDER, 2, 0), {(0, 0): 1}
    editor = editor_of(glider | far, world)
    editor.send("select", corners=((1, -1), (5, 3)))
    editor.send("move", by=(3, 3))
    editor.forget_floating()
    editor.send("select_less")
    assert editor.scene.selection.size == (3, 3)
    box, there = shifted(torus, dict.fromkeys(places(((2, 0), (4, 2))), 1), (3, 3)), shifted(torus, glider, (3, 3))
    assert editor.send("invert", state=1).keys() == box.keys() - there.keys() | far.keys()
    assert editor.send("fill", density=1) == box | far
    assert editor.send("erase_outside") == box
    assert editor.send("move", by=(-3, -3)).keys() == set(places(((2, 0), (4, 2))))


def test_stepping_hexagons_marks_and_a_flashing_background_agrees_with_the_game():
    cells = soup(Game(), 4, ((0, 0), (5, 5)))
    for world, generations in ("B2/S34H", 1), ("LifeHistory", 1), ("B017/S01", 2), ("Life:K7*,7", 1):
        start = lp.Universe(pattern_of(shifted(Game(), cells, (-3, -3))), world).pattern
        editor = Editor(start)
        editor.send("select", corners=((-3, -3), (2, 2)))
        assert editor.send("step_inside") == cells_of(start.advanced(generations))
        assert len(editor.notes) == generations - 1


def test_births_in_empty_space_stay_within_the_selection():
    editor = editor_of({(-4, -4): 1}, "R1,C0,S2,B0-1,literal:T10,10")
    editor.send("select", corners=((0, 0), (1, 1)))
    assert editor.send("step_inside").keys() == {(-4, -4), *places(((0, 0), (1, 1)))}


PULSAR = cells_of(lp.load("pulsar").normalized().shifted(0, 0))
BLOCK = cells_in("2o$2o!", 0, 0)


@pytest.mark.parametrize(
    ("world", "own", "others"),
    [
        ("Life", PULSAR, cells_in("2o$2o!", 17, 0)),
        ("Life", BLOCK, cells_in("2o$2o!", 3, 0)),  # one cluster, but two objects
        ("Life", cells_in("150o!", 0, 0), cells_in("2o$2o!", 9, 9)),  # no object, and longer than the first search
        ("Life", cells_in("9o$o$o$o$o$o$o$o$o!", 0, 0), cells_in("2o$2o!", 6, 6)),  # another lies within its box
        ("Life:T20,20", shifted(Game(size=(20, 20), edge="wrap"), cells_in(GLIDER, 0, 0), (8, 8)), BLOCK),
        ("Life:P12,12", cells_in("2o$2o!", -6, 0), cells_in("2o$2o!", 4, 0)),
        ("LifeHistory", cells_in(GLIDER, 0, 0), dict.fromkeys([(0, 0), (0, 1), (-1, 0)], 2)),
        ("B2/S34H", cells_in("2o$bo!", 0, 0), cells_in("2o!", 9, 0)),
        ("B017/S01", BLOCK, cells_in("2o!", 19, 0)),
        ("R5,C0,M1,S34..58,B34..45,NM", BLOCK, cells_in("2o!", 19, 0)),
        ("4555:T12,12,12", {(5, 0, 0): 1, (-6, 0, 0): 1, (5, 0, 1): 1}, {(0, 0, 0): 1}),
    ],
)
def test_a_click_picks_up_one_object(world, own, others):
    editor, (first, *_) = editor_of(own | others, world), own
    assert editor.send("select_object", cell=first) == own | others
    assert editor.scene.floating.cells.population == len(own)
    assert editor.scene.selection.size[1] <= 13
    assert editor.send("erase") == others


def test_a_click_near_an_object_picks_it_and_a_click_far_from_any_drops_the_selection():
    bench = Workbench(editor_of(BLOCK, "Life").scene, lambda: None, pytest.fail)
    Tab(bench, None).dispatch("select_object", {"cell": (3, 0), "radius": 2})
    assert bench.scene.selection == ((0, 0), (1, 1))
    Tab(bench, None).dispatch("select_object", {"cell": (4, 0), "radius": 2})
    assert (bench.scene.selection, len(bench.history.past)) == (None, 1)


TURNS = {"x": lambda x, y, z: (x, -z, y), "y": lambda x, y, z: (z, y, -x), "z": lambda x, y, z: (-y, x, z)}


@pytest.mark.parametrize("axis", "xyz")
def test_a_box_in_a_volume_turns_and_flips_about_its_middle(axis):
    box, far = ((-1, -2, -3), (1, 2, 3)), {(9, 9, 9): 1}
    cells = soup(CUBIC, 5, box)
    editor = editor_of(cells | far, "4555")
    editor.send("select", corners=box)
    for _ in range(4):
        cells = {TURNS[axis](*cell): state for cell, state in cells.items()}
        assert editor.send("rotate", turns=1, axis=axis) == cells | far
    mirrored = {tuple(-at if name == axis else at for name, at in zip("xyz", cell, strict=True)): 1 for cell in cells}
    assert editor.send("flip", axis=axis) == mirrored | far


def test_a_chess_position_is_pasted_on_its_own_squares():
    editor = editor_of({(0, 0, 0): 1}, "D3:B1/S-:R6,6,6")
    assert editor.send("paste", text="Aa2 Ab2", centre=(0, 0, 0), mode="or").keys() == {
        (0, 0, 0),
        (-3, 1, -3),
        (-2, 1, -3),
    }


def test_open_space_stays_in_view_while_cells_are_dragged_through_it():
    tab = Tab(Workbench(editor_of({(0, 0, 0): 1}, "4555").scene, lambda: None, pytest.fail), None)
    before = tab.volume_in_view(tab.bench.scene)
    tab.dispatch("move", {"by": (before.max[0], 0, 0)})
    assert tab.volume_in_view(tab.bench.scene) == before
    tab.dispatch("move", {"by": (30, 0, 0)})
    assert tab.volume_in_view(tab.bench.scene).holds(before.hull(tab.bench.scene.now.bounds))
    tab.dispatch("select", {"corners": None})
    assert not tab.volume_in_view(tab.bench.scene).overlap(before)


def test_a_stored_paste_into_a_volume_still_leaves_nothing_selected():
    editor, text = (
        editor_of({(9, 9, 9): 1}, "4555"),
        lp.Universe(pattern_of({(0, 0, 0): 1}, 3), "4555").pattern.to_text(),
    )
    assert len(editor.send("paste", text=text, centre=(0, 0, 0))) == 2
    assert editor.send("erase") == {}


@pytest.mark.parametrize(
    ("world", "corners", "command", "fields", "cause"),
    [
        ("Life", None, "erase_outside", {}, "nothing is selected"),
        ("Life", None, "step_inside", {}, "nothing is selected"),
        ("Life", ((5, 5), (6, 6)), "select_less", {}, "no cells"),
        ("B2/S34H", None, "rotate", {"turns": 1, "axis": "x"}, "z axis only"),
        ("3D3/3H", None, "rotate", {"turns": 1, "axis": "x"}, "packed spheres"),
    ],
)
def test_a_tool_that_cannot_work_says_why(world, corners, command, fields, cause):
    editor = editor_of({(0, 0, 0) if "3D" in world else (0, 0): 1}, world)
    editor.send("select", corners=corners)
    with pytest.raises(lp.LifeError, match=cause):
        editor.send(command, **fields)


def test_the_active_game_refuses_every_tool():
    bench = Workbench(active_game.begun(Scene.of(lp.load("duo-chains")), "here"), lambda: None, pytest.fail)
    tab = Tab(bench, None)
    tab.dispatch("select_all", {})
    for command in "erase_outside", "step_inside", "select_less":
        with pytest.raises(lp.LifeError, match="active game"):
            tab.dispatch(command, {})
    with pytest.raises(lp.LifeError, match="active game"):
        tab.dispatch("select_object", {"cell": (0, 0, 0)})
