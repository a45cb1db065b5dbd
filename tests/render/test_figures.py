"""Figures for teaching: strips, the light theme, SVG, chess labels and counts of neighbours."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import lifeplus as lp

SVG = "{http://www.w3.org/2000/svg}"


def drawn(command, *arguments):
    result = command("render", *arguments, "-o", "a.svg")
    assert result.status == 0, result.err
    return ElementTree.parse("a.svg").getroot()


def texts(svg):
    """Each text with its place, in reading order."""
    found = [(float(one.get("y")), float(one.get("x")), one.text) for one in svg.iter(f"{SVG}text")]
    return [(text, x, y) for y, x, text in sorted(found)]


def words(svg):
    return " ".join(text for text, _, _ in texts(svg))


def signs(svg, strokes):
    """The cells, 40 pixels a side, that hold a symbol of so many lines."""
    names = {f"#{one.get('id')}" for one in svg.find(f"{SVG}defs") if len(one.findall(f"{SVG}polyline")) == strokes}
    uses = (one for one in svg.iter(f"{SVG}use") if one.get("{http://www.w3.org/1999/xlink}href") in names)
    return sorted((int(float(one.get("x")) // 40), int(float(one.get("y")) // 40)) for one in uses)


def test_a_strip_holds_each_generation_under_its_number(command):
    svg = drawn(command, "r-pentomino", "-g", 2, "--view", "strip", "--frames", 4, "--step", 2, "--theme", "light")
    live = [one.get("d") for one in svg.iter(f"{SVG}path") if one.get("fill") == "#143c46"]
    assert [sum(map(int, re.findall(r"h(\d+)v", path))) for path in live] == [7, 8, 12, 18]
    assert (words(svg), len({y for _, _, y in texts(svg)})) == ("2 4 6 8", 1)


def test_the_counts_births_and_deaths_of_a_blinker(command):
    svg = drawn(command, "3o!", "--explain")
    assert words(svg) == "1 2 3 2 1 1 1 2 1 1 1 2 3 2 1"
    assert (signs(svg, 8), signs(svg, 4)) == ([(2, 0), (2, 2)], [(1, 1), (3, 1)])


def test_a_reflected_birth_has_its_own_sign(command):
    svg = drawn(command, "a2", "-r", "B1/SV", "--size", "3x3", "--edge", "reflect", "--explain")
    assert (signs(svg, 8), signs(svg, 1)) == ([(0, 0), (0, 2), (1, 1)], [])
    svg = drawn(command, "a2 c2", "-r", "B1/SV", "--size", "3x3", "--edge", "reflect", "--explain")
    assert signs(svg, 1) == [(1, 1)]


def test_chess_labels_lie_beside_their_squares(command):
    svg = drawn(command, "c1", "--size", "3x2", "--colours", 2, "--labels")
    places, (chip,) = {text: (x, y) for text, x, y in texts(svg)}, svg.iter(f"{SVG}use")
    assert words(svg) == "2 1 a b c"
    assert (float(chip.get("x")), float(chip.get("y"))) == pytest.approx((places["c"][0], places["1"][1]), abs=4)


def test_the_diagonal_view_rises_from_sheet_a(command):
    sheets = [(text, x) for text, x, _ in texts(drawn(command, "single", "--view", "diagonal")) if text.isupper()]
    assert [text for text, _ in sheets] == [*"DCBA"]
    assert sheets == sorted(sheets, key=lambda sheet: -sheet[1])


def test_four_colours_differ_in_black_and_white(command):
    board = "white: a1 black: b1 red: c1 blue: d1", "--size", "5x2", "--colours", 4
    assert command("render", *board, "--theme", "light", "-o", "a.png").status == 0
    with Image.open("a.png") as picture:
        squares = np.hsplit(np.array(picture.convert("L"), int)[40:80, :200], 5)
    assert all((abs(a - b) > 35).sum() > 150 for k, a in enumerate(squares) for b in squares[:k])


@pytest.mark.parametrize("pixels", [400, 1500])
@pytest.mark.parametrize("view", ["sheets", "diagonal", "projections", "strip", "strip:sheets", "strip:diagonal"])
def test_a_figure_keeps_to_its_size(command, view, pixels):
    svg = drawn(command, "duo-chains", "--view", view, "--pixels", pixels)
    assert max(int(svg.get("width")), int(svg.get("height"))) <= pixels


def test_a_huge_pattern_is_a_bitmap_within_its_svg(command, caplog):
    svg = drawn(command, "gosper-glider-gun", "-g", "10^6")
    assert (len([*svg.iter(f"{SVG}image")]), "holds a bitmap" in caplog.text) == (1, True)


def test_an_svg_replaces_only_an_svg(command):
    Path("a.svg").write_text('<?xml version="1.0"?>\n<!DOCTYPE svg>\n<!-- mine -->\n<svg/>')
    drawn(command, "glider")
    Path("a.svg").rename("b.png")
    assert "holds an SVG drawing, not a picture" in command("render", "glider", "-o", "b.png").err
    Path("c.svg").write_text("x = 1, y = 1\no!")
    assert "holds a pattern, not an SVG" in command("render", "glider", "-o", "c.svg").err


def test_the_library_draws_what_the_command_does(command):
    drawn(command, "glider", "--view", "strip", "--theme", "light", "--labels", "--explain")
    lp.load("glider").render("b.svg", view="strip", theme="light", labels=True, explain=True)
    assert Path("a.svg").read_text() == Path("b.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("glider --view strip -o a.gif", "saved as .png or .svg"),
        ("glider --view strip --frames 101 -o a.svg", "from 1 to 100 frames"),
        ("glider --theme pink -o a.svg", "dark or light"),
        ("glider --theme light -o a.html", "are for pictures"),
        ("glider -r WireWorld --explain -o a.svg", "does not go by a count"),
        ("glider -r R21,C0,S2,B3 --explain --pixels 900 -o a.svg", "at most 20 cells far"),
        ("gosper-glider-gun --labels -o a.svg", "26 cells a side"),
        ("gosper-glider-gun -g 10^6 --explain -o a.svg", "12 pixels a cell"),
        ("single --view cubes --explain -o a.svg", "hides cells"),
    ],
)
def test_mistakes(command, arguments, cause):
    result = command("render", *arguments.split())
    assert (result.status, cause in result.err) == (2, True), result.err
