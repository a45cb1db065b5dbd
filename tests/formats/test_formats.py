"""Reading and writing patterns."""

import errno
import os
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given

import lifeplus as lp
from lifeplus.formats import rle_body
from lifeplus.storage import TileSet, trees
from tests.support.games import GLIDER, cells_of, pattern_of, points_of, random_cells, random_game, randoms, universe_of

CLEAN = "#N Glider\n#O Richard Guy\n#C Très petit\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n"


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        *(CLEAN.encode(encoding) for encoding in ["utf-16", "utf-16-le", "utf-16-be", "latin-1"]),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\n", " \n\n    "),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("x = 3, y = 3, rule", "X=3,Y=3,RULE"),
        CLEAN.replace("B36/S23", "B36 / S23"),
        CLEAN.replace("S23\n", "S23 "),
        CLEAN.replace("S23\n", "S23 ").replace("$\n", "$ "),
        CLEAN.replace("2bo", "2\nb o"),
        CLEAN.replace("!", "4!"),
        CLEAN.replace("!", ""),
        CLEAN + "Anything, even 3o!\n",
        f"Look at this!\n```rle\n{CLEAN}```\nNice?",
        f"[code]{CLEAN}[/code]",
    ],
)
def test_files_as_people_save_them(data):
    pattern = lp.parse(data)
    assert pattern == lp.parse(GLIDER)
    assert (pattern.name, pattern.author, pattern.comments) == ("Glider", "Richard Guy", ("Très petit",))
    assert str(pattern.world) == "B36/S23"


def test_russian_comments_in_windows_1251():
    assert lp.parse("#N Планер\nbo$2bo$3o!".encode("cp1251")).name == "Планер"


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("o2$o10$o!", {(0, 0): 1, (0, 2): 1, (0, 12): 1}),
        ("#CXRLE Pos=100,-7\nx = 1, y = 1\no!", {(100, -7): 1}),
        ("x = 1, y = 1\n$2bo\n#C in between!\no!", {(2, 1): 1, (3, 1): 1}),
        ("x = 5, y = 1\n.ApA2yOx!", {(1, 0): 1, (2, 0): 25, (3, 0): 255, (4, 0): 255, (5, 0): 1}),
        ("x = 3, y = 2, rule = B3/S23:T8,8\no!", {(-1, -1): 1}),
        ("x = 0, y = 0, rule = B3/S23:T8,6\no!", {(-4, -3): 1}),
        ("o999999999999999bo!", {(0, 0): 1, (10**15, 0): 1}),
        ("x = 0, y = 0, rule = B3/S23\n!", {}),
        ("!Name: gap\n.O\n\n*.o\n", {(1, 0): 1, (0, 2): 1, (2, 2): 1}),
        (".O\nO", {(1, 0): 1, (0, 1): 1}),
        ("3D version=1 size=10 pos=5,4,3\nx=2 y=1 z=3 rule=3D4,7/5,8\no2/bo!", {(0, -1, -2): 1, (1, -1, 0): 1}),
    ],
)
def test_positions_and_states(text, cells):
    assert cells_of(lp.parse(text)) == cells


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("#N only a name\n", "only comments"),
        ("\nDear reader,\n", "line 2: 'Dear reader,' is not"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture is damaged"),
        (b"\x7fELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0", "binary"),
        ("x = 3, y = 3\nbo$\n2b?o$3o!", r"line 3: '\?'"),
        ("x = 3, y = 3\nbo$2bo$", "line 2: the pattern is cut off"),
        ("x = 3, y = 3\nbo$2bo$3", "cut off"),
        ("x = 3, y = 3\n", "cut off"),
        ("x = 3, y", "line 1: the header"),
        ("x = 3, y = 1\n3 o!", "a blank parts a count"),
        ("#C\nx = 1, y = 1, rule = B9/S\no!", "line 2: rule 'B9/S'"),
        ("999999999999o!", "over the limit"),
        ("9999999999999999999bo!", r"within 10\^18"),
        ("9" * 5000 + "o!", "over 19 digits"),
        ("#CXRLE Pos=1\no!", "line 1: pos should look like 0,0"),
        ("#CXRLE Lifeplus=2\no!", "newer lifeplus"),
        ("!Name: x\n.O.\n.Z.", "line 3: 'Z'"),
        ("3D version=1 size=4\n", "cut off"),
    ],
)
def test_junk_is_refused_with_its_cause(text, cause):
    with pytest.raises(lp.FormatError, match=cause):
        lp.parse(text)


@given(randoms)
def test_any_position_reopens_whole(random):
    dimensions = random.choice([2, 3])
    options = {"states": [3, 200]} if dimensions == 3 and random.random() < 0.3 else {"colours": [1, 2, 4]}
    game = random_game(random, dimensions, **options)
    pattern = universe_of(game, random_cells(random, game)).pattern
    pattern = replace(pattern, generation=random.choice([0, 7, 10**40]), name="N", author="A", comments=("x = 1", "!"))
    for format in ["rle", "rle3"][dimensions - 2 :]:
        again = lp.parse(pattern.to_text(format))
        assert again == pattern
        assert (again.world, again.generation) == (pattern.world, pattern.generation)
        assert (again.name, again.author, again.comments) == ("N", "A", ("x = 1", "!"))


@pytest.mark.parametrize("density", [0.001, 0.5, 0.999])
def test_large_bodies_cross_chunks(density, monkeypatch):
    monkeypatch.setattr(rle_body, "_CHUNK", 500)
    soup = lp.Pattern.random((3000, 800), density, seed=1, colours=1 if density > 0.01 else 4)
    text = soup.to_text()
    assert max(map(len, text.splitlines()[2:])) <= 70
    assert lp.parse(text) == soup


@pytest.mark.parametrize("chunk", range(1, 8))
def test_a_chunk_may_end_anywhere(chunk, monkeypatch):
    text = "x = 9, y = 9, rule = 345/2/99\n12pAx2\n1y #C 3o! #\n10$xqB#C\n2o"
    whole = lp.parse(text + "!")
    assert whole.populations == {1: 25, 25: 12, 50: 1}
    monkeypatch.setattr(rle_body, "_CHUNK", chunk)
    assert (lp.parse(text + "!"), lp.parse(text + "31!")) == (whole, whole)
    with pytest.raises(lp.FormatError, match="middle of a run"):
        lp.parse(text + "31")


@pytest.mark.parametrize("held_as", [lambda cells: cells, lambda cells: TileSet.of(cells, 2), trees.tree_of])
def test_a_long_row_is_written_in_whole_runs_and_little_memory(held_as):
    body = "2097152A2097153B$3A!"
    rows = lp.parse(f"x = 4194305, y = 2, rule = 345/2/4\n{body}")
    rows = replace(rows, storage=held_as(rows.storage))
    tracemalloc.start()
    text, (_, peak) = rows.to_text(), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert text.split()[-1] == body
    assert peak < 30 * rows.population


def test_we_write_what_golly_writes():
    assert lp.parse(GLIDER).to_text() == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    assert pattern_of({}).to_text().endswith("x = 0, y = 0, rule = B3/S23\n!\n")
    text = "3D version=1 size=40 pos=19,18,18 gen=3\nx=2 y=2 z=3 rule=3D4,7/5,8\n$bo2/2o!\n"
    assert lp.parse(text).to_text() == text
    assert str(lp.parse(text).world) == "D3:B5,8/S4,7/N123:T40,40,40"


def test_first_release_files_still_open():
    flat = lp.parse("#CXRLE Pos=-3,1 Gen=5 Lifeplus=1\nx = 2, y = 1, rule = B3/S23:colours=2:R8,8\nAB!")
    assert (flat.to_text("chess"), flat.generation) == ("white: b3 black: c3", 5)
    solid = lp.parse(
        "3D version=1 size=4 pos=1,2,1 lifeplus=1 world=D3:B1/S-:colours=2:R4,4,4\nx=1 y=1 z=1 rule=3D/1F\nB!"
    )
    assert (solid.to_text("chess"), str(solid.world)) == ("black: Bb2", "D3:B1/S-:colours=2:R4,4,4")


def test_plaintext_says_what_it_loses(tmp_path, caplog):
    lp.load("highlife-replicator").shifted(5, 5).save(tmp_path / "a.cells")
    assert "cannot hold the pattern's rule, position" in caplog.text
    again = lp.load(tmp_path / "a.cells")
    assert (again, again.name) == (lp.load("highlife-replicator"), "highlife-replicator")


def test_a_name_cannot_break_out_of_its_line():
    again = lp.parse(replace(lp.parse(GLIDER), name="a\nx = 1, y = 1\ro!", comments=("```", "b\n3o!")).to_text())
    assert again == lp.parse(GLIDER)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.rle"
    lp.parse(GLIDER).save(path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(lp.DiskFullError, match="no space"):
        lp.parse("3o!").save(path)
    assert (lp.load(path), list(tmp_path.iterdir())) == (lp.parse(GLIDER), [path])


def test_saving_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.rle", tmp_path / "link.rle"
    real.touch(0o600)
    link.symlink_to(real)
    lp.parse("o!").save(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, points_of(lp.load(real))) == (True, 0o600, {(0, 0)})


def test_parse_never_opens_a_path(tmp_path):
    lp.parse(GLIDER).save(tmp_path / "a.rle")
    with pytest.raises(lp.FormatError):
        lp.parse(str(tmp_path / "a.rle"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"])
@pytest.mark.parametrize(
    "text",
    [
        "белые: Вb2 Вс2 Сс3",
        "#C Другое правило\nx\xa0=\xa03, y = 3, rule = В2–a/S12\nbo$2bo$3o!",
        "#C Привет, мир\n" + "bo$2bo$3o$\n" * 30_000 + "o!",
    ],
    ids=["chess", "a rule", "long"],
)
def test_letters_that_matter_survive_any_encoding(text, encoding):
    read, clean = lp.parse(text.encode(encoding)), lp.parse(text)
    assert (read, read.world) == (clean, clean.world)
