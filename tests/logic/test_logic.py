"""Gates and the counter, judged by what their boards do."""

import json
import pickle
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise, product

import pytest
from typer import Typer

import lifeplus as lp
from lifeplus.cli.commands import logic
from lifeplus.logic import MACHINES, machine

GATES = {"not-gate": lambda a: not a, "and-gate": lambda a, b: a and b, "or-gate": lambda a, b: a or b}
PULSE = 120


def cases(name):
    inputs = machine(name).inputs
    return [dict(zip(inputs, values, strict=True)) for values in product((False, True), repeat=len(inputs))]


ROWS = [pytest.param(name, case, id=f"{name}{[*map(int, case.values())]}") for name in GATES for case in cases(name)]


def after(board, generations):
    universe = lp.Universe(board, threads=1)
    universe.step(generations)
    return universe.pattern


def boards(board, generations):
    return [step.pattern for step in lp.Universe(board, threads=1).trace(generations)]


def count(board):
    reading = machine("binary-counter").read(board)
    return sum(reading[f"bit{place}"] << place for place in range(4))


@cache
def counting():
    return boards(machine("binary-counter").pattern(), 20 * PULSE)


@pytest.mark.parametrize(("name", "inputs"), ROWS)
def test_truth_table(name, inputs):
    gate, expected = machine(name), {"out": GATES[name](**inputs)}
    assert gate.run(**inputs) == expected
    evolution = boards(gate.pattern(**inputs), gate.delay + 180)
    assert all(gate.read(board) == inputs | expected for board in evolution[gate.delay :])
    assert not any(gate.read(board)["out"] for board in evolution[: gate.delay])  # no glider has got there yet
    assert evolution[-1] == evolution[-31]


def test_a_gate_without_its_probe_gun_reads_wrong():
    gate = machine("not-gate")
    board = gate.pattern(a=False)
    broken = board - board.cropped(((-15, -15), (30, 0)))
    assert gate.read(after(broken, gate.delay)) == {"a": False, "out": False}


@pytest.mark.parametrize(("name", "start"), ROWS)
def test_switching_a_gate_at_every_phase(name, start):
    gate = machine(name)
    settled = 420
    running = boards(after(gate.pattern(**start), settled), 29)
    for goal in cases(name):
        expected = boards(after(gate.pattern(**goal), 2 * settled), 29)
        for board, same_phase in zip(running, expected, strict=True):
            switched = gate.switched(board, **goal)
            assert switched.generation == board.generation
            assert goal.items() <= gate.read(switched).items()
            if goal == start:
                assert switched == board
                continue
            universe = lp.Universe(switched, engine="tiles", threads=1)
            universe.step(gate.delay)
            assert gate.read(universe.pattern) == goal | {"out": GATES[name](**goal)}
            universe.step(settled - gate.delay)
            assert universe.pattern == same_phase


@pytest.mark.parametrize("name", GATES)
def test_hasty_switching_wrecks_nothing(name):
    gate = machine(name)
    board, rows = gate.pattern(), cases(name)
    for turn in range(100):
        board = after(gate.switched(board, **rows[turn * turn // 3 % len(rows)]), turn % 41)
    board = after(gate.switched(board, **rows[-1]), 400)
    assert board == after(gate.pattern(**rows[-1]), board.generation)


def test_the_counter_counts_each_pulse_and_wraps():
    assert [count(board) for board in counting()] == [at // PULSE % 16 for at in range(len(counting()))]
    assert counting()[-1] == counting()[-1 - 16 * PULSE]


def test_the_count_is_held_in_the_cells():
    counter = machine("binary-counter")
    stopped = [after(counter.switched(counting()[n * PULSE], count=False), 6 * PULSE) for n in range(16)]
    assert [count(replace(board, generation=0)) for board in stopped] == list(range(16))
    # With no carry in flight, each bit that is set has moved one block of four cells.
    assert [(board - stopped[0]).population for board in stopped] == [4 * n.bit_count() for n in range(16)]


def test_pausing_the_counter_at_every_phase():
    counter = machine("binary-counter")
    for board in counting()[7 * PULSE : 8 * PULSE]:
        paused = after(counter.switched(board, count=False), counter.delay)
        held = count(paused)
        assert held in (7, 8)
        paused = after(paused, 4 * PULSE)
        assert count(paused) == held
        assert not counter.read(paused)["count"]
        resumed = after(counter.switched(paused, count=True), counter.delay)
        assert count(resumed) - held in (1, 2)
        later = after(resumed, 4 * PULSE)
        assert count(later) == count(resumed) + 4
        assert later == counting()[count(later) * PULSE + later.generation % PULSE]


def test_hasty_switching_never_makes_the_count_jump():
    counter = machine("binary-counter")
    board, seen = counter.pattern(), []
    for turn in range(100):
        *evolution, board = boards(counter.switched(board, count=turn % 3 > 0), turn * 7 % 53 + 1)
        seen += map(count, evolution)
    steps = [value for value, _ in groupby(seen)]
    assert len(steps) > 4
    assert all(b == (a + 1) % 16 for a, b in pairwise(steps))


@pytest.mark.parametrize("name", [name for name in MACHINES if name != "computer"])
def test_boards_are_named_placed_and_active(name, tmp_path):
    chosen = machine(name)
    assert chosen is machine(name)
    board = chosen.pattern()
    assert (board.name, str(board.world), board.generation) == (name, "B3/S23", 0)
    assert any(chosen.run().values())
    running = after(board, 1000)
    running.save(tmp_path / "board.rle")
    assert chosen.read(lp.load(tmp_path / "board.rle")) == chosen.read(running)
    for x, y in [*chosen.inputs.values(), *chosen.outputs.values()]:
        assert not running.cropped(((x - 2, y - 2), (x + 2, y + 2))).population
        assert running.cropped(((x - 12, y - 12), (x + 12, y + 12))).population


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: machine("xor-gate"), "one of not-gate, and-gate, or-gate, binary-counter, .* not 'xor-gate'"),
        (lambda: machine("and-gate").run(c=True), "no input 'c', only a and b"),
        (lambda: machine("and-gate").pattern(a="0"), "must be True or False"),
        (lambda: machine("not-gate").switched(machine("not-gate").pattern(), out=True), "no input 'out'"),
        (lambda: machine("not-gate").read(lp.Pattern.from_cells([(0, 0, 0)])), "2D Pattern"),
    ],
)
def test_mistakes(mistake, message):
    with pytest.raises(lp.LifeError, match=message):
        mistake()


@pytest.fixture
def printed(capsys):
    app = Typer()
    app.command()(logic)

    def run(*arguments):
        app([str(argument) for argument in arguments], standalone_mode=False)
        return capsys.readouterr().out.splitlines()

    return run


def test_the_command_prints_a_truth_table(printed):
    rows = [" ".join(line.split()[1:]) for line in printed("and-gate")[1:]]
    assert rows == ["a b out", "0 0 0", "0 1 0", "1 0 0", "1 1 1"]


def test_the_command_sets_inputs_and_saves(printed, tmp_path):
    (line,) = printed("or-gate", "A=0", "b=1", "-g", "1e3", "-o", tmp_path / "or.rle", "--json")
    inputs = {"a": False, "b": True}
    assert json.loads(line) == {"machine": "or-gate", "generation": 1000, "inputs": inputs, "outputs": {"out": True}}
    assert lp.load(tmp_path / "or.rle") == after(machine("or-gate").pattern(**inputs), 1000)


def test_the_command_counts(printed):
    lines = printed("binary-counter")
    assert [int(line.split()[-1]) for line in lines[2:]] == [*range(16), 0]
    assert lines[2 + 11].split() == ["1320", "1", "1", "0", "1", "1", "11"]
    assert {json.loads(line)["number"] for line in printed("binary-counter", "count=0", "--json")} == {0}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("adder", "must be one of"),
        ("and-gate a", "0 or 1"),
        ("and-gate a=2", "0 or 1"),
        ("and-gate a=1 a=0", "twice"),
        ("and-gate self=1", "no input 'self'"),
        ("and-gate -g soon", "whole number"),
        ("and-gate -o board.xyz", "xyz"),
    ],
)
def test_the_command_names_a_mistake_before_printing(printed, capsys, arguments, message):
    with pytest.raises(lp.LifeError, match=message):
        printed(*arguments.split())
    assert not capsys.readouterr().out


@pytest.mark.parametrize("name", ["and-gate", "binary-counter", "4-bit-adder"])
def test_a_machine_pickles(name):
    assert pickle.loads(pickle.dumps(machine(name))).run() == machine(name).run()
