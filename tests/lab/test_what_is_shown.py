"""The readings, plots and messages that the lab gives are true, and make sense in a browser."""

import ast
import base64
import re
from pathlib import Path
from random import Random

import pytest

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from lifeplus.lab.workbench.plotting import plotted
from tests.lab.commanding import Commands, encoded

COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]{2}|lifeplus (list|run|convert)\b")


@pytest.fixture
def ask():
    return Commands()


def test_an_output_that_is_called_settled_is_the_answer(ask):
    random, settled, wrong = Random(1), 0, 0
    ask("formula", text="sum = a xor b; carry = a and b", play=False)
    for _ in range(40):
        if random.random() < 0.4:
            ask("switch", name=random.choice("ab"), on=random.randrange(2))
        ask.advance(random.randrange(ask.scene.machine.delay * 2 // 3))
        a, b, *outputs = ask.status["signals"]
        answers = {"sum": a["on"] != b["on"], "carry": a["on"] and b["on"]}
        for output in outputs:
            is_right = output["on"] == answers[output["name"]]
            assert is_right or not output["settled"]
            settled, wrong = settled + output["settled"], wrong + (not is_right)
    assert min(settled, wrong) > 0


def test_the_plot_starts_at_the_start_and_has_each_intervals_least_and_greatest(ask):
    ask("library", name="pulsar", play=False)
    ask.advance(150)
    ask("draw", cells=[[50, 50], [50, 51], [51, 50], [51, 51]], state=1)
    ask.advance(150)
    with notes_collected() as notes:
        points = [(one.generation, one.population) for one in plotted(ask.scene, 100)]
    assert (points[0], points[-1], notes) == ((0, 48), (300, 52), [])
    for first in range(0, 300, 3):
        added = 4 * (first >= 150)
        assert {count - added for generation, count in points if first <= generation < first + 3} == {48, 72}


def test_the_plot_of_a_very_long_game_shows_the_period_and_says_that_it_skips(ask):
    ask("library", name="pulsar", play=False)
    ask.advance(3 * 10**9)
    with notes_collected() as notes:
        assert {one.population for one in plotted(ask.scene, 10) if one.generation > 10**9} == {48, 72}
    assert len(notes) == 1


@pytest.mark.parametrize(("name", "format"), [("glider", "png"), ("glider", "gif"), ("duo-chains", "png")])
def test_the_labs_own_picture_is_refused_and_the_board_stays(ask, name, format):
    ask("library", name=name, play=False)
    scene, picture = ask.scene, base64.b64decode(ask("picture", format=format)["data"])
    with pytest.raises(lp.LifeError, match="picture to look at"):
        ask("open_file", name=f"a.{format}", data=encoded(picture))
    assert ask.scene is scene


def test_a_dense_bitmap_in_black_and_white_opens(ask):
    ask("open_file", name="a.pbm", data=encoded("P1 2 2\n1 1\n1 0\n"))
    assert ask.scene.now == lp.parse("2o$o!")


def test_errors_name_no_option_and_no_folder(lab):
    with lab.client() as client:
        replies = [client.ask("world", rule=rule) for rule in ("Unheard", "Wandering Ants", "Seds")]
        replies.append(client.ask("open_text", text="x = 1, y = 1, rule = Unheard\no!"))
    for reply in replies:
        for text in reply["error"], *reply["russian"].values():
            assert not re.search("--|lifeplus", text)


def test_all_advice_about_the_command_that_the_lab_can_meet_has_other_words_for_it():
    root, bare = Path(lp.__file__).parent, []
    never_in_the_page = (
        "cli",
        "find/syntheses.py",
        "search",
        "jobs",
        "sources.py",
        "gallery.py",
        "render/saving.py",
        "lab/server/serving.py",
    )
    for path in root.rglob("*.py"):
        if not path.relative_to(root).as_posix().startswith(never_in_the_page):
            text = path.read_text("utf-8")
            tree = ast.parse(text if COMMAND_LINE.search(text) else "")
            calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
            covered = [call.args[0] for call in calls if ast.unparse(call.func) == "except_in_lab"]
            messages = (call for call in calls if re.fullmatch(r"Message|note|\w+Error", ast.unparse(call.func)))
            bare += [ast.unparse(call) for call in messages if call not in covered]
    assert [text for text in bare if COMMAND_LINE.search(text)] == []
