"""Reading rule files, finding them, and carrying them along; and the spellings of the other wide families."""

import pickle
import sqlite3
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifeplus as lp
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.search.playing import play_soups
from lifeplus.world import RuleSources
from lifeplus.world.rules import parse_rule, rule_sources

HEAD = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
LOOKS = "@COLORS\n1 10 20 30 dark\n@NAMES\n2 the other\n@ICONS\nXPM\n"
BLINK = f"@RULE Blink\nStates 1 and 2 take turns.\n{HEAD}100002\n2,0,0,0,0,1\n{LOOKS}"
CELLS = "x = 1, y = 1, rule = Blink\nA!\n"


@pytest.fixture(autouse=True)
def _no_chosen_folder():
    yield
    rule_sources.choose_folder(None)


def is_blink(pattern):
    return pattern.advanced(1).states().tolist() == [2] and pattern.rule.palette[1] == (10, 20, 30)


def test_a_rule_file_has_colours_and_names_and_can_be_pickled():
    rule = lp.parse(BLINK).rule
    assert (str(rule), rule.palette, rule.state_names) == (
        "Blink",
        [(48, 48, 48), (10, 20, 30), (255, 255, 0)],
        ["", "", "the other"],
    )
    assert (pickle.loads(pickle.dumps(rule)), len(rule.symmetries), "XPM" in rule.definition) == (rule, 4, False)


@pytest.mark.parametrize("text", [CELLS + BLINK, BLINK + CELLS, f"Try\n```\n{BLINK}```\non\n```\n{CELLS}```"])
def test_a_rule_is_found_within_the_pattern(text, caplog):
    assert is_blink(lp.parse(text.replace("\n", "\r\n").encode()))
    assert not caplog.messages


def test_a_rule_is_found_in_a_zip_beside_the_pattern_or_in_a_folder(command, monkeypatch):
    Path("rules").mkdir()
    Path("p.rle").write_text(CELLS)
    refused = command("run", "p.rle")
    assert (refused.status, "--rules" in refused.err, str(rule_sources.data_folder()) in refused.err) == (2, True, True)
    with zipfile.ZipFile("both.zip", "w") as archive:
        archive.writestr("p.rle", CELLS)
        archive.writestr("Blink.rule", BLINK)
    assert is_blink(lp.load("both.zip"))
    Path("rules/Blink.rule").write_text(BLINK, "utf-8-sig")
    Path("rules/p.rle").write_text(CELLS)
    assert is_blink(lp.load("rules/p.rle"))
    assert "period 2" in command("run", "p.rle", "--rules", "rules").out
    rule_sources.choose_folder(None)
    monkeypatch.setenv("LIFEPLUS_RULES", "rules")
    assert is_blink(lp.load("p.rle"))


def test_rule_files_at_hand_count_only_where_they_are_passed(tmp_path):
    (tmp_path / "Blink.rule").write_text(BLINK.replace(":3", ":4"))
    assert parse_rule("Blink", RuleSources(folders=[tmp_path])).states == 4
    assert parse_rule("Blink", RuleSources([None, BLINK, BLINK.replace(":3", ":5")], [tmp_path])).states == 3
    with pytest.raises(lp.RuleError, match="put its rule file"):
        parse_rule("Blink")


def test_a_file_takes_the_colours_and_names_that_it_lacks_from_a_shared_one(tmp_path):
    (tmp_path / "Loop-a.rule").write_text(f"@RULE Loop-a\n{HEAD}@NAMES\n1 mine\n")
    (tmp_path / "Loop-shared.rule").write_text(f"@RULE Loop-shared\n{LOOKS}")
    rule = parse_rule("Loop-a", RuleSources(folders=[tmp_path]))
    assert (rule.palette[1], rule.state_names) == ((10, 20, 30), ["", "mine", ""])


@pytest.mark.parametrize("rule", ["WireWorld", "Hutton32", "B36/S23Super"])
def test_a_built_in_table_is_pickled_and_saved_without_a_file(rule):
    pattern = lp.parse("3A$.C!", rule=rule)
    assert pickle.loads(pickle.dumps(pattern)).advanced(3) == pattern.advanced(3)
    assert "@RULE" not in pattern.to_text()


@pytest.mark.parametrize("name", ["../Blink", "rules/../Blink", "..\\Blink", "{}/Blink"])
def test_a_name_leads_nowhere_but_into_the_folders(tmp_path, monkeypatch, name):
    (tmp_path / "rules").mkdir()
    (tmp_path / "Blink.rule").write_text(BLINK)
    monkeypatch.setenv("LIFEPLUS_RULES", str(tmp_path / "rules"))
    with pytest.raises(lp.RuleError, match="rule file"):
        parse_rule(name.format(tmp_path))


def test_old_tables_and_trees_are_read(tmp_path, monkeypatch):
    (tmp_path / "Old.table").write_text(HEAD.partition("\n")[2] + "100002\n")
    (tmp_path / "Fall.tree").write_text(
        "num_states=2\nnum_neighbors=4\nnum_nodes=9\n1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n"
    )
    monkeypatch.setenv("LIFEPLUS_RULES", str(tmp_path))
    assert lp.parse("o!").advanced(1, "Old").states().tolist() == [2]
    assert lp.parse("o!").advanced(3, "Fall").cells().tolist() == [[0, 3]]


@pytest.mark.parametrize("format", ["rle", "mc", "rle3", "lif"])
def test_a_rule_travels_in_what_is_saved(format):
    pattern = lp.parse(CELLS + BLINK)
    assert lp.parse(pattern.to_text(format)).rule == pattern.rule


GROW = "var a={1,2}\n0,a,0,0,0,a\n100002\n"


@pytest.mark.parametrize(
    "text",
    [
        f"@TABLE and @COLORS follow.\nThey are short.\n{HEAD}{GROW}",
        f"@TREE would be longer\n@table\n{HEAD}{GROW}",
        f"@TABLE has this:\nn_states:2\n{HEAD}{GROW}",
        HEAD.replace("@TABLE", "@TABLE of growth") + GROW,
        HEAD.replace("rotate4", "none") + f"{GROW}symmetries:rotate4\n",
        f"{HEAD}var a={{1,2}}\n{HEAD[7:]}0,a,0,0,0,a\n100002\n",
        HEAD.replace(":3", ":3;") + "var a={{1},{2}};\n0,a,0,0,0,a;\n1,0,0,0,0,2;\n",
        f"{HEAD}010001;\n020002 a cell of the second kind grows too\n1,0,0,0,0,2// it ages\n",
    ],
)
def test_a_table_may_be_written_as_loosely_as_golly_allows(text):
    plain, odd = (lp.parse(f"@RULE Grow\n{own}").rule for own in (HEAD + GROW, text))
    start = lp.parse("A4.B3$A!")
    assert start.advanced(2, odd) == start.advanced(2, plain) != start


def test_colours_are_found_after_a_description_that_mentions_them():
    assert lp.parse(BLINK.replace("States 1", "@COLORS are below. States 1")).rule.palette[1] == (10, 20, 30)


def test_a_rule_travels_in_a_batch_and_in_a_census(command):
    world = lp.parse(BLINK).world
    sent = pickle.loads(pickle.dumps(SoupSpec.of(world, "a", "4")))
    assert play_soups(sent, 0, range(3), np.zeros(1, np.uint8)).objects.totals
    Path("Blink.rule").write_text(BLINK)
    options = "search", "-r", "Blink", "--soup-size", 4, "--seed", "a", "--json", "--soups"
    whole = command(*options, 8, "--rules", ".").json
    command(*options, 4, "--rules", ".", "--db", "c.db")
    Path("Blink.rule").unlink()
    assert command(*options, 8, "--db", "c.db").json["objects"] == whole["objects"] != {}
    with sqlite3.connect("c.db") as connection:
        assert connection.execute("SELECT definition FROM rule").fetchall() == [(world.rule.definition,)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (HEAD + "1,0,0,0,2\n", "line 6: a transition has 6 entries, not 5"),
        (HEAD + "1,0,0,0,0,3\n", "line 6: state 3"),
        (HEAD + "1,0,0,0,b,1\n", "line 6: 'b' is neither"),
        (HEAD + "var a={0,1}\n1,0,0,0,0,a\n", "line 7: the next state 'a'"),
        (HEAD + "var a={1-2}\n", "line 6: '1-2' is neither"),
        (HEAD + "100002\nneighborhood:Moore\n", "line 7: neighborhood cannot change"),
        (HEAD.replace("rotate4", "rotate6"), "line 5: symmetries must be one of"),
        (HEAD.replace(":3", ":257"), "line 3: a rule has 2 to 256"),
        ("@TABLE\n100002\n", "line 3: a table starts with"),
        ("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 1\n", "line 7: each entry"),
        ("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n", "cut off"),
        (
            HEAD.replace(":3", ":99") + f"var a={{{','.join(map(str, range(99)))}}}\nvar b=a\nvar c=a\na,a,b,b,c,c\n",
            "line 9: the table expands to over the limit",
        ),
    ],
)
def test_a_malformed_rule_is_refused_with_its_line(body, cause):
    with pytest.raises(lp.LifeError, match=cause):
        lp.parse(f"@RULE Bad\n{body}")


def test_history_opens_as_live_cells_unless_the_rule_is_named(caplog):
    text = "x = 3, y = 1, rule = LifeHistory\nABC!"
    assert (lp.parse(text).states().tolist(), "-r LifeHistory" in caplog.text) == ([1, 1], True)
    assert lp.parse(text, rule="LifeHistory").states().tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("canonical", "others"),
    [
        ("R5,C0,M1,S34..58,B34..45,NM", ["5,34,45,34,58", "r5b34t45s34t58", "R5,C2,S33-57,B34-45", "Bosco's rule"]),
        ("R1,C0,M1,S3..4,B3..3,NM", ["r1b04s06"]),
        ("R1,C0,M1,S3..4,B0..1,NM,literal", ["1,0,1,3,4,literal", "R1,C0,S2-3,B0-1,Literal"]),
        ("R2,C3,S,B2,4-6,N#", ["r2,c3,m0,s,b4-5,2,6,n#"]),
        ("B36/S23History", ["HighLifeHistory", "b36s23history"]),
        ("LifeInvestigator", ["StateInvestigator"]),
        ("Hutton32", ["modJvN-32"]),
        ("B2o/S2m34H", ["b2os2-op34h"]),
        ("W110", ["w110"]),
    ],
)
def test_spellings(canonical, others):
    assert {str(parse_rule(text)) for text in [canonical, *others]} == {canonical}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("W111", "even"),
        ("R501,C0,S1,B1", "from 1 to 500"),
        ("R1,C0,S12,B1", "impossible"),
        ("R2,C0,S1,B1,N@12", "6 hex digits"),
        ("B2o/S2m", "must end in H"),
        *((f"{base}History", "goes with a 2D rule") for base in ("B01/S2", "R1,C0,S2,B3", "4555", "/2/3", "WireWorld")),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("B45/S34L", "triangular"),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(text, cause):
    with pytest.raises(lp.RuleError, match=cause):
        parse_rule(text)


def test_identify_render_and_search_take_the_families(command):
    assert "spaceship of period 6" in command("identify", "boscos-bug").out
    assert "An oscillator of period 6" in command("identify", "wireworld-clock").out
    assert command("render", "sandpile", "-g", 50, "-o", "sand.png").status == 0
    assert command("search", "-r", "Bosco's rule:T16,16", "--soups", 4, "--json").json["soups"] == 4
    assert "on a board" in command("search", "-r", "Bosco's rule", "--soups", 4).err


@pytest.mark.parametrize(
    ("name", "is_replaced"), [("Snake", True), ("WireWorld", True), ("Life", False), ("W30", False)]
)
def test_a_users_file_beats_a_name_but_not_life_or_a_spelling(name, is_replaced, tmp_path):
    (tmp_path / f"{name}.rule").write_text(BLINK.replace("Blink", name))
    (tmp_path / "a.rle").write_text(CELLS.replace("Blink", name))
    assert bool(lp.load(tmp_path / "a.rle").rule.definition) == is_replaced


@pytest.mark.parametrize("name", ["BriansBrainHistory", "W31", "B9S2", "Bosco", "Rule30", "B3S23L"])
def test_a_file_is_reached_though_its_name_looks_like_something_else(name, tmp_path):
    (tmp_path / f"{name}.rule").write_text(BLINK.replace("Blink", name))
    (tmp_path / "a.rle").write_text(CELLS.replace("Blink", name))
    pattern = lp.load(tmp_path / "a.rle")
    assert is_blink(pattern)
    assert is_blink(lp.parse(pattern.to_text()))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("Blink.rule", BLINK.encode("utf-16"), "Blink.rule' has no line @TABLE"),
        ("Blink.rule", b"", "has no line @TABLE"),
        ("Blink.rule.txt", BLINK.encode(), "the nearest is .*Blink.rule.txt"),
        ("b_link.rule", BLINK.encode(), "the nearest is .*b_link.rule"),
        ("Blink.table", f"{HEAD[7:]}1,2\n".encode(), "line 4: a transition"),
    ],
)
def test_a_file_that_cannot_serve_is_named(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "a.rle").write_text(CELLS)
    with pytest.raises(lp.LifeError, match=cause):
        lp.load(tmp_path / "a.rle")


def test_an_older_table_in_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.rle", CELLS)
        archive.writestr("Blink.table", f"# Mine\n{HEAD[7:]}100002\n")
    assert lp.load(tmp_path / "a.zip").advanced().populations == {2: 1}


def test_a_tables_soup_has_all_its_states_and_one_with_marks_has_none():
    assert [*lp.load("soup", seed=1, rule="WireWorld").populations] == [1, 2, 3]
    assert lp.load("soup", seed=1, rule="LifeHistory") == lp.load("soup", seed=1)


def test_marks_do_not_hide_what_a_pattern_is():
    assert lp.identify(lp.load("glider").advanced(9, "LifeHistory")).name == "glider"


def test_a_far_view_has_the_rules_colours(tmp_path):
    states = np.kron([[3, 3, 1, 2]], np.ones((128, 128), int))
    lp.Pattern.from_array(states).advanced(0, "WireWorld").render(tmp_path / "a.png", pixels=64)
    colours = {colour for _, colour in Image.open(tmp_path / "a.png").getcolors()}
    assert colours == set(lp.load("wireworld-clock").rule.palette)
