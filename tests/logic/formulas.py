"""Formulas for the tests, with what they should compute in plain Python."""

import operator
import random
from itertools import product

import lifeplus as lp

OPERATORS = {
    operator.and_: ("and", "&", "&&", "∧", "AND"),
    operator.or_: ("or", "|", "||", "∨"),
    operator.xor: ("xor", "^", "⊕"),
}


def random_expression(chance, names, depth):
    """Its text, and a function from the names' values to its own."""
    if not depth or chance.random() < 0.1:
        name = chance.choice(names) if chance.random() < 0.95 else chance.choice("01")
        text, value = name, lambda values: values.get(name, name == "1")
    else:
        (left, f), (right, g) = (random_expression(chance, names, depth - 1) for _ in range(2))
        function = chance.choice(list(OPERATORS))
        text = f"({left} {chance.choice(OPERATORS[function])} {right})"
        value = lambda values: function(f(values), g(values))  # noqa: E731
    if chance.random() < 0.3:
        return chance.choice(("not ", "!", "~", "¬")) + text, lambda values: not value(values)
    return text, value


def random_formula(seed, inputs="abcd", registers="", defined="wxyz", depth=2):
    """Its text, and a function from the inputs and registers to all values and the next registers."""
    chance = random.Random(seed)
    names, lines, functions, updates = [*inputs[: chance.randint(2, len(inputs))], *registers], [], {}, {}
    for name in defined[: chance.randint(1, len(defined))]:
        text, functions[name] = random_expression(chance, names, chance.randint(1, depth + 1))
        lines.append(f"{chance.choice(('', 'output '))}{name} = {text}")
        names.append(name)
    for name in registers:
        text, updates[name] = random_expression(chance, names, depth)
        lines.append(f"next {name} = {text}")

    def evaluate(given):
        values = dict(given)
        for name, function in functions.items():
            values[name] = function(values)
        return values, {name: function(values) for name, function in updates.items()}

    return chance.choice(("; ", "\n")).join(lines), evaluate


def rows_of(names):
    return [dict(zip(names, row, strict=True)) for row in product((False, True), repeat=len(names))]


def after(board, generations, engine="hashlife"):
    universe = lp.Universe(board, engine=engine, threads=1)
    universe.step(generations)
    return universe.pattern
