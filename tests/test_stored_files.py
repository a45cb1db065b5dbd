"""What is on the disk is safe from us: files of other kinds, open databases, and other processes' drafts."""

import gzip
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from itertools import product
from pathlib import Path

import pytest

import lifeplus as lp
from lifeplus.base import drafts
from lifeplus.catalogue import entries
from lifeplus.formats.registry import FORMATS

pytestmark = pytest.mark.xdist_group("search")

RELEASED = Path(__file__).with_name("released")
SEARCH = "search", "--soups", 2, "--seed", "a"
SURVEY = "survey", "--from", "B3/S23", "--to", "B3/S23", "--soups", 2, "--seed", "a"
WRITERS = [  # the kind that is written, the endings of its name, and the command, which the name follows
    ("pattern", ".rle .cells .txt .lif .mc .rle3 .apg .rle.gz .cells.gz", ("convert", "glider")),
    ("pattern", ".rle .txt", ("run", "glider", "-g", 1, "-o")),
    ("pattern", ".rle .mc", ("logic", "not-gate", "a=1", "-g", 0, "-o")),
    ("model", ".stl .obj .glb .vox .stl.gz", ("convert", "glider")),
    ("picture", ".png", ("render", "glider", "--pixels", 64, "-o")),
    ("animation", ".gif", ("render", "glider", "--pixels", 64, "--frames", 2, "-o")),
    ("page", ".html", ("render", "glider", "-o")),
    ("page", ".html .rle", (*SEARCH, "--html")),
    ("page", ".html .db", (*SURVEY, "--html")),
    ("table", ".csv .db", (*SEARCH, "--csv")),
    ("census", ".db .csv", (*SEARCH, "--db")),
    ("survey", ".db .txt", (*SURVEY, "--db")),
]
NOT_OURS = [
    b"Buy milk.\n",
    b"# Notes\n\nThe glider is bo$2bo$3o! and it flies.\n",
    b"xs4_33 is the block.\n",
    b"Here is my gun:\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n\nTell me what you think.\n",
    b"# Only a heading\n#\n####\n",
    "Планер: bo$2bo$3o! Он летит.\n".encode("utf-16"),
    b"name,age\nAda,36\n",
    b"1.5,2.5,3.7\n4.1,5.2,6.3\n",
    b"2019,5\n2020,7\n2021,9\n",
    b"555-1234\n555-9876\n",
    b"xs4_33\nxp2_7\nxq4_153\n",
    b"x",
    b"\x1f\x8b is damaged",
    gzip.compress(b"A packed diary.\n", mtime=0),  # The time would make each worker's name for the test differ.
    random.Random(1).randbytes(2000),
    (RELEASED / "2bcef41" / "autosave.json").read_bytes(),
]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@contextmanager
def in_a_new_folder():
    Path("trial").mkdir()
    os.chdir("trial")
    yield
    os.chdir("..")
    shutil.rmtree("trial")


def samples(command):
    """Files of every kind, as lists of their contents."""
    found = {"other": NOT_OURS}
    for kind, endings, arguments in WRITERS:
        for ending in endings.split():
            with in_a_new_folder():
                assert command(*arguments, f"a{ending}").status == 0
                found.setdefault(kind, []).append(Path(f"a{ending}").read_bytes())
    with closing(sqlite3.connect("foreign.db")) as connection:
        connection.execute("CREATE TABLE search (soups)")
    return found | {"database": [Path("foreign.db").read_bytes()]}


def test_no_command_replaces_a_file_of_another_kind_than_the_one_that_it_writes(command):
    chance, files = random.Random(26), samples(command)
    for (kind, endings, arguments), held in product(WRITERS, files):
        for data in chance.sample(files[held], min(len(files[held]), 4)):
            with in_a_new_folder():
                name = Path("out" + chance.choice(endings.split()))
                link = chance.choice([None, name.symlink_to, name.hardlink_to])
                (Path("kept") if link else name).write_bytes(data)
                link and link("kept")
                before, result = contents(), command(*arguments, name)
                case = arguments, name, data[:80], result.err
                if held == kind:
                    assert result.status == 0, case
                else:  # nothing is printed, since the work has not begun
                    assert (result.status, result.out, contents() == before) == (2, "", True), case
                    assert "it holds" in result.err, case


@pytest.mark.parametrize("data", NOT_OURS, ids=lambda data: repr(data[:12]))
def test_the_library_saves_no_pattern_over_other_work(data, tmp_path):
    (path := tmp_path / "notes.txt").write_bytes(data)
    with pytest.raises(lp.LifeError, match="holds something else, not a pattern"):
        lp.load("glider").save(path)
    assert path.read_bytes() == data


def test_a_pattern_replaces_a_pattern_file_of_any_format(tmp_path):
    glider, nothing = lp.load("glider"), lp.Pattern.from_cells([])
    patterns = glider, nothing, lp.parse("o!"), lp.Pattern.random("300x300", seed=1), lp.load("bays-4555-glider")
    files = [path.read_bytes() for path in RELEASED.glob("*/patterns/*")]
    files += [b"", b"\n", b"0,1,0\n0,0,1\n1,1,1\n", b"x,y\n0,0\n1,1\n", b".#.\n..#\n###\n", b"bo$2bo$3o!"]
    files += [b"! bi-block.cells\nOO\nOO\n\nOO\nOO\n"]
    files += [b"#C Cut off.\r\nx = 3, y = 3, rule = Unknown\r\nbo$2", glider.to_text().encode("utf-16")]
    for pattern, format in product(patterns, FORMATS):
        if format.extensions and pattern.dimensions in format.dimensions:
            with suppress(lp.LifeError):  # a soup has no apgcode
                files.append(pattern.to_text(format.name).encode())
    for data in files:
        (path := tmp_path / "a.rle").write_bytes(data)
        glider.save(path)
        assert lp.load(path) == glider


def test_every_command_fills_an_empty_file(command):
    for _, endings, arguments in WRITERS:
        (path := Path("empty" + endings.split()[0])).write_bytes(b"")
        assert (command(*arguments, path).status, path.stat().st_size > 0) == (0, True), arguments


@pytest.mark.parametrize("other", ["a.db", "./a.db", "link", "a.db-wal"])
def test_two_outputs_cannot_be_one_new_file(command, other):
    Path("link").symlink_to("a.db")
    result = command(*SEARCH, "--db", "a.db", "--csv", other)
    assert (result.status, "different files" in result.err, contents()) == (2, True, {})


def test_two_outputs_cannot_be_one_empty_file(command):
    Path("a.csv").touch()
    Path("a.html").hardlink_to("a.csv")
    assert "different files" in command(*SEARCH, "--csv", "a.csv", "--html", "a.html").err


def test_a_file_that_appears_during_the_work_is_kept(command, monkeypatch):
    monkeypatch.setattr("lifeplus.cli.following._work_with_progress", lambda *_: Path("a.csv").write_text("Buy milk."))
    result = command(*SEARCH, "--csv", "a.csv")
    assert (result.status, contents()) == (2, {Path("a.csv"): b"Buy milk."})


@pytest.mark.parametrize("name", ["player.js", "gallery.css", "index.html", "block.html", "block.png"])
def test_a_gallery_replaces_only_its_own_kinds(command, monkeypatch, name):
    monkeypatch.setattr("lifeplus.gallery.entries", lambda: [e for e in entries() if e.name == "block"])
    monkeypatch.setattr("lifeplus.gallery.SCENARIOS", ())
    assert [command("gallery", folder).status for folder in ("site", "site")] == [0, 0]
    Path("other").mkdir()
    lp.load("glider").save("glider.rle")
    Path("glider.rle").rename(Path("other", name))
    before = contents()
    assert (command("gallery", "other").status, contents()) == (2, before)


def test_a_report_is_added_to_standard_output_that_goes_to_a_file(tmp_path):
    (log := tmp_path / "log.txt").write_text("My log.\n")
    (tmp_path / "out.apg").symlink_to("/dev/stdout")
    line = [sys.executable, "-m", "lifeplus", "convert", "block", tmp_path / "out.apg"]
    with log.open("a") as stream:
        subprocess.run(line, stdout=stream, check=True)
    assert log.read_text().split() == ["My", "log.", "xs4_33"]


def test_a_pipe_is_written_to(command):
    source, sink = os.pipe()
    with os.fdopen(source) as pipe:
        status = command(*SEARCH, "--csv", f"/dev/fd/{sink}").status
        os.close(sink)
        assert (status, pipe.readline()) == (0, "apgcode,count,name,sample\n")


def read_elsewhere(path, query):
    """A process that finds no lock but its own on a database deletes the log when it closes."""
    program = (
        "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); print(*c.execute(sys.argv[2]).fetchone()); c.close()"
    )
    return subprocess.check_output([sys.executable, "-S", "-c", program, path, query], text=True).strip()


@pytest.mark.parametrize(
    ("run", "table"),
    [
        (lambda soups: lp.census(soups, db="a.db", seed="a"), "search"),
        (lambda soups: lp.survey("B3/S23", "B3/S23", soups, db="a.db"), "rules"),
    ],
    ids=["census", "survey"],
)
def test_a_database_that_the_caller_has_open_stays_sound(command, run, table):
    query = f"SELECT soups FROM {table}"
    run(10)
    with closing(sqlite3.connect("a.db")) as own:
        for held, more in (10, 50), (50, 100):
            assert own.execute(query).fetchall() == [(held,)]
            run(more)
            assert (read_elsewhere("a.db", query), Path("a.db-wal").exists()) == (str(more), True)
    assert read_elsewhere("a.db", "PRAGMA integrity_check") == "ok"


@pytest.mark.parametrize("name", ["a.db", "a.db-shm"])
def test_a_database_that_is_refused_keeps_the_callers_locks(command, name):
    for ending in "rle", "png":
        Path(f"link.{ending}").symlink_to(name)
    with closing(sqlite3.connect("a.db", isolation_level=None)) as own:
        own.executescript("PRAGMA journal_mode = WAL; CREATE TABLE mine (x); BEGIN IMMEDIATE")
        for mistake in (
            lambda: lp.load(name),
            lambda: lp.load("glider").save("link.rle"),
            lambda: lp.load("glider").render("link.png"),
            lambda: lp.census(1, db=name),
            lambda: lp.census(1, csv=name),
        ):
            with pytest.raises(lp.LifeError, match="a database"):
                mistake()
        assert "it is a database" in command("logic", name).err
        program = "import sqlite3; sqlite3.connect('a.db', timeout=0).execute('BEGIN IMMEDIATE')"
        assert "is locked" in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
        assert (read_elsewhere("a.db", "SELECT count(*) FROM mine"), Path("a.db-wal").exists()) == ("0", True)


def test_a_census_is_known_when_a_crash_left_its_last_pages_in_the_log(command):
    command(*SEARCH, "--db", "a.db")
    with closing(sqlite3.connect("a.db", isolation_level=None)) as own:
        own.execute("CREATE TABLE mine AS SELECT zeroblob(50000)")
        subprocess.run(["cp", "a.db", "b.db"], check=True)
        shutil.copy("a.db-wal", "b.db-wal")
    with Path("b.db").open("r+b") as crashed:  # only the first page was copied from the log
        crashed.write(Path("a.db").read_bytes()[:4096])
    assert command(*SEARCH, "--db", "b.db", "--json").json["soups"] == 2


@contextmanager
def saving_elsewhere(name):
    """A process that has written its draft, and waits for a line of input before it renames that."""
    program = (
        "import os, sys, lifeplus; os.fsync = lambda _: (print(flush=True), input()); "
        "lifeplus.parse('3o!').save(sys.argv[1])"
    )
    line = [sys.executable, "-c", program, name]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_the_next_save_removes_a_killed_processs_draft_and_keeps_a_live_ones(command):
    with saving_elsewhere("slow.rle") as slow, saving_elsewhere("killed.rle") as killed:
        killed.kill()
        killed.wait()
        assert len([os.utime(draft, (0, 0)) for draft in Path().glob(".*.part")]) == 2
        lp.load("glider").save("next.rle")
        assert len([*Path().glob(".*.part")]) == 1
        slow.communicate(b"\n")
    assert (slow.returncode, sorted(map(str, contents()))) == (0, ["next.rle", "slow.rle"])


def test_a_draft_with_no_lock_is_removed_only_when_it_is_old(tmp_path):
    old, new, other = (tmp_path / name for name in (".lifeplus-0a.part", ".lifeplus-0b.part", "film.part"))
    for path in old, new, other:
        path.touch()
    for path in old, other:
        os.utime(path, (0, 0))
    lp.load("glider").save(tmp_path / "a.rle")
    assert [path.exists() for path in (old, new, other)] == [False, True, True]


def test_a_large_folder_is_listed_less_often_but_still_cleaned(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "_NAMES_LISTED_PER_SAVE", 1)
    for number in range(3):
        (tmp_path / str(number)).touch()
    lp.parse("o!").save(tmp_path / "a.rle")
    (abandoned := tmp_path / ".lifeplus-0a.locked.part").touch()
    left = [lp.parse("o!").save(tmp_path / "a.rle") or abandoned.exists() for _ in range(4)]
    assert left == [True, True, True, False]
