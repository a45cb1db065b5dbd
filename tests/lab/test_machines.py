"""Machines on the workbench."""

import pytest

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from lifeplus.lab.workbench import Scene, documents, editing
from lifeplus.lab.workbench.runner import Runner, interval


def test_a_machine_that_the_command_opens_is_a_machine_unless_it_was_changed():
    gate = lp.load("and-gate")
    assert Scene.of_source(gate).machine
    assert Scene.of_source(lp.load("4-bit-adder")).machine
    for other in gate.shifted(1, 0), lp.Universe(gate, "HighLife").pattern, lp.load("glider"):
        assert not Scene.of_source(other).machine


def test_drawing_on_a_machine_is_remarked_on_and_switching_is_not():
    scene = Scene.of_formula("not a")
    with notes_collected() as notes:
        scene = editing.switched(scene, "a", 1)
        assert (scene.reading["a"], notes) == (True, [])
        assert not editing.drawn(scene, [scene.now.cells()[0].tolist()], 0).machine
    assert "plain pattern" in notes[0]


def test_a_formula_is_named_by_its_first_line():
    assert Scene.of_formula("\n#\n# An inverter\ny = not a").now.name == "An inverter"
    assert Scene.of_formula(" or ".join("a" * 20)).now.name.endswith("…")


@pytest.mark.parametrize(("name", "inputs"), [("glider", "{}"), ("not-gate", '{"z":true}'), ("formula:a and", "{}")])
def test_a_damaged_recipe_is_refused(name, inputs):
    with pytest.raises(lp.LifeError):
        documents.from_document(f'{{"version":2,"library_name":"{name}","inputs":{inputs}}}')


def test_a_fast_clocked_machine_is_shown_at_its_ticks():
    scene = Scene.of_formula("next n0 = not n0; next n1 = n1 xor n0")
    runner, tick = Runner(scene.segment, 0, lambda: True), scene.tick
    assert runner.played(30, tick).pattern.generation == 1
    assert runner.played(2 * tick, tick).pattern.generation == tick
    assert interval(2 * tick, tick) == 0.5
