"""The Find tab's searches, through the commands that the page sends."""

import base64
import io
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from PIL import Image

import lifeplus as lp
from lifeplus.lab.server.finding.examples import examples
from lifeplus.lab.workbench import documents
from lifeplus.simulation import advanced
from tests.lab.commanding import Commands
from tests.support.games import cells_of
from tests.support.oracle import Game

GLIDER = {"kind": "ship", "period": "4", "shift": "1, 1", "size": "5x5"}
PARENT = {"kind": "parent", "generations": "1", "margin": "2"}
OSCILLATOR = {"kind": "oscillator", "period": "2", "margin": "1"}
ENDLESS = {"kind": "oscillator", "period": "19", "size": "12x12"}


@pytest.fixture
def ask():
    return Commands()


@pytest.fixture
def beside(ask):
    """Start a search on another thread, as the server does, and give its future."""
    with ThreadPoolExecutor(2) as pool:
        yield lambda question: pool.submit(ask.tab.dispatch("find", {"question": question}))
        ask.tab.stop_work()


def patterns_of(report):
    return [documents.from_document(card["document"]).now for card in report["results"]]


def frames_of(card):
    return Image.open(io.BytesIO(base64.b64decode(card["picture"]))).n_frames


def wait_until(is_so):
    while not (value := is_so()):
        time.sleep(0.02)
    return value


def test_a_glider_is_found_and_its_card_plays(ask):
    report = ask("find", question=GLIDER)
    (card,), (glider,) = report["results"], patterns_of(report)
    assert (report["verdict"], frames_of(card), card["moves"]) == ("found", 4, True)
    assert (card["words"]["en"][:6], card["words"]["ru"][:7]) == ("glider", "глайдер")
    assert Game().after(cells_of(glider), 4) == cells_of(glider.shifted(1, 1))
    assert frames_of(ask("find", question=GLIDER, is_still=True)["results"][0]) == 1


def test_none_comes_with_its_bounds_in_both_languages(ask):
    report = ask("find", question=GLIDER | {"size": "3x3"})
    assert (report["verdict"], report["results"]) == ("none", [])
    assert "box of 3x3" in report["bounds"]["en"]
    assert not re.search("[a-z]{2}", report["bounds"]["ru"] + report["world"]["ru"])
    assert report["world"]["en"] == "Life (B3/S23)"


def test_a_short_list_is_whole_and_one_undo_goes_back_from_any_of_its_cards(ask):
    ask("draw", cells=[[40, 40]], state=1)
    drawing, report = ask.scene, ask("find", question={"kind": "still-life", "size": "3x3", "all": True})
    names = {card["words"]["en"].split(",")[0] for card in report["results"]}
    assert (report["verdict"], names) == ("all", {"block", "tub", "boat", "ship"})
    for card, pattern in zip(report["results"], patterns_of(report), strict=True):
        ask("open_found", document=card["document"], play=False)
        assert ask.scene.now == pattern
    ask("draw", cells=[[9, 9]], state=1)
    edited = ask.scene
    ask("open_found", document=card["document"], play=False)
    ask("undo")
    assert ask.scene is edited
    ask("undo")
    ask("undo")
    assert ask.scene is drawing


def test_an_opened_result_is_kept_when_the_next_search_opens_another(ask):
    for question, replaces_work in (GLIDER, False), (PARENT, True):
        before, (card,) = ask.scene, ask("find", question=question)["results"]
        answers = [ask("open_found", document=card["document"], play=False)["replacedWork"] for _ in range(2)]
        assert (answers, ask.scene.is_edited) == ([replaces_work, False], True)
    ask("undo")
    assert (ask.scene is before, before.now.population) == (True, 5)


def test_a_long_list_is_shown_as_it_grows_and_then_stopped(ask, beside):
    search, shown = beside({"kind": "still-life", "size": "9x9", "all": True}), []
    while not search.done():
        shown += ask("find_progress", skip=len(shown))["results"]
        time.sleep(0.02)
    assert (search.result()["verdict"], len(set(patterns_of(search.result())))) == ("enough", 20)
    assert search.result()["results"][: len(shown)] == shown


@pytest.mark.parametrize(
    ("world", "corner"),
    [("B3/S23", (10**12, -7)), ("B3/S23:T500,500", (200, -100)), ("B3/S23:P16,16", (4, -8)), ("LifeHistory", (3, 3))],
)
def test_a_drawing_is_completed_where_it_lies(ask, world, corner):
    def at(cells):
        return [[x + corner[0], y + corner[1]] for x, y in cells]

    ask("world", rule=world)
    ask("draw", cells=at([(1, 0), (2, 0), (0, 1), (3, 1), (2, 2)]), state=1)
    ask("draw_unknown", cells=at([(0, 2), (1, 2), (2, 2)]), on=True)
    (beehive,) = patterns_of(ask("find", question={"kind": "still-life"}))
    assert (beehive, beehive.space) == (lp.parse("b2o$o2bo$b2o!").shifted(corner), ask.scene.world.space)


def test_later_phases_may_use_the_margin(ask):
    ask("draw", cells=[[7, 7], [8, 7]], state=1)
    ask("draw_unknown", cells=[[9, 7]], on=True)
    narrow, wide = (ask("find", question={"kind": "oscillator", "period": "2", "margin": side}) for side in "01")
    assert (narrow["verdict"], patterns_of(wide)) == ("none", [lp.parse("3o!").shifted(7, 7)])


def test_a_drawing_is_completed_across_the_seam_of_a_torus(ask):
    ask("world", rule="B3/S23:T8,8")
    ask("draw", cells=[[3, 0], [3, 1]], state=1)
    ask("draw_unknown", cells=[[-4, 0], [-4, 1]], on=True)
    (block,) = patterns_of(ask("find", question={"kind": "still-life"}))
    assert set(cells_of(block)) == {(3, 0), (3, 1), (-4, 0), (-4, 1)}


@pytest.mark.parametrize("world", ["B3/S23:T9000,9000", "B3/S23:T9000+7,9000"])
def test_the_seam_of_a_torus_makes_no_difference_to_size_or_symmetry(ask, world):
    ask("world", rule=world)
    ask("draw", cells=[[4499, 70], [-4500, 70]], state=1)
    ask("draw_unknown", cells=[[-4499, 70]], on=True)
    (blinker,) = patterns_of(ask("find", question=OSCILLATOR | {"symmetry": "mirrors"}))
    assert set(cells_of(blinker)) == {(4499, 70), (-4500, 70), (-4499, 70)}


def test_a_drawing_that_the_seam_does_not_cut_keeps_its_inner_gap(ask):
    ask("world", rule="B3/S23:T16,16")
    ask("draw_unknown", cells=[[-6, 0], [5, 0]], on=True)
    assert "box of 12x1" in ask("find", question={"kind": "still-life"})["bounds"]["en"]


@pytest.mark.parametrize("side", [8, 16])
def test_a_glider_across_the_seam_is_completed_and_has_its_rules_found(ask, side):
    glider = [((x + side - 1) % side - side // 2, y) for x, y in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]]
    ask("world", rule=f"B3/S23:T{side},{side}")
    ask("draw", cells=glider, state=1)
    ask("draw_unknown", cells=glider[:1], on=True)
    for question in GLIDER | {"margin": "1"}, {"kind": "rule", "longest_period": "4"}:
        (found,) = patterns_of(ask("find", question=question))
        assert set(map(tuple, ask.scene.world.space.wrapped(found.cells()).tolist())) == set(glider)
        assert found.space.edge or lp.identify(found).kind == "spaceship"


@pytest.mark.parametrize("world", ["B3/S23:P6,6", "B3/S23:T4,4"])
def test_a_ship_that_has_no_room_on_the_board_opens_in_unbounded_space(ask, world):
    ask("world", rule=world)
    (glider,) = patterns_of(ask("find", question=GLIDER))
    assert (glider.space.edge, glider.population) == (None, 5)


def test_a_drawing_on_a_background_that_has_strobed_on_is_completed_in_that_phase(ask):
    ask("open_text", text="x = 2, y = 1, rule = B013/S23\n2o!")
    ask.advance(1)
    ask("draw_unknown", cells=ask.scene.now.cells()[:1].tolist(), on=True)
    (found,) = patterns_of(ask("find", question=OSCILLATOR))
    assert (found, found.generation) == (ask.scene.now, 1)


@pytest.mark.parametrize(
    ("world", "start"),
    [
        ("B3/S23:T9,9", "3o$o$bo!"),
        ("B2/S34H", "2o$2bo!"),
        ("B2/S/3", "2A$.B!"),
        ("B3/S23:colours=2", "AB$.A$.B!"),
        ("D3:B1/S-:R4,4,4", "Ab2 Cb2"),
    ],
)
def test_a_parent_becomes_the_board(ask, world, start):
    ask("open_text", text=lp.Universe(lp.parse(start), world).pattern.to_text())
    ask.advance(1)
    child, report = ask.scene.now, ask("find", question=PARENT)
    ask("open_found", document=report["results"][0]["document"], play=False)
    ask.advance(1)
    assert (ask.scene.now, ask.scene.world, ask.scene.now.generation) == (child, child.world, 1)


def test_only_a_proof_for_every_size_is_called_a_garden_of_eden(ask):
    ask("library", name="r-pentomino", play=False)
    assert ask("find", question=PARENT | {"margin": "0"})["verdict"] == "none"
    ask("open_text", text="x = 3, y = 3, rule = B3/S\n3o$3o$3o!")  # no rule of birth alone fills such a square
    assert ask("find", question=PARENT)["verdict"] == "garden"
    assert ask("find", question=PARENT | {"generations": "2"})["verdict"] == "ancestor"
    ask("draw_unknown", cells=[[x, y] for x in range(-1, 4) for y in range(-1, 4) if x or y], on=True)
    assert ask("find", question=PARENT)["verdict"] == "found"


def test_a_long_ship_opens_in_unbounded_space_and_a_failure_shows_its_longest_part(ask):
    ask("world", size="8x8")
    question = {"kind": "long-ship", "period": "3", "shift": "0 -1", "width": "12", "mirror": "even"}
    report = ask("find", question=question)
    (ship,) = patterns_of(report)
    assert (ship.space.edge, report["partial"]) == (None, None)
    assert Game().after(cells_of(ship), 3) == cells_of(ship.shifted(0, -1))
    report = ask("find", question=question | {"width": "8"})
    assert (report["verdict"], report["results"]) == ("none", [])
    assert 0 < documents.from_document(report["partial"]["document"]).now.bounds.size[0] <= 8


def test_a_pattern_opens_in_a_rule_in_which_it_flies_at_its_own_place(ask):
    ask("world", rule="B3/S23:T40,40")
    ask("draw", cells=[[x + 7, y - 9] for x, y in lp.load("r-pentomino").cells().tolist()], state=1)
    (found,) = patterns_of(ask("find", question={"kind": "rule", "longest_period": "4", "family": "isotropic"}))
    assert (cells_of(found), found.space.edge) == (cells_of(ask.scene.now), None)
    assert lp.identify(found.normalized()).kind == "spaceship"


@pytest.mark.slow
def test_a_pattern_oscillates_in_each_of_its_rules_though_the_board_is_too_small_for_that(ask):
    ask("world", rule="B3/S23:P7,7")
    ask("draw", cells=[[0, -1], [1, -1], [-1, 0], [0, 0], [0, 1]], state=1)
    question = {"kind": "rule", "behaviour": "oscillator", "longest_period": "12", "family": "isotropic", "all": True}
    found = patterns_of(ask("find", question=question))
    assert len(found) == 20
    assert all(any(advanced(one, period) == one for period in range(1, 13)) for one in found)


@pytest.mark.parametrize("rule", ["Bosco's rule", "Langton's ant"])
def test_a_rule_that_cannot_be_searched_is_refused_in_plain_words(ask, rule):
    ask("world", rule=rule)
    for question in GLIDER, {"kind": "rule"}:
        with pytest.raises(lp.LifeError, match="too many states or too many neighbours"):
            ask("find", question=question)


def test_a_search_leaves_the_board_free_and_a_new_one_stops_it(ask, beside):
    first = beside(ENDLESS)
    wait_until(lambda: ask("find_progress")["bounds"])
    ask("library", name="pulsar", play=False)
    ask.advance(3)
    assert ask("find_progress")["verdict"] == "running"
    second = beside(ENDLESS)
    assert first.result()["verdict"] == "unfinished"
    ask("stop_finding")
    assert second.result()["verdict"] == "unfinished"


def test_a_search_that_is_stopped_before_it_begins_is_unfinished(ask):
    run = ask.tab.dispatch("find", {"question": GLIDER})
    ask("stop_finding")
    assert run()["verdict"] == "unfinished"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": "1000x1000"}, "at most 16,000 cells"),
        ({"size": "5x5x5"}, "2 sides, such as 5x5"),
        ({"size": "big"}, "2 sides, such as 5x5"),
        ({"period": "10^99"}, "the period must be a whole number from 1 to 60"),
        ({"period": "soon"}, "the period must be a whole number from 1 to 60"),
        ({"shift": "0, 0"}, "cannot be zero"),
        ({"shift": "1"}, "needs 2 numbers, such as 1, 0"),
        ({"db": "a.db"}, "not permitted"),
        (PARENT, "the board is empty"),
    ],
)
def test_a_bad_question_is_refused_before_any_work_starts(ask, change, cause):
    with pytest.raises(lp.LifeError, match=cause):
        ask.tab.dispatch("find", {"question": GLIDER | change})


def test_a_drawing_that_is_too_large_is_refused_before_any_work_starts(ask):
    ask("draw", cells=[[0, 0], [10**9, 10**9]], state=1)
    ask("draw_unknown", cells=[[1, 1]], on=True)
    for question in PARENT, {"kind": "still-life"}:
        with pytest.raises(lp.LifeError, match="too large"):
            ask.tab.dispatch("find", {"question": question})


@pytest.mark.slow
def test_each_example_has_its_answer(ask):
    verdicts = {}
    for example in examples():
        ask("open_link", document=example["document"])
        usual = PARENT if example["question"]["kind"] == "parent" else {}
        verdicts[example["title"]["en"]] = ask("find", question=usual | example["question"])["verdict"]
    assert (verdicts.pop("A Garden of Eden"), verdicts.pop("Make it fly")) == ("garden", "enough")
    assert set(verdicts.values()) == {"found"}


@pytest.mark.slow
def test_a_search_ends_when_its_tab_closes(lab):
    def solvers():
        return [one for one in psutil.Process(lab.process.pid).children() if "solver" in " ".join(one.cmdline())]

    with lab.client() as client:
        client.socket.send(json.dumps({"type": "find", "id": 0, "question": ENDLESS}))
        running = wait_until(solvers)
        assert client.ask("draw", cells=[[0, 0]], state=1)["status"]["population"] == "1"
    assert psutil.wait_procs(running, timeout=30)[1] == []
