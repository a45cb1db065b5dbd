"""Whatever we write reads back as the same cells, rule and future, or else writing says what was lost."""

import subprocess
from dataclasses import replace
from random import Random

import pytest

import lifeplus as lp
from lifeplus import formats
from lifeplus.base.errors import notes_collected
from lifeplus.formats.registry import FORMATS
from lifeplus.position import Placement
from lifeplus.world import RuleSources, parse_world
from tests.support.games import GLIDER, cells_of, points_of
from tests.support.programs import program

AWKWARD = [
    *("B36/S23", "Rule: HighLife", "rule = B2/S", "Rule: Nonesuch", '"rule": "B2/S"', "#R B2/S", "#r 23/36", "W30"),
    *("x = 2, y = 1, rule = B2/S", "#CXRLE Pos=5,5 Gen=1", "XRLE Gen=1", "[M2]", "#Life 1.06", "#MCell 4", "#P 0 0"),
    *("3D version=1", "x,y", "bo$2bo$3o!", "!", "OOO", ".O.", "1 2", "[[0, 1], [1, 1]]", "xq4_153", "b2 c2", "#"),
    *("```", "[code]", "</pre>", "~~~", "> quoted", "[code]@RULE Other", "#@@RULE Other", '{"a": 1}', "Планер", "####"),
    *("a<br>b", r'"OO\nOO"', r"\$", "`x`", "// OO", "Name: B2/S", "?rule=B2/S"),
]
DESCRIPTION = "Try this:\nx = 2, y = 1, rule = Drift\nBA!\n```\n> .O.\n[M2]\nRule: B2/S\n"
TABLE = "@TABLE\nn_states:{0}\nneighborhood:vonNeumann\nsymmetries:none\nvar any={{0,1}}\nvar on={{1}}\n{1}\n"
RULE_FILES = [
    f"@RULE Drift\n{DESCRIPTION}{TABLE.format(3, '0,0,0,0,1,1')}1,0,0,0,0,2 # ```\n2 0 0 0 any 0\n# x = 3\n",
    f"@RULE Slide#b\n{TABLE.format(2, '000011')}on any 0 0 0 0\n@COLORS\n1 9 9 9\nGrey suits it.\n",
]
RULES = [
    *("B3/S23", "B3/S23", "B36/S23", "B2/S013V", "B2/S34H", "B2o/S2m34H", "B3/S2-i34q", "MAPAAD//w", "W30"),
    *("345/2/4", "/2/40", "B013/S2", "B0123478/S01234678", "B3/S23:colours=2", "B3/S23:colours=4"),
    *("LifeHistory", "B36/S23Super", "LifeInvestigator", "WireWorld", "Langtons-Ant", "Drift", "Slide#b"),
    *(f"R2,C0,S2-4,B3,N{shape}" for shape in ("#", "*", "+", "L", "@891891")),
    *("R2,C3,S5-9,B7-8", "R2,C0,S2-4,B0-3", "R1,C0,S2-5,B4,NW121202121"),
    *("4555", "D3:B1/S-", "D3:B1/S-:colours=2", "4/4/5/M"),
]
BOARDS = {
    2: ["", "", "", ":T12,9", ":P11,12", ":R10,10", ":T0,12", ":T12+3,10", ":K12*,10", ":C10,12", ":S10"],
    3: ["", "", ":T8,8,8", ":T7,8,9", ":P8,8,8", ":R8,9,8"],
}


def random_world(random):
    rule = random.choice(RULES)
    plane = parse_world(rule, RuleSources(RULE_FILES))
    try:
        return parse_world(rule + random.choice(BOARDS[plane.rule.dimensions]), RuleSources(RULE_FILES))
    except lp.RuleError:  # not every rule goes with every edge
        return plane


def random_pattern(random):
    world = random_world(random)
    dimensions, top = world.rule.dimensions, random.choice([1, world.rule.top_state, world.rule.top_state])
    points = [[random.randint(-3, 2) for _ in range(dimensions)] for _ in range(random.choice([0, 1, 2, 9, 25]))]
    if not points:
        return replace(lp.Pattern.from_array([[[0]]] if dimensions == 3 else [[0]]), world=world)
    pattern = replace(lp.Pattern.from_cells(points, [random.randint(1, top) for _ in points]), world=world)
    if not world.space.edge:
        distance = random.choice([0, 3, 10**6, 10**17])
        pattern = pattern.shifted([random.randint(-distance, distance) for _ in range(dimensions)])
    return pattern.normalized() if random.random() < 0.2 else pattern


def described(pattern, random):
    name, author, *comments = random.choices(AWKWARD, k=random.choice([2, 3, 6]))
    return replace(pattern, name=random.choice([name, None]), author=author, comments=tuple(comments))


def future(pattern):
    universe = lp.Universe(pattern, engine="sparse")
    universe.step(2)
    return universe.world, cells_of(universe.pattern)


def alive(pattern):
    return {point for point, state in cells_of(pattern).items() if not pattern.rule.meanings[state].is_dead}


def at_origin(points):
    corner = [min(axis) for axis in zip(*points, strict=True)]
    return {tuple(at - low for at, low in zip(point, corner, strict=True)) for point in points}


@pytest.mark.parametrize(
    "format", [one for one in FORMATS if one.name not in ("apgcode", "chess")], ids=lambda f: f.name
)
def test_what_is_written_reads_back_or_a_note_says_what_was_lost(format):
    tried = 0
    for seed in range(150):
        random = Random(seed)
        pattern = replace(random_pattern(random), generation=random.choice([0, 0, 1, 6, 10**20 + 1]))
        pattern = described(pattern, random) if random.random() < 0.7 else pattern
        if pattern.dimensions not in format.dimensions:
            continue
        tried += 1
        with notes_collected() as told:
            text = pattern.to_text(format.name)
        with notes_collected() as on_reading:
            again = formats.parse(text.encode() if text.isascii() else text)
        lost = " ".join(note for note in told if "cannot hold" in note)
        assert format.lacks or not (lost or on_reading), (seed, text)
        assert len(again.comments) + bool(again.name) >= len(pattern.comments) + bool(pattern.name), (seed, text)
        if "states" in lost or "position" in lost:
            assert at_origin(points_of(again)) == at_origin(alive(pattern)), (seed, text)
        else:
            assert again == pattern, (seed, text)
        assert "generation" in lost or again.generation == pattern.generation, (seed, text)
        assert "rule" in lost or lp.Universe(again).rule.uncoloured == pattern.rule.uncoloured, (seed, text)
        assert lost or future(again) == future(pattern), (seed, text)
    assert tried > 10


@pytest.mark.parametrize("world", ["B3/S23:R8,8", "B36/S23:R8,8", "B3/S23:T8,8", "B3/S23:colours=4:R8,8"])
@pytest.mark.parametrize("format", ["apgcode", "chess"])
def test_a_format_for_cells_alone_says_when_it_loses_the_world(format, world):
    block = lp.Universe(lp.parse("2o$2o!"), world).pattern
    with notes_collected() as told:
        again = lp.parse(block.to_text(format))
    assert again.normalized() == block.normalized()
    assert bool(told) == (future(again) != future(block))


@pytest.mark.parametrize("format", ["rle", "rle3", "mc", "lif"])
@pytest.mark.parametrize("board", [":P8,8", ":T8,8", ":P0,8"])
def test_cells_off_the_board_are_written_without_it(format, board):
    pattern = lp.Universe(lp.parse(GLIDER), f"B36/S23{board}").pattern.shifted(9, 9)
    with notes_collected() as told:
        again = lp.parse(pattern.to_text(format))
    assert (lp.Universe(again).pattern, str(again.world)) == (pattern, "B36/S23")
    assert "without the board" in told[0]


@pytest.mark.parametrize("format", ["rle", "mc", "lif"])
def test_a_union_that_crosses_a_wall_is_saved_and_opens(format):
    board = lp.Universe(lp.parse("2o$2o!").shifted(2, 2), "B3/S23:P8,8").pattern
    pattern = board | lp.parse("6o$6o!")
    with notes_collected():
        again = lp.parse(pattern.to_text(format))
    assert lp.Universe(again).pattern == pattern


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("xq4_153", ""),
        (GLIDER, "phase and orientation"),
        ("x = 2, y = 2, rule = B36/S23\n2o$2o!", "rule"),
        ("x = 3, y = 2, rule = 345/2/4\nCBA$CBA!", "rule"),
    ],
)
def test_an_apgcode_reads_back_or_a_note_says_what_was_lost(text, told):
    pattern = lp.parse(text)
    with notes_collected() as notes:
        code = pattern.to_text("apgcode")
    assert (told in " ".join(notes), bool(notes)) == (True, bool(told))
    assert lp.parse(code, rule=pattern.rule).populations == pattern.populations


def test_an_mcell_history_table_keeps_its_marks(command, tmp_path):
    table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
    (tmp_path / "a.mcl").write_text(f"#MCell 4.20\n#GAME Rules table\n#RULE {table}\n#L 2B$B.A$.B.A$.3A\n")
    assert command("convert", tmp_path / "a.mcl", tmp_path / "a.rle").status == 0
    assert lp.load(tmp_path / "a.rle", rule="LifeHistory").populations == {1: 5, 2: 4}


@pytest.mark.parametrize("source", ["xs4_33/b36s23", "https://catagolue.hatsya.com/object/xs4_33/b36s23"])
def test_a_catagolue_address_is_a_source(command, source):
    assert "x = 2, y = 2, rule = B36/S23\n2o$2o!" in command("convert", source, "-").out


def test_an_unplaced_pattern_that_fits_once_centred_keeps_its_board():
    pattern = lp.parse(f"x = 3, y = 3, rule = B3/S23:P8,8\n{GLIDER}") | lp.parse("o!").shifted(5, 0)
    assert pattern.placement is Placement.CENTRED
    assert future(lp.parse(pattern.to_text())) == future(pattern)


def test_empty_rows_at_the_bottom_of_a_frame_are_written():
    pattern = lp.Pattern.from_array([[1, 0], [0, 0], [0, 0]])
    with notes_collected() as told:
        assert lp.parse(pattern.to_text()).frame == pattern.frame
    assert not told


@pytest.mark.parametrize(
    ("rule", "format"), [("R2,C0,S5-9,B7-8", "mc"), ("B013/S2", "mc"), ("B013/S2", "lif"), ("B36/S23", "mc")]
)
def test_a_note_says_when_golly_cannot_open_the_file(rule, format):
    with notes_collected() as told:
        lp.parse(GLIDER).advanced(1, rule).to_text(format)
    assert ["Golly" in note for note in told] == [True] * (rule != "B36/S23")


def test_golly_opens_macrocell_under_a_rule_file_of_two_states(tmp_path):
    rule = f"@RULE Slide\n{TABLE.format(2, '0,0,0,0,1,1')}1,0,0,0,0,0\n"
    pattern = lp.parse(f"x = 9, y = 9, rule = Slide\no8$8bo!\n{rule}")
    pattern.save(tmp_path / "a.mc")
    (tmp_path / "Slide.rule").write_text(rule)
    command = program("bgolly"), "-a", "RuleLoader", "-s", f"{tmp_path}/", "-m", "5", "-o", "b.mc", "a.mc"
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert points_of(lp.load(tmp_path / "b.mc")) == points_of(pattern.advanced(5)) == {(5, 0), (13, 8)}
