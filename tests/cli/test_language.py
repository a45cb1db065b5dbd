"""Russian names, and the command under a Russian locale."""

import re
import shlex
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus import catalogue
from lifeplus.base.russian import russian_names, translations
from lifeplus.world.rules import NAMED_RULES, parse_rule


@pytest.fixture
def russian(monkeypatch):
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LANGUAGE", "ru")


def test_every_russian_name_leads_to_its_own_item():
    for item in *catalogue.entries(), *catalogue.SCENARIOS:
        assert {catalogue.find(name).name for name in russian_names(item.name)} == {item.name}
    for named in NAMED_RULES:
        assert {parse_rule(name) for name in russian_names(named.name)} == {named.rule}
    for code, (name, *_) in translations()["objects"].items():
        assert lp.load(name).apgcode() == code
    assert translations()["kinds"].keys() == catalogue.kinds().keys()


@pytest.mark.parametrize(
    ("name", "english"),
    [("планер", "glider"), ("Планёр", "glider"), ("желудь", "acorn"), ("семафор", "blinker"), ("Ц4", "chain-4")],
)
def test_the_library_takes_russian_names(name, english):
    assert lp.load(name) == lp.load(english)


def test_rules_have_russian_names():
    assert str(lp.load("glider", rule="День и ночь").rule) == "B3678/S34678"
    assert str(lp.Universe(lp.load("glider"), "четырехцветная жизнь:T8,8").world) == "B3/S23:colours=4:T8,8"


@pytest.mark.parametrize(
    ("variables", "is_russian"),
    [
        ("LANG=ru_RU.UTF-8", True),
        ("LANGUAGE=ru LANG=en_US.UTF-8", True),
        ("LANGUAGE=uk:ru_UA:en", True),
        ("LANGUAGE= LC_MESSAGES=ru_RU LANG=en_US", True),
        ("LANGUAGE=en:ru LANG=ru_RU.UTF-8", False),
        ("LC_ALL=en_GB.UTF-8 LANG=ru_RU.UTF-8", False),
        ("LC_ALL=C LANGUAGE=ru", False),
        ("LANG=rue_UA", False),
        ("", False),
    ],
)
def test_the_locale_chooses_the_language(command, monkeypatch, variables, is_russian):
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.delenv(name, raising=False)
    for setting in variables.split():
        monkeypatch.setenv(*setting.split("="))
    assert ("5 клеток" if is_russian else "5 cells") in command("show", "glider").out


@pytest.mark.parametrize(
    "line",
    [
        "run acorn",
        "run 'glider gun'",
        "run chain-4 --trace",
        "run glider -r B3/S23:K8,8 --watch -g 1",
        "run r-pentomino-history --limit 3",
        "identify eater-1 glider diehard blinker-puffer snark",
        "identify glider --size 8x8",
        "logic not-gate",
        "search --soups 9 --seed 1 --size 8x8",
        "run 'no.rle'",
        "run glider --threads x",
        "run glider -g",
    ],
)
def test_nothing_is_left_in_english(command, russian, caplog, line):
    run = command(*shlex.split(line))
    text = run.out + run.err + "".join(caplog.messages)
    not_words = r"'.*?'|--\w+|\w+_\w+|\S*[BS]\d\S*|движок \w+|lifeplus|out\b|LifeHistory"
    assert re.search("[а-я]{4}", text)
    assert re.findall(r"\b[A-Za-z]{3,}\b", re.sub(not_words, "", text)) == []


def test_numbers_agree_with_their_nouns(command, russian):
    assert "41 мигалка, 34 блока, 30 ульев, 13 глайдеров" in command("identify", "acorn", "--no-roles").out


def test_help_is_in_russian(command, russian):
    assert "Доиграть фигуру до конца" in command("help").out
    assert "Сделать ровно N шагов" in command("run", "--help").out


def test_json_and_files_are_the_same_in_both_languages_after_a_search(command, monkeypatch):
    def outputs():
        command("run", "планер", "-g", 4, "-o", "a.rle")
        found = command("search", "--soups", 5, "--seed", 1, "--csv", "a.csv", "--json").out
        identities = command("identify", "glider", "diehard", "missing", "--json").out
        return found, identities, Path("a.rle").read_text("utf-8"), Path("a.csv").read_text("utf-8")

    english = outputs()
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LANGUAGE", "ru")
    assert outputs() == english
    assert "".join(english).isascii()
