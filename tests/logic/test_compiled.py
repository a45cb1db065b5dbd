"""Compiled machines, judged by what their boards do."""

import random
import subprocess
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.logic import build, machine
from lifeplus.logic.tiles import PERIOD
from tests.logic.formulas import after, random_formula, rows_of
from tests.support.marks import first_are_quick
from tests.support.programs import program

HALF_ADDER = "sum = a xor b; carry = a and b"
SEGMENTS = {  # the digits in which each is lit
    "a": "02356789ACEF",
    "b": "01234789AD",
    "c": "013456789ABD",
    "d": "0235689BCDE",
    "e": "0268ABCDEF",
    "f": "045689ABCEF",
    "g": "2345689ABDEF",
}
DECODER = "for n in 0..15: is[n] = all(i in 0..3: digit[i] xor not n[i])\n" + "\n".join(
    f"{segment} = " + " or ".join(f"is{int(digit, 16)}" for digit in digits) for segment, digits in SEGMENTS.items()
)
ACCUMULATOR = """
c0 = 0
for i in 0..7: {
    next total[i] = total[i] xor x[i] xor c[i]
    c[i+1] = total[i] and x[i] or (total[i] xor x[i]) and c[i]
}
"""


def adder(bits):
    return build(machine("4-bit-adder").formula.replace("0..3", f"0..{bits - 1}").replace("[4]", f"[{bits}]"))


def readings(built, rows):
    """The boards are played side by side, a power of two apart, so that HashLife shares the work among them."""
    apart = 2 << max(built.bounds.size).bit_length()
    boards = [built.pattern(**row).cells() + np.array([0, number * apart]) for number, row in enumerate(rows)]
    settled = after(lp.Pattern.from_cells(np.concatenate(boards)), built.delay)
    return [built.read(settled.shifted(0, -number * apart)) for number in range(len(rows))]


def in_golly(board, generations, folder):
    """Golly's RLE has no position, so a block marks the corner."""
    corner = board.bounds.grown(50).min
    mark = lp.parse("2o$2o!").shifted(corner)
    (board | mark).save(folder / "start.rle")
    options = ["-a", "HashLife", "-m", str(generations), "-i", str(generations), "-o", "end.rle", "start.rle"]
    subprocess.run([program("bgolly"), *options], cwd=folder, check=True, capture_output=True)
    return lp.load(folder / "end.rle").normalized().shifted(corner) - mark


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        (HALF_ADDER, lambda a, b: {"sum": (a + b) % 2, "carry": (a + b) // 2}),
        (
            "t = a xor b; sum = t xor c; carry = a and b or t and c",
            lambda a, b, c: {"sum": (a + b + c) % 2, "carry": (a + b + c) // 2},
        ),
        ("s and b or not s and a", lambda a, b, s: {"out": b if s else a}),
        ("x = a; y = a; one = 1; none = b and not b", lambda a, b: {"x": a, "y": a, "one": 1, "none": 0}),
        ("1", lambda: {"out": 1}),
    ],
)
def test_truth_tables(formula, function):
    built = build(formula)
    assert len(set(built.outputs.values())) == len(built.outputs)
    for row in rows_of(built.inputs):
        assert built.run(**row) == function(**row)


def test_the_half_adder_is_small_plain_life():
    built = build(HALF_ADDER)
    board = built.pattern(a=True)
    assert (str(board.world), max(board.bounds.size) <= 1000) == ("B3/S23", True)
    assert built.bounds.grown(2).holds(after(board, 10**12 + 77).bounds)


def test_outputs_come_from_the_cells():
    built = build(HALF_ADDER)
    assert not built.read(built.pattern(a=True))["sum"]
    running = after(built.pattern(a=True), built.delay)
    assert built.read(replace(running, generation=0))["sum"]
    x, y = built.gates[-1].at
    without_gun = built.pattern(a=True) - built.pattern().cropped(((x + 30, y - 95), (x + 100, y - 35)))
    assert not built.read(after(without_gun, built.delay))["sum"]


@pytest.mark.parametrize("a_values", first_are_quick([(0, 5, 10, 15), (1, 2, 3, 4), (6, 7, 8, 9), (11, 12, 13, 14)]))
def test_the_4_bit_adder(a_values):
    built, rows = machine("4-bit-adder"), [{"a": a, "b": b} for a, b in product(a_values, range(16))]
    assert [*map(built.numbers, readings(built, rows))] == [row | {"sum": row["a"] + row["b"]} for row in rows]


def test_the_7_segment_decoder():
    built = build(DECODER)
    for digit, reading in enumerate(readings(built, [{"digit": digit} for digit in range(16)])):
        lit = {segment: f"{digit:X}" in digits for segment, digits in SEGMENTS.items()}
        assert built.numbers(reading) == {"digit": digit} | lit


@pytest.mark.parametrize("first", first_are_quick(range(0, 200, 40)))
def test_random_formulas(first):
    for seed in range(first, first + 40):
        formula, evaluate = random_formula(seed)
        built = build(formula)
        rows = rows_of(built.inputs)
        for row, reading in zip(rows, readings(built, rows), strict=True):
            values, _ = evaluate(row)
            assert reading == {name: values[name] for name in [*built.inputs, *built.outputs]}, formula


@pytest.mark.parametrize("seed", range(0, 200, 40))
def test_random_formulas_in_golly(seed, tmp_path):
    formula, evaluate = random_formula(seed)
    built = build(formula)
    for row in rows_of(built.inputs)[::3]:
        board = in_golly(built.pattern(**row), built.delay, tmp_path)
        assert board == after(built.pattern(**row), built.delay)
        assert built.read(board).items() <= evaluate(row)[0].items()


def test_registers_in_golly(tmp_path):
    built = build(ACCUMULATOR)
    board = in_golly(built.pattern(x=77), 5 * built.tick, tmp_path)
    assert built.numbers(built.read(board))["total"] == 5 * 77 % 256


@pytest.mark.parametrize("seed", range(3))
def test_switching_at_any_time_wrecks_nothing_and_the_delay_is_true(seed):
    formula, evaluate = random_formula(seed + 1000)
    built, chance = build(formula), random.Random(seed)
    board, rows = built.pattern(), rows_of(built.inputs)
    for _ in range(8):
        for _ in range(5):
            row = chance.choice(rows)
            board = built.switched(after(board, chance.randrange(600), "tiles"), **row)
        board = after(board, built.delay, "tiles")
        for _ in range(3):
            assert built.read(board).items() <= evaluate(row)[0].items()
            board = after(board, chance.randrange(PERIOD), "tiles")
    board = after(board, built.delay)
    assert board == after(built.pattern(**row), board.generation)


def test_an_input_switches_at_every_phase():
    built = build("not a")
    for on in False, True:
        starts = lp.Universe(after(built.pattern(a=not on), 8 * PERIOD), engine="tiles").trace(PERIOD)
        goals = lp.Universe(after(built.pattern(a=on), 8 * PERIOD + built.delay), engine="tiles").trace(PERIOD)
        for start, goal in zip(starts, goals, strict=True):
            assert built.read(start.pattern) == {"a": not on, "out": on}
            assert after(built.switched(start.pattern, a=on), built.delay, "tiles") == goal.pattern


def test_an_adder_grows_in_proportion_to_its_bits():
    small, large = adder(16), adder(64)
    assert large.bounds.volume < 4.4 * small.bounds.volume
    assert large.pattern().population < 4.4 * small.pattern().population
    sums = readings(small, [{"a": 0xFFFF, "b": 1}, {"a": 12345, "b": 54321}])
    assert [small.numbers(reading)["sum"] for reading in sums] == [0x10000, 66666]


@pytest.mark.parametrize("seed", first_are_quick(range(12), 5))
def test_random_machines_with_registers(seed):
    formula, evaluate = random_formula(seed, inputs="ab", registers="pqr", defined="xy")
    chance = random.Random(seed)
    state = {name: chance.random() < 0.5 for name in "pqr"}
    built = build(formula + "".join(f"; start {name} = {int(bit)}" for name, bit in state.items()))
    board = built.pattern()
    assert state.items() <= built.read(board).items()
    for _ in range(6):
        row = chance.choice(rows_of(built.inputs))
        board = after(built.switched(board, **row), built.tick)
        _, state = evaluate(row | state)
        assert built.read(board).items() <= evaluate(row | state)[0].items(), formula


def test_a_counter_never_jumps_whenever_it_is_switched():
    built = build("c0 = on; for i in 1..2: c[i] = c[i-1] and n[i-1]; for i in 0..2: next n[i] = n[i] xor c[i]")
    board, chance, steps = built.pattern(), random.Random(1), []
    for _ in range(30):
        before, wait = built.numbers(built.read(board))["n"], chance.randrange(built.tick // 4)
        board = after(built.switched(after(board, wait), on=chance.random() < 0.6), built.tick - wait)
        steps.append((built.numbers(built.read(board))["n"] - before) % 8)
    assert set(steps) == {0, 1}


@pytest.mark.parametrize(("ticks", "between_switches"), [(8, 8), pytest.param(300, 60, marks=pytest.mark.slow)])
def test_the_accumulator_adds(ticks, between_switches):
    built, chance, total = build(ACCUMULATOR), random.Random(1), 0
    universe = lp.Universe(built.pattern(), engine="hashlife", threads=1)
    for tick in range(ticks):
        if tick % between_switches == 0:
            x = chance.randrange(256)
            universe.pattern = built.switched(universe.pattern, x=x)
        universe.step(built.tick)
        total = (total + x) % 256
        assert built.numbers(built.read(universe.pattern))["total"] == total


@pytest.mark.slow
def test_the_computer_starts_its_program():
    """`python -m bench logic` runs all of it."""
    computer = lp.load("computer")
    built = machine("computer")
    assert built.numbers(built.read(computer))["m14"] == 6
    numbers = built.numbers(built.read(after(computer, 6 * built.tick)))
    assert [numbers[name] for name in ("pc", "acc", "m12", "halted")] == [3, 1, 1, 0]


def test_gates_are_labelled_where_they_are():
    built = build(HALF_ADDER)
    assert "carry = nor(not a, not b)" in [gate.label for gate in built.gates]
    for x, y in (gate.at for gate in built.gates):
        assert built.pattern().cropped(((x - 20, y - 20), (x + 20, y + 20))).population
    assert [gate.label for gate in build("next q = not q").gates] == ["toggle q"]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"a": 16}, "from 0 to 15"),
        ({"a": -1}, "from 0 to 15"),
        ({"a": "3"}, "from 0 to 15"),
        ({"a": 3, "a0": True}, "'a0' is set twice"),
        ({"sum": 3}, "no input 'sum', only a and b"),
    ],
)
def test_mistaken_inputs(inputs, message):
    with pytest.raises(lp.LifeError, match=message):
        machine("4-bit-adder").pattern(**inputs)


def table(run):
    return [line.split()[1:] for line in run.out.splitlines()[1:]]


def test_the_command_prints_a_formula_s_table(command):
    rows = ["".join(row) for row in table(command("logic", HALF_ADDER))]
    assert rows == ["absumcarry", "0000", "0110", "1010", "1101"]


def test_the_command_takes_numbers_and_saves(command):
    run = command("logic", "4-bit-adder", "a=9", "b=12", "--json", "-o", "adder.mc")
    assert (run.json["numbers"], run.json["outputs"]["sum4"]) == ({"a": 9, "b": 12, "sum": 21}, True)
    assert machine("4-bit-adder").read(lp.load("adder.mc")) == run.json["inputs"] | run.json["outputs"]


def test_the_command_reads_a_file_and_counts_ticks(command, tmp_path):
    (tmp_path / "count.logic").write_text("next n0 = not n0\nnext n1 = n1 xor n0\nstart n = 2\n", "utf-8-sig")
    assert table(command("logic", "count.logic", "--ticks", 3)) == [["n"], ["2"], ["3"], ["0"], ["1"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x = a or"], "line 1, column 9"),
        (["missing.logic"], "no formula or file"),
        (["any(i in 0..11: a[i])"], "as in a0=1"),
        ([HALF_ADDER, "--ticks", "3"], "needs a machine with registers"),
        (["next q = not q", "--ticks", "3", "-g", "3"], "not both"),
        (["next q = not q", "q=1"], "no input 'q'"),
        (["4-bit-adder", "a=many"], "whole number"),
    ],
)
def test_the_command_names_a_mistake(command, arguments, message):
    run = command("logic", *arguments)
    assert (run.status, run.out, message in run.err.splitlines()[0]) == (2, "", True)
