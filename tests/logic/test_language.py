"""What formulas mean, how they are simplified, and how mistakes are reported. No cell is stepped here."""

import random

import pytest

import lifeplus as lp
from lifeplus.logic import build, machine
from lifeplus.logic.circuit import circuit_of
from lifeplus.logic.netlist import netlist_of
from lifeplus.logic.syntax import parse
from tests.logic.formulas import random_formula, rows_of


def netlist(formula):
    return netlist_of(circuit_of(parse(formula)))


def evaluated(net, values):
    """The outputs, and the next registers."""
    on = {wire: values[name] for group in (net.inputs, net.samplers, net.registers) for name, wire in group.items()}
    toggles = {}
    for gate in net.gates:
        (toggles if gate.toggles else on)[gate.wire] = not any(on[wire] for wire in gate.reads)
    outputs = {name: on[wire] for name, wire in net.outputs.items()}
    return outputs, {name: on[wire] ^ toggles[wire] for name, wire in net.registers.items()}


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("a or b and c", lambda a, b, c: a or (b and c)),
        ("a or b xor c", lambda a, b, c: a or (b ^ c)),
        ("a xor b and c", lambda a, b, c: a ^ (b and c)),
        ("not a and b or not not c", lambda a, b, c: (not a and b) or c),
        ("!(a|b)&~c;", lambda a, b, c: not (a or b or c)),
        ("out = (a and  # a comment\n b)\r\n", lambda a, b: a and b),
        ("a AND True Or FALSE", lambda a: a),
        ("t = a ⊕ b; out = ¬t", lambda a, b: a == b),
        ("any(i in 0..2: x[i])", lambda x0, x1, x2: x0 or x1 or x2),
        ("all(i in 0..1: x[1 - i] xor i[0])", lambda x0, x1: x1 and not x0),
        ("t0 = a; for i in 0..1: { u[i] = not t[i]; t[i+1] = u[i] xor x[i] }; out = t2", lambda a, x0, x1: a ^ x0 ^ x1),
        ("m[1][2] and m1_2 and да", lambda m1_2, да: m1_2 and да),
    ],
)
def test_meanings(formula, function):
    net = netlist(formula)
    for row in rows_of(net.inputs):
        assert evaluated(net, row)[0] == {"out": function(**row)}


def test_simplifying_keeps_the_meaning_of_wide_formulas():
    """Half have more variables than are tabulated."""
    for seed in range(300):
        formula, evaluate = random_formula(seed, "abcdefghijklmn", "pq" * (seed % 2), "stuvwxyz", depth=4)
        net, chance = netlist(formula), random.Random(seed)
        for _ in range(20):
            given = {name: chance.random() < 0.5 for name in [*net.inputs, *net.registers]}
            values, registers = evaluate(given)
            assert evaluated(net, given) == ({name: values[name] for name in net.outputs}, registers), formula


@pytest.mark.parametrize(
    ("formula", "gates"),
    [
        ("not (a or b or c or d)", 1),
        ("a and b or a and not b", 0),
        ("a xor b xor a", 0),
        ("a or not a", 1),
        ("x = not (a or b); y = not b and not a", 1),
        ("sum = a xor b; carry = a and b", 5),
        ("next q = not q", 1),
        ("next q = q xor not p; next p = p xor not q", 2),
    ],
)
def test_gates_after_simplifying(formula, gates):
    assert len(build(formula).gates) == gates


def test_outputs_are_the_names_that_nothing_uses_or_that_ask_to_be():
    built = build("t = b10 or b2; output u = t and a; v = not u; next q = v; w = q")
    assert (list(built.inputs), list(built.outputs), built.registers) == (["a", "b2", "b10"], ["u", "w", "q"], ("q",))


def test_words():
    built = build("for i in 0..1: m[3][i] = a[i] or gap[i+i] or one0; x0 = x; x1 = x")
    assert built.words == {"a": ("a0", "a1"), "m3": ("m3_0", "m3_1")}
    assert built.pattern(a=2) == built.pattern(a1=True) != built.pattern(a=1)
    assert built.numbers({"a0": False, "a1": True, "x": True}) == {"a": 2, "x": 1}


def test_the_computer_runs_another_program():
    """It multiplies 7 by 5."""
    hardware = [line for line in machine("computer").formula.splitlines() if not line.startswith("start")]
    net = netlist("\n".join(hardware))
    memory = [0x0C, 0x1D, 0x2C, 0x0E, 0x1F, 0x2E, 0x30, 0x0C, 0x40, 0, 0, 0, 0, 7, 5, 0xFF]
    state = dict.fromkeys(net.registers, False)
    state |= {f"m{word}_{bit}": bool(byte >> bit & 1) for word, byte in enumerate(memory) for bit in range(8)}
    for _ in range(100):
        outputs, state = evaluated(net, state)
    assert (outputs["halted"], machine("computer").numbers(state)["acc"]) == (True, 35)


@pytest.mark.parametrize(
    ("formula", "place", "cause"),
    [
        ("x = a and", "1, column 10", "not the end of the formula"),
        ("x = a\ny = (a or b", "2, column 12", r"or '\)'"),
        ("x = a and\nb", "1, column 10", "not the end of the line"),
        ("x = a b", "1, column 7", "not 'b'"),
        ("x = a + b", "1, column 7", r"not '\+'"),
        ("x = a; a and b", "1, column 10", "expected '='"),
        ("and = a", "1, column 1", "a name to define"),
        ("x = 2", "1, column 5", "0 or 1"),
        ("x = 2a", "1, column 5", "cannot start with a digit"),
        ("x = " + "9" * 5000, "1, column 5", "digits"),
        ("x = a; x = b", "1, column 8", "defined twice"),
        ("q = q xor t", "1, column 5", "only 'next'"),
        ("x = y; y = a", "1, column 5", "before it is defined"),
        ("x = a[i]", "1, column 7", "not the index"),
        ("for i in 0..1: x[i] = a[i-1]", "1, column 23", "negative"),
        ("for i in 0..1: x[i] = i", "1, column 23", "not a bit"),
        ("for i in 3..0: x[i] = a", "1, column 13", "counts up"),
        ("for i in 0..1: x[i] = any(i in 0..1: a)", "1, column 27", "already in use"),
        ("for i in 0..1: { x[i] = a", "1, column 26", "expected '}'"),
        ("x = a; start x = 1", "1, column 14", "no register"),
        ("next q = a; start q = 2", "1, column 23", "1 bit of 'q'"),
        ("next q = a; start q = a", "1, column 19", "must be a number"),
        ("next q0 = a; next q1 = a; start q = 1; start q1 = 1", "1, column 46", "given twice"),
        ("x = __import__('os')", "1, column 15", r"not '\('"),
        ("(" * 1000 + "a" + ")" * 1000, "1, column 52", "nest at most"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_shown_in_its_place(formula, place, cause):
    with pytest.raises(lp.LifeError, match=f"^line {place}: .*{cause}"):
        build(formula)


def test_a_mistake_is_pointed_at():
    with pytest.raises(lp.LifeError) as caught:
        build("x = a\ny = a or or b\nz = y")
    assert str(caught.value).splitlines()[1:] == ["  y = a or or b", "           ^"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (" # nothing\n;", "empty"),
        (None, "is text"),
        ("a and " * 20_000 + "a", "100,000 characters"),
        ("for i in 0..999999999999999999999999: x[i] = a", "50,000 terms"),
        ("for i in 0..999999999999: {}", "50,000 terms"),
        ("x = any(i in 0..999999999999: a)", "50,000 terms"),
        ("x = any(i in 0..600: a[i])", "500 inputs"),
        ("for i in 0..600: x[i] = a", "500 outputs"),
        ("x = any(i in 0..29: any(j in 0..29: a[i] xor b[j]))", "2,000 gates"),
        ("for i in 0..99: x[i] = all(j in 0..99: a[i+j])", "8,000 inputs of gates"),
    ],
    ids=lambda text: str(text)[:30],
)
def test_refusals(formula, message):
    with pytest.raises(lp.LifeError, match=message):
        build(formula)


def test_long_chains_need_no_recursion():
    chain = "x0 = a; for i in 0..3000: x[i+1] = not x[i] and b"
    assert evaluated(netlist(chain), {"a": False, "b": True})[0] == {"x3001": True}
    assert len(netlist("not " * 9001 + "a").gates) == 1


def test_damaged_formulas_raise_only_life_errors():
    chance, good = random.Random(1), machine("4-bit-adder").formula + "next q = any(k in 0..3: sum[k]); start q = 1"
    refused = 0
    for _ in range(500):
        at = chance.randrange(len(good))
        try:
            netlist(good[:at] + chance.choice("()[]{}=;:.-09 i\0\n²") + good[at + chance.randrange(3) :])
        except lp.LifeError:
            refused += 1
    assert 200 < refused < 500
