"""The lab's errors and notes in Russian. A new or reworded message needs its line in lab/server/translations.toml."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.base import errors
from lifeplus.lab.server.translations import in_russian, translations

SOURCE = Path(lp.__file__).parent
MET_IN_THE_LAB = (
    "base/box.py",
    "base/memory.py",
    "catalogue/soup_ids.py",
    "formats",
    "game",
    "lab/workbench",
    "logic/circuit.py",
    "logic/limits.py",
    "logic/syntax.py",
    "pattern/placing.py",
    "world",
)
NEVER_IN_THE_LAB = "cli", "compiler/llvm", "jobs", "search"
TELLERS = {name for name in dir(errors) if name.endswith("Error")} | {"mistake", "note", "refusal"}
NOT_FROM_THE_PAGE = {
    "a formula is text, such as 'sum = a xor b', not {}",
    "a paste needs a place",
    "a pattern is parsed from text, not from {}",
    "a selection needs {} coordinates at each corner",
    "each cell needs {} coordinates",
    "the format must be one of {}, not {}",
}


def spellings(node):
    """The texts that an expression may give, with {} for whatever is worked out."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            return ["".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)]
        case ast.IfExp(body=one, orelse=other):
            return spellings(one) + spellings(other)
        case ast.BinOp(left, ast.Add()):
            return [text + "{}" for text in spellings(left)]
    return []


def is_among(path, places):
    assert all((SOURCE / place).exists() for place in places)
    return any(path.is_relative_to(SOURCE / place) for place in places)


@cache
def nodes():
    files = (path for path in SOURCE.rglob("*.py") if not is_among(path, NEVER_IN_THE_LAB))
    return {path: list(ast.walk(ast.parse(path.read_text("utf-8")))) for path in files}


def test_every_translation_is_of_something_in_the_source():
    texts = {text for module in nodes().values() for node in module for text in spellings(node)}
    for english, russian in translations().items():
        russian.format(*range(english.count("{}")))
    tails = {"{}" + text for text in texts} | {text.removeprefix("line {}: ") for text in texts}
    assert [english for english in translations() if english not in texts and english not in tails] == []


def test_every_message_of_the_modules_behind_the_lab_is_translated():
    messages = {
        re.sub(r"^line {}: (?!{}$)", "", text)
        for path, module in nodes().items()
        if is_among(path, MET_IN_THE_LAB) and not is_among(path, ["formats/files.py"])
        for node in module
        if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).rpartition(".")[2] in TELLERS
        for text in spellings(node.args[-1])
    }
    assert sorted(messages - translations().keys() - NOT_FROM_THE_PAGE) == [], (
        "add these to lab/server/translations.toml"
    )
    assert messages >= NOT_FROM_THE_PAGE


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        *(("world", {"rule": rule}) for rule in ["B39/S23", "ерунда", "W31", "B3/S2x", "D3:B1/S-", "B3/S23:Q", "Seds"]),
        *(("world", {"size": size}) for size in ["много", "2x2", "9x9x9", "8x8x8x8"]),
        *(("open_text", {"text": text}) for text in ["", "Привет", "#C", "x = 3, y = 3\nbo$2", "Bb2 c3", "b!\0"]),
        *(("go_to", {"generation": text}) for text in ["завтра", "-1", "10^2000"]),
        ("open_text", {"text": "x = 1, y = 1, rule = B9/S\no!"}),
        ("open_text", {"text": "x = 1, y = 1, rule = B3/S23\nB!"}),
        ("begin_game", {"where": "here"}),
        ("export", {"format": "cells"}),
    ],
)
def test_an_ordinary_mistake_is_russian_throughout(lab, command, fields):
    with lab.client() as client:
        client.ask("open_text", text="#CXRLE Pos=5,5\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!")
        reply = client.ask(command, **fields)
    (message,) = reply["russian"].values()
    assert re.search("[а-я]{4}", message)
    assert not re.search(r"\b[a-z]{3,}\b", re.sub(r"'.*?'|:colours|plaintext|--rules|\S+lifeplus.rules", "", message))


def test_values_are_translated_but_a_users_own_words_are_not():
    assert in_russian("the game is over: black won") == "партия окончена: победили чёрные"
    assert in_russian("this game starts at generation 12,000").endswith("12\N{NO-BREAK SPACE}000")
    assert in_russian("rule 'flat: it is empty': it names two boards").startswith("правило 'flat: it is empty': в нём")
    assert in_russian("'x' is not a colour; the colours are white, black, red, blue").endswith("black, red, blue")
    assert in_russian("something new") == "something new"
