"""A pattern in any accepted style, within any accepted wrapping, comes back the same or is refused."""

import io
import json
import re
import tracemalloc
import zipfile
from collections import Counter
from random import Random

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from tests.support.games import GLIDER, points_of

RULE = "B36/S23"
PROSE = [
    *("My first ship", "Look at this!", "WOW!", "Oops!", "Too good", "Thanks, Bob", "Period 12", "2024", "Costs $5"),
    *(
        "Code: Select all",
        "Re: 3 ideas",
        "Что это?",
        "It is x, not y.",
        "$ lifeplus run a.rle",
        "Glider\n------",
        ":-)",
    ),
]


def drawn(dead, live, separator="", enclosed="{}", ragged=False):
    def style(pattern):
        rows = (separator.join(live if cell else dead for cell in row) for row in pattern.to_array())
        return "\n".join(enclosed.format(row.rstrip(dead) if ragged else row) for row in rows)

    return style


def body(pattern):
    return pattern.to_text().partition("\n")[2].strip()


def counted(pattern):
    return "! counted\n" + re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[1]}", drawn(".", "O")(pattern))


WITHOUT_A_RULE = [
    *(drawn(*symbols) for symbols in (".O", ".*", ".#", ".X", "-x", "_#", "01", " O", " #", "□■", ".О", ".@")),
    drawn(".", "O", ragged=True),
    *(drawn("0", "1", separator) for separator in (" ", ",", ";", "\t", ", ")),
    drawn(".", "*", " "),
    drawn("", "X", ","),
    drawn("FALSE", "TRUE", "\t"),
    drawn("0", "1", ", ", "[{}]"),
    lambda pattern: json.dumps(pattern.to_array().tolist()),
    lambda pattern: json.dumps((pattern.to_array() > 0).tolist(), indent=2),
    lambda pattern: repr(pattern.to_array().astype(float)),
    lambda pattern: pattern.to_text("cells"),
    counted,
    body,
    lambda pattern: f"I mean {body(pattern)} here.",
]
WITH_A_RULE = [
    *(lambda pattern, format=format: pattern.advanced(0, RULE).to_text(format) for format in ("rle", "mc", "lif")),
    *(
        lambda pattern, header=header: f"{header}\n{body(pattern)}"
        for header in (
            f"x = 0, y = 0; rule: {RULE}",
            "#r 23/36\nX=0,Y=0",
            f"x = 0, y = 0,\nrule = {RULE}",
            "Rule: HighLife",
            f"gen = 0, y = 0, x = 0, rule = '{RULE}'",
        )
    ),
    lambda pattern: f"!Rule: {RULE}\n{drawn('.', 'O')(pattern)}",
    lambda pattern: f"#MCell 4\n#RULE 23/36\n#L {body(pattern).translate(str.maketrans('bo', '.A', '!' + chr(10)))}",
]


def zipped(text, name="a/b.txt"):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return data.getvalue()


def wrapped(text, random):
    text = random.choice(
        ["{}", "{}", "```\n{}\n```", "```text\n{}\n```", "[code]\n{}\n[/code]", "<pre>\n{}</pre>"]
    ).format(text)
    text = random.choice(["", *(words + gap for words in random.sample(PROSE, 1) for gap in ("\n", "\n\n"))]) + text
    text += random.choice(["", "\n", *(gap + words for words in random.sample(PROSE, 1) for gap in ("\n", "\n\n"))])
    margin = random.choice(["", "", "> ", "> > ", "    "])
    text = "".join(margin + line for line in text.splitlines(True)).replace("\n", random.choice(["\n", "\r\n"]))
    return random.choice([str, str, str.encode, lambda text: text.encode("utf-16"), zipped])(text)


def test_it_comes_back_the_same_or_is_refused():
    verdicts = Counter()
    for seed in range(1500):
        random = Random(seed)
        pattern = lp.Pattern.random((random.choice([3, 4, 6, 9, 40, 90]), random.randint(3, 6)), 0.5, seed).normalized()
        style = random.choice(WITHOUT_A_RULE + WITH_A_RULE)
        if not pattern.bounds or min(pattern.bounds.size) < 3:
            continue
        data = wrapped(style(pattern), random)
        try:
            with notes_collected():
                read = lp.parse(data)
        except lp.FormatError:
            verdicts["refused"] += 1
        else:
            verdicts["read"] += 1
            expected = pattern, RULE if style in WITH_A_RULE else "None"
            assert (read.normalized(), str(read.rule)) == expected, (seed, data)
    assert verdicts["read"] > 30 * verdicts["refused"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"Try this in {RULE}:\n{GLIDER}", "Line 1 names the rule 'B36/S23'"),
        ("!A ship of HighLife\n.O\nOO", "Line 1 names the rule 'HighLife'"),
        (f"#r 23/36\nx = 3, y = 3, rule = B3/S23\n{GLIDER}", "Line 1 names the rule '23/36'"),
        (f"x = 3, y = 3, rule = B3/S23 or so\n{GLIDER}", "'or so' after the rule"),
        (f"x = 3, y = 3, h = 7\n{GLIDER}", "setting 'h'"),
        (f".O.\n..O\nOOO\n\nx = 3, y = 3\n{GLIDER}", "Lines 1 to 3"),
        (".O.\n..O\nOOO\nand then\nO.O\n.OO", "Lines 5 to 6"),
        (f"#N one\n{GLIDER}\n\n#N two\nx = 1, y = 1\no!", "Lines 4 to 6"),
        ("#Life 1.06\n0 0\n#Life 1.06\n5 5", "Lines 3 to 4"),
        ("[M2]\n#FRAMES 2 0 1^1\n**$", "timeline"),
        ("#MCell 4\n#DIV #NOISE,act=1\n#L A", "setting '#DIV'"),
        ("3D version=1 speed=2\nx=1 y=1 z=1\no!", "setting 'speed'"),
        ("0 0\n0 1\n1 0\n1 1", "not as coordinates"),
        ("bo$2bo$3o", "no '!'"),
        ("Title,,\n,,\n0,1,0\n\n1,1,1", "empty lines"),
    ],
)
def test_what_is_left_out_is_named(text, told):
    with notes_collected() as notes:
        lp.parse(text)
    assert [told in note for note in notes] == [True]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("OXO\nOOX\nXXX", "whether 'O' or 'X'"),
        (" O\n..O\nOOO", "line 1: ' ' cannot stand"),
        (".O.  the head\n..O\nOOO", "line 1"),
        ("NaN,1,0\n0,0,1\n1,1,1", "line 1"),
        ('[";]', "cut off"),
        ("3xs8_33-33/b3s23", "is 3D"),
        ("!\n.O\n9000000000000000001.O", "10"),
        (f"2024\n{GLIDER}", "line 1: it is not clear"),
        (f"Rule: Homebrew\n{GLIDER}", "line 1: rule 'Homebrew'"),
        ("[[0, 1, 0], [1, 1", "cut off"),
        ("[[[0, 1], [1, 1]], [[0, 1], [1, 1]]]", "from_array"),
        ("#MCell 4\n#L A\n3A\n#L A", "line 3"),
        ("#B a\n#P 0 0\n*\n#E\n#I :a 0 0 1 1 0", "line 5"),
        ("#Life 1.06\n#R B3/S23\n#R B36/S23\n0 0", "two rules"),
        (zipped(GLIDER)[:-9], "damaged or cut off"),
        (zipped("print()", "a.lua"), "no pattern file"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(data, cause):
    with pytest.raises(lp.LifeError, match=cause):
        lp.parse(data)


def test_a_zip_of_several_patterns_names_them():
    with zipfile.ZipFile(data := io.BytesIO(zipped(GLIDER, "one.rle")), "a") as archive:
        archive.writestr("two.rle", GLIDER)
    with pytest.raises(lp.FormatError, match=r"'one\.rle', 'two\.rle'"):
        lp.parse(data.getvalue())


def test_a_given_rule_stands_in_for_an_unknown_one_and_keeps_the_board():
    assert str(lp.parse(f"x = 3, y = 3, rule = Homebrew:T9,9\n{GLIDER}", rule=RULE).world) == f"{RULE}:T9,9"


def test_rle3_with_no_size_is_in_gollys_largest_cube():
    pattern = lp.parse("3D version=1 pos=1,2,3\nx=1 y=1 z=1 rule=3D4,5/5\no!")
    assert (pattern.space.sizes, points_of(pattern)) == ((100, 100, 100), {(-49, -48, -47)})


@pytest.mark.parametrize("spread", [1, 10**15])
def test_coordinates_in_any_order_cross_chunks(spread):
    points = np.random.default_rng(1).integers(-40, 40, (12000, 2)) * spread
    lines = [f"{x} {y}" for x, y in points.tolist()]
    lines[1500] = " +" + lines[0].replace(" ", ",\t").lstrip("-")
    points[1500] = abs(points[0, 0]), points[0, 1]
    assert lp.parse("\n".join(["#Life 1.06", *lines])) == lp.Pattern.from_cells(points)
    with pytest.raises(lp.FormatError, match="line 2002"):
        lp.parse("\n".join(["#Life 1.06", *lines[:2000], "1 2 3", *lines[2000:]]))


@pytest.mark.parametrize("text", ["1", "1 2 3 4", "1 - 2", "1 2-", "1 -\n", "--1 2", "1 " + "9" * 19, "1\n2"])
def test_a_line_that_is_not_a_pair_is_refused(text):
    with pytest.raises(lp.FormatError, match="line 3"):
        lp.parse(f"#Life 1.06\n0 0\n{text}\n5 5")


def test_a_list_of_coordinates_takes_little_more_memory_than_its_text():
    text = lp.Pattern.random((1000, 1000), seed=1).to_text("lif")
    tracemalloc.start()
    pattern, (_, peak) = lp.parse(text), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * len(text) < 50 * pattern.population


def test_a_picture_is_not_taken_for_a_volume():
    picture = np.zeros((8, 8, 3), np.uint8)
    picture[2, 3] = 255
    with pytest.raises(lp.LifeError, match="is a picture"):
        lp.Pattern.from_array(picture)
    with notes_collected() as notes:
        assert lp.Pattern.from_array(picture / 255).dimensions == 3
    assert "taken for a volume" in notes[0]


@pytest.mark.parametrize(
    "rule",
    ["R2,C0,S6-9,B7-8", "R5,C0,M1,S34..58,B34..45,NM", "MAPARYXfhZofugWaH7oaIDogA", "W30", "g4b2s345", "3D4,5/5"],
)
def test_a_rule_of_any_family_is_never_prose(rule):
    for text in f"{rule}\n{GLIDER}", f"{GLIDER} {rule}", f"#C {rule}\n{GLIDER}":
        assert lp.parse(text).rule == lp.Universe(lp.parse(GLIDER), rule).pattern.rule
    with notes_collected() as notes:
        lp.parse(f"This works in {rule}, they say.\n{GLIDER}")
    assert rule in notes[0]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("!Rule: NoSuchRule\n.O.\n..O\nOOO", "NoSuchRule"),
        (f"#C Rule: B3/S29\n{GLIDER}", "B3/S29"),
        (f"JvN29\n{GLIDER}", "JvN29"),
        (f"It circles B3/S23:T20,20 for ever\n{GLIDER}", "T20,20"),
        (f"{GLIDER}$3o!", "another pattern"),
    ],
)
def test_what_could_not_be_used_has_a_note(text, told):
    with notes_collected() as notes:
        assert lp.parse(text).population == 5
    assert told in notes[0]


def test_a_heading_says_what_a_tables_columns_are():
    assert points_of(lp.parse("x,y\n0,0\n0,1\n1,1\n")) == {(0, 0), (0, 1), (1, 1)}
    assert points_of(lp.parse('"X";"Y";"Z"\r\n0;0;0\r\n1;0;1')) == {(0, 0, 0), (1, 0, 1)}
    assert lp.parse("x y state\n0 0 1\n1 0 0\n0 1 2").populations == {1: 1, 2: 1}
    with pytest.raises(lp.FormatError, match=r"line 3.*3 whole numbers"):
        lp.parse("x,y,z\n0,0,0\n1,0\n1,1,1")
