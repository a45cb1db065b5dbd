"""How arguments are shown and read."""


def test_help_names_arguments_plainly(command):
    text = command("logic", "--help").out
    assert text.startswith("Usage: lifeplus logic [OPTIONS] FORMULA [INPUT=VALUE]...\n")
    assert ("<str>" in text, "--ticks N" in text, "whole truth table" in " ".join(text.split())) == (False, True, True)


def test_a_word_is_set_in_any_base_that_a_formula_takes(command):
    numbers = command("logic", "4-bit-adder", "a=0b101", "b=0xA", "-g", "0", "--json").json["numbers"]
    assert (numbers["a"], numbers["b"]) == (5, 10)
