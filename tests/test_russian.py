"""Messages in Russian. A new or reworded message needs its line in base/russian.toml."""

import ast
import inspect
import pickle
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from typer.main import get_command

import lifeplus as lp
from lifeplus.base.errors import Message, listed
from lifeplus.base.quantities import counted
from lifeplus.base.russian import in_russian, translations
from lifeplus.cli.commands import app
from lifeplus.find.constraints import ConstraintJob
from lifeplus.find.job import FindJob
from lifeplus.search.collisions import CollisionJob
from lifeplus.search.job import CensusJob
from lifeplus.search.surveys.job import SurveyJob

MESSAGES = translations()["messages"]
FROM_THE_SYSTEM = {"permission denied", "no such file or directory", "no space left on device"}
TAKES_A_TEMPLATE = re.compile(
    r"Message|note|labelled|kind|(Life|Rule|\w+Rule|Misfit|Format|MemoryLimit|\w+Full|Device|Cluster)Error"
)


@cache
def nodes():
    files = Path(lp.__file__).parent.rglob("*.py")
    return [node for path in files for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def arguments_of(function, position):
    """What is passed there in the whole source, with both sides of a conditional expression."""
    calls = [node for node in nodes() if isinstance(node, ast.Call) and re.fullmatch(function, ast.unparse(node.func))]
    left = [call.args[position] for call in calls if len(call.args) > position]
    while left:
        if isinstance(node := left.pop(), ast.IfExp):
            left += node.body, node.orelse
        else:
            yield node


def nouns_of_jobs(attribute):
    return {getattr(job, attribute) for job in (CensusJob, SurveyJob, CollisionJob, FindJob, ConstraintJob)}


def templates():
    nouns = {f"{{:,}} {node.value}s" for node in arguments_of("counted", 1) if isinstance(node, ast.Constant)}
    nouns |= {form for noun in nouns_of_jobs("unit") for form in (f"{{:,}} {noun}s", f"{noun}s")}
    nouns |= {f"{noun}s" for noun in nouns_of_jobs("item")}
    nouns |= {f"{{:,}} {job.item}s" for job in (FindJob, ConstraintJob)}
    texts = {node.value for node in arguments_of(TAKES_A_TEMPLATE, 0) if isinstance(node, ast.Constant)}
    return nouns | {text for text in texts if re.search("[A-Za-z]{2}", text) and not re.fullmatch(r"--[-\w]+", text)}


def test_no_message_is_finished_before_it_can_be_translated():
    assert [ast.unparse(node) for node in arguments_of(TAKES_A_TEMPLATE, 0) if isinstance(node, ast.JoinedStr)] == []


def test_every_template_is_translated():
    assert sorted(templates() - MESSAGES.keys()) == [], "add these to base/russian.toml"


def test_every_translation_is_of_something_in_the_source():
    texts = {node.value for node in nodes() if isinstance(node, ast.Constant)}
    assert sorted(MESSAGES.keys() - texts - templates() - FROM_THE_SYSTEM) == []


def help_texts(command):
    yield from (inspect.cleandoc(one.help) for one in [command, *command.params] if one.help)
    for inner in getattr(command, "commands", {}).values():
        yield from help_texts(inner)


def test_every_text_of_help_is_translated():
    texts = {*help_texts(get_command(app)), "Show this message and exit."}
    assert sorted(texts ^ translations()["help"].keys()) == [], "add or remove these under [help] in base/russian.toml"


def test_every_translation_shows_all_of_its_values():
    for english, russian in MESSAGES.items():
        values = [f"<{k}>" for k, part in enumerate(Formatter().parse(english)) if part[1] is not None]
        for form in (russian if isinstance(russian, list) else [russian]) if values else ():
            assert all(value in form.format(*values) for value in values), english


def test_arguments_are_translated_but_a_users_own_words_are_not():
    assert in_russian(Message("the game is over: {}", Message("{} won", Message("black")))).endswith("победили чёрные")
    assert in_russian(Message("rule {}: {}", "black", Message("birth"))) == "правило black: рождение"
    assert in_russian(listed([Message("white"), "white"])) == "белые, white"
    assert (in_russian(Message("new {:,}", 1000)), in_russian("birth")) == ("new 1\N{NO-BREAK SPACE}000", "birth")


def test_a_noun_agrees_with_its_number():
    forms = [in_russian(counted(number, "cell")) for number in (1, 2, 5, 11, 14, 21, 104, 112)]
    assert [form.split()[1] for form in forms] == [
        "клетка",
        "клетки",
        "клеток",
        "клеток",
        "клеток",
        "клетка",
        "клетки",
        "клеток",
    ]


def test_an_error_from_another_process_can_still_be_translated():
    with pytest.raises(lp.RuleError) as caught:
        lp.parse("o!", rule="B{9}/S")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), in_russian(copy.message)) == (str(caught.value), in_russian(caught.value.message))
    assert in_russian(copy.message).startswith("правило 'B{9}/S'")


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
    assert not re.search(r"\b[a-z]{3,}\b", re.sub(r"'.*?'|:colours|plaintext", "", message))
