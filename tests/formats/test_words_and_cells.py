"""Cells that share a line with words, rules put in words, and damage on the way."""

import pytest

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from tests.support.games import GLIDER

PICTURE = ".O.\n..O\nOOO\n"


def read(text):
    with notes_collected() as notes:
        return lp.parse(text), " ".join(notes)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Glider: .O.\n        ..O\n        OOO\n", ""),
        ("[10:02] bob: .O.\n..O\nOOO", ""),
        ("Grid: 0 1 0\n      0 0 1\n      1 1 1", ""),
        ("Generation: 10\n010\n001\n111", ""),
        ("\x1b[32m.O.\n..O\nOOO\x1b[0m", ""),
        ("Try this: bo$ 2bo$ 3o!", ""),
        ("##########\n# Glider #\n##########\n.#.\n..#\n###\n", ""),
        ("| 0 | 1 | 0 |\n|---|---|---|\n| 0 | 0 | 1 |\n| 1 | 1 | 1 |\n", ""),
        ("glider = [\n  [0,1,0],  # top\n  [0,0,1],\n  [1,1,1],\n]", ""),
        ("#Life 1.06\n0 −1\n1 0\n−1 1\n0 1\n1 1\n", ""),
        ("Born with 3 neighbours, it survives with 2 or 3.\n\n" + PICTURE, ""),
        ("X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!", "capital"),
        ("Bo$2bo$3o!", "capital"),
        ("0 -1\n1 0\n-1 1\n0 1\n1 1\n", "x and y"),
        ("x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n", ""),
        ("[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]", "x and y"),
        ("[10:02] <bob> .O.\n[10:02] <bob> ..O\n[10:03] <bob> OOO\n", ""),
        ("// glider\n// .O.\n// ..O\n// OOO\nint main() {}\n", ""),
        ("&gt; .O.\n&gt; ..O\n&gt; OOO\n", ""),
        ("x = 3, y = 3\nbo\\$2bo\\$3o\\!\n", ""),
        ('String s = ".O.\\n" +\n  "..O\\n" +\n  "OOO\\n";\n', ""),
        ("rle = ('bo$2b'\n       'o$3o!')\n", ""),
        ('g.putcells(g.parse("bo$2bo$3o!"), 0, 0)\n', ""),
        ("+---+---+---+\n|   | X |   |\n+---+---+---+\n|   |   | X |\n+---+---+---+\n| X | X | X |\n", ""),
        (",A,B,C\n1,0,1,0\n2,0,0,1\n3,1,1,1\n", "labels"),
        ("   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n", "labels"),
        ("0E+00,1E+00,0\n0E+00,0,1\n1E+00,1,1\n", ""),
        ("x,y\n1.000000e+01,0.0\n11,1\n9E+00,2\n10.00,2\n11,2\n", ""),
        (f'Saved in "C:\\2001\\new"\n{GLIDER}', ""),
        ("x,y,alive\n0,0,False\n1,0,True\n2,1,True\n0,2,True\n1,2,True\n2,2,True", ""),
        ('{"cells":[{"x":1,"y":0},{"x":2,"y":1},{"x":0,"y":2},{"x":1,"y":2},{"x":2,"y":2}]}', "x and y"),
        ("Live cells: (1,0), (2,1), (0,2), (1,2) and (2,2).", "x and y"),
        (f"x = 3, y = 3\n{GLIDER}\n\nblinker = [[0,0,0],[1,1,1],[0,0,0]]", "another pattern"),
    ],
)
def test_it_is_a_glider(text, note):
    pattern, notes = read(text)
    assert (pattern.normalized(), note in notes, bool(notes)) == (lp.parse(GLIDER), True, bool(note))


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{line}\n{PICTURE}"
            for line in (
                *("**Rule:** 23/36", "- Rule: HighLife", "Rulestring: 23/36", 'rule = "B36/S23"', "B36 S23"),
                *("Rule: B36/S23 (HighLife)", "Rule: HighLife (B36/S23)", "Ruleset: High-Life"),
            )
        ),
        '{"rule": "23/36", "grid": [[0,1,0],[0,0,1],[1,1,1]]}',
        f"[10:02] <bob> x = 3, y = 3, rule = B36/S23\n[10:02] <bob> {GLIDER}\n",
        f"/*\n * x = 3, y = 3, rule = B36/S23\n * {GLIDER}\n */\n",
        f'const rle = "x = 3, y = 3, rule = B36/S23\\n{GLIDER}";\n',
        '{"name": "glider", "rle": "x = 3, y = 3, rule = B36\\/S23\\nbo$2bo$\\n3o!"}',
        "<p>x = 3, y = 3, rule = B36/S23<br />\nbo$2bo$<br>3o!</p>",
        f"`x = 3, y = 3, rule = B36/S23`\n`{GLIDER}`\n",
        f"https://conwaylife.com/?rle={GLIDER}&rule=B36%2FS23",
        f"Code: Select allx = 3, y = 3, rule = B36/S23\n{GLIDER}",
    ],
)
def test_a_stated_rule_is_the_rule(text):
    pattern, notes = read(text)
    assert (str(pattern.rule), pattern.normalized().cells().tolist(), notes) == (
        "B36/S23",
        lp.parse(GLIDER).cells().tolist(),
        "",
    )


@pytest.mark.parametrize(
    "line",
    [
        *("The rule is 23/36.", "The rule is Seeds.", "Set the rule to B36 / S23 first", "Run this in Day & Night"),
        *("Run this under Brian’s Brain", "Run with 345/2/4", "Birth: 3, 6\nSurvival: 2, 3", "B=36 S=23"),
    ],
)
def test_a_rule_that_is_spoken_of_is_noted(line):
    assert "Line 1 names the rule" in read(f"{line}\n\n{PICTURE}")[1]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("x = 3, y = 3\nbo2bo3o!", "8x1, though the header says 3x3"),
        (f"x = 3, y = 3, rule = B36/S2\n3\n{GLIDER}", "though the header"),
        ("x = 36, y = 9\n24bo$22bobo$...$12b2o!", "cut out"),
        (f"{PICTURE}\n{PICTURE}", "Line 4 is empty"),
        ("░░██░░\n░░░░██\n██████\n", "two for each"),
        ("1,0\n2,1\n0,2\nabout 3,3", "Line 4 looks like another pattern"),
        ("(1,0) (2,1) (0,2) and then (1,2)", "Line 1 looks like another pattern"),
    ],
)
def test_a_sign_of_damage_is_noted(text, note):
    assert note in read(text)[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#Life 1.06\n0 -1\n1 0\n1 1 # last\n", "line 4"),
        ("#Life 1.05\n#N\n#P 0 0\n.*\n..*\n*** Thanks", "line 6"),
        ("#MCell 4.20\n#RULE 23/3\n#L .A$..A$\n3A\n", "line 4"),
        ("It is xp3_co9nas0san9oczgoldlo0oldlog\nz1047210127401 I think", "line 2"),
        ("x = 3, y = 3\nb0$2b0$30!", "letter o"),
        ("Glider: 010\n001\n111", "line 1"),
        (f"**Rule:** Hexlife9\n{PICTURE}", "Hexlife9"),
        ("[[0 1 0 ... 0 0 0]\n [0 0 1 ... 0 0 0]]", "shortened"),
        *((word, "is not RLE") for word in ("3o", "30", "3.3", "a.a", "x", "0")),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1\n", "line 1"),
        ("about 0,1,0\n0,0,1\n1,1,1\n", "line 1: 'about 0' cannot stand"),
        ("0;1;0\n0;0;1\nabout 1;1;1\n", "line 3"),
        ("x,y\n1.5e0,1\n", "line 2"),
        ('{"version": 1, "ticks": [1, 2, 3]}', "JSON object, but it holds no pattern"),
        ("#Life 1.05\n#P 0 0\n**\n#D\n *\n", "line 5: the rows are not indented alike"),
    ],
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(lp.LifeError, match=cause):
        read(text)
