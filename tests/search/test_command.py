"""`lifeplus search`: its output, its database, and surviving interruptions."""

import csv
import shutil
import signal
import sqlite3
import time
from contextlib import closing, suppress
from html.parser import HTMLParser
from pathlib import Path

import pytest

from lifeplus import DiskFullError, LifeError
from lifeplus.catalogue.soup_ids import parse_soup_id
from lifeplus.jobs.database import Database
from lifeplus.search import tables
from lifeplus.search.job import CensusJob
from tests.support.pausing import paused_job

SEARCH = ("search", "--seed", "lifeplus", "--json", "--soups")


def soups_in(path):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT soups FROM search").fetchone()[0]
    return 0


def until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def under_way(*arguments):
    """A search in another process, which has paused after counting some soups more."""
    return paused_job(*SEARCH, *arguments, "--db", "census.db")


def test_workers_and_extending_change_nothing(command):
    whole = command(*SEARCH, 400, "--workers", 1).json
    assert command(*SEARCH, 7, "--db", "a.db", "--workers", 3).json["soups"] == 7
    assert command("search", "--json", "--soups", 400, "--db", "a.db", "--workers", 3).json == whole
    fewer = command(*SEARCH, 10, "--db", "a.db")
    assert fewer.json == whole
    assert whole["soups"] == sum(whole["endings"].values()) == 400


def test_samples_open_in_run(command):
    found = command(*SEARCH, 30, "-r", "4555", "--soup-size", "8x8x8", "--density", 0.3, "--symmetry", "mirror").json
    sample, lifespan = next(iter(found["longest"].items()))
    assert command("run", sample, "--json").json["outcome"]["since"] == lifespan
    assert command("run", found["samples"]["extinct"][0], "--json").json["outcome"]["kind"] == "extinct"


def test_the_table_and_the_files(command):
    seed = "=<script>'); DROP TABLE search;--"
    shown = command("search", "--soups", 300, "--seed", seed, "--db", "a.db", "--csv", "a.csv", "--html", "a.html").out
    objects = command("search", "--soups", 300, "--db", "a.db", "--json").json["objects"]
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert {row["apgcode"]: int(row["count"]) for row in rows} == objects
    assert parse_soup_id(rows[0]["sample"])[0].seed == seed
    lines = {row["apgcode"]: next(line for line in shown.splitlines() if f" {row['apgcode']} " in line) for row in rows}
    assert "block" in lines["xs4_33"]
    assert [lines[row["apgcode"]][0] for row in (rows[0], rows[-1])] == [" ", "*"]

    page, tags, texts = HTMLParser(), [], []
    page.handle_starttag, page.handle_data = lambda tag, fields: tags.append((tag, dict(fields))), texts.append
    page.feed(Path("a.html").read_text())
    assert len({fields["src"] for tag, fields in tags if tag == "img"}) == len(objects)
    assert all(fields.get("src", fields.get("href", "data:")).startswith("data:") for _, fields in tags)
    assert [tag for tag, _ in tags].count("script") == 1  # the player
    assert seed in "".join(texts)


def test_a_board_exports_its_endings(command):
    found = command(*SEARCH, 50, "--size", "6x6", "--csv", "a.csv", "--html", "a.html").json
    rows = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert {row["ending"]: int(row["count"]) for row in rows} == found["endings"]
    assert "extinct" in Path("a.html").read_text()


def test_an_exploding_rule_is_reported_early(command):
    stopped = command("search", "--soups", "10^9", "-r", "Seeds")
    assert (stopped.status, "seems to explode" in stopped.err) == (2, True)
    assert command(*SEARCH, 25, "-r", "Seeds", "--keep-going").json["endings"] == {"unsettled": 25}


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (["--soups", 0], "--soups"),
        (["--workers", 0], "workers"),
        (["--workers", 1, "--scheduler", "tcp://127.0.0.1:1"], "not both"),
        (["--density", "nan"], "density"),
        (["--symmetry", "C3"], "quarter-turn"),
        (["--symmetry", "all", "--soup-size", "4x5"], "as wide"),
        (["--soup-size", "4x4x4"], "2 sides"),
        (["--soup-size", "1000x1000"], "too large"),
        (["--soup-size", 9, "--size", "8x8"], "does not fit"),
        (["--html", "nowhere/a.html"], "no folder"),
        (["--csv", "a.db"], "different files"),
    ],
)
def test_mistakes(command, mistake, said):
    result = command("search", "--soups", 1, "--db", "a.db", *mistake)
    assert (result.status, result.err.count("\n"), list(Path().iterdir())) == (2, 1, [])
    assert said in result.err


def test_other_files_are_refused_untouched(command):
    for name in "seed.db", "later.db", "cut.db":
        command("search", "--soups", 1, "--seed", "other" if name == "seed.db" else "lifeplus", "--db", name)
    command(*SEARCH, 1, "--db", "density.db", "--density", 0.4)
    for name, statement in ("later.db", "PRAGMA user_version = 4"), ("foreign.db", "CREATE TABLE search (soups)"):
        with closing(sqlite3.connect(name)) as connection:
            connection.execute(statement)
    Path("cut.db").write_bytes(Path("cut.db").read_bytes()[:5000])
    Path("text.db").write_text("bo$2bo$3o!")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for name, said in {
        "seed.db": "another search",
        "density.db": "another search",
        "later.db": "version 4",
        "foreign.db": "not a lifeplus census",
        "text.db": "not a lifeplus census",
        "cut.db": "malformed",
    }.items():
        result = command(*SEARCH, 5, "--db", name)
        assert (result.status, said in result.err) == (2, True), result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_schema_1_still_opens(command):
    """Written out in full, so that it cannot follow a change to the product."""
    with closing(sqlite3.connect("old.db")) as connection:
        connection.executescript("""
            PRAGMA application_id = 1281975851; PRAGMA user_version = 1;
            CREATE TABLE search (first_soup TEXT NOT NULL, soups INTEGER NOT NULL);
            CREATE TABLE counts (kind TEXT, name TEXT, count INTEGER NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID;
            CREATE TABLE samples (kind TEXT, name TEXT, soup INTEGER, PRIMARY KEY (kind, name, soup)) WITHOUT ROWID;
            CREATE TABLE longest (soup INTEGER PRIMARY KEY, lifespan INTEGER NOT NULL);
            INSERT INTO search VALUES ('soup:lifeplus:0@B3/S23', 1);
            INSERT INTO counts VALUES ('object', 'xp15_4r4z4r4', 7), ('ending', 'settled', 1);
            INSERT INTO samples VALUES ('object', 'xp15_4r4z4r4', 0), ('ending', 'settled', 0);
            INSERT INTO longest VALUES (0, 99999);
        """)
    found = command(*SEARCH, 3, "--db", "old.db").json
    assert (found["objects"]["xp15_4r4z4r4"], found["endings"]) == (7, {"settled": 3})
    assert found["longest"]["soup:lifeplus:0@B3/S23"] == 99999


def test_two_searches_cannot_count_the_same_soups(tmp_path):
    with closing(CensusJob(5, seed="a", db=tmp_path / "a.db")) as slower:
        steps = slower.work()
        assert [next(steps).done, next(steps).done] == [0, 1]
        whole = CensusJob(5, db=tmp_path / "a.db").complete()
        with pytest.raises(LifeError, match="another search"):
            next(steps)
        assert (slower.results(), whole.soups) == (whole, 5)


def test_it_resumes_after_ctrl_c_and_after_a_kill(command):
    with under_way(10**9, "--workers", 1) as process:
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=20)
        assert (process.returncode, "Traceback" in errors) == (130, False)
    with under_way(10**9, "--workers", 1) as process:
        assert process.poll() is None
    soups = soups_in("census.db") + 100
    assert command(*SEARCH, soups, "--db", "census.db").json == command(*SEARCH, soups).json


def test_a_program_that_reads_the_census_does_not_hold_up_the_search(command):
    command(*SEARCH, 5, "--db", "read.db")
    with closing(sqlite3.connect("read.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        assert reader.execute("SELECT soups FROM search").fetchone() == (5,)
        assert command(*SEARCH, 50, "--db", "read.db").json == command(*SEARCH, 50).json
    assert soups_in("read.db") == 50


def test_a_census_of_the_first_release_waits_for_its_reader(command, monkeypatch):
    """It cannot be put into WAL mode while it is being read."""
    shutil.copy(Path(__file__).parents[1] / "released" / "ca3a96e" / "life.db", "old.db")
    with closing(sqlite3.connect("old.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT soups FROM search").fetchone()
        monkeypatch.setattr("lifeplus.jobs.database._BUSY_SECONDS", 0)
        monkeypatch.setattr("lifeplus.jobs.database.note", lambda *_: reader.execute("COMMIT"))
        assert command("search", "--soups", 310, "--db", "old.db", "--json").json["soups"] == 310
        assert not reader.in_transaction


DRIFT = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n1,0,0,0,0,2\n2,0,0,0,0,0\n"


@pytest.mark.parametrize(
    ("old", "new", "is_the_same"),
    [
        ("@TABLE\n", "A description.\n@TABLE\n# A comment.\n", True),
        ("2,0,0,0,0,0\n", "200000\n\n@COLORS\n1 9 9 9\n@NAMES\n1 young\n", True),
        ("1,0,0,0,0,2\n2,0,0,0,0,0", "var a={0}\n2,a,0,0,0,0\n1,0,0,0,0,2\n1,1,1,1,1,1", True),
        ("1,0,0,0,0,2", "1,0,0,0,0,2\n1,2,2,2,2,0", False),
        ("n_states:3", "n_states:4", False),
        ("rotate4", "none", False),
    ],
)
def test_a_census_goes_on_only_if_its_rule_file_still_plays_alike(command, monkeypatch, old, new, is_the_same):
    monkeypatch.setenv("LIFEPLUS_RULES", ".")
    world = "-r", "Drift", "--size", "4x4"
    Path("Drift.rule").write_text(DRIFT)
    assert command(*SEARCH, 3, *world, "--db", "a.db").status == 0
    whole = command(*SEARCH, 6, *world).json
    Path("Drift.rule").write_text(DRIFT.replace(old, new))
    result = command(*SEARCH, 6, *world, "--db", "a.db")
    if is_the_same:
        assert result.json == whole
    else:
        assert (result.status, "the file's text differs" in result.err, soups_in("a.db")) == (2, True, 3)


@pytest.mark.parametrize(
    ("seed", "options", "differs"),
    [
        ("@a", [], True),
        ("@a", ["--symmetry", "D8_1"], True),
        ("l_a", ["--symmetry", "C2_2"], True),
        ("l_a", ["--symmetry", "iG2_2"], True),
        ("l_a", ["--symmetry", "C2_4"], False),
        ("a@l_", ["--symmetry", "C2_2"], False),
        ("@a", ["--soup-size", 8], False),
    ],
)
def test_a_seed_that_catagolue_reads_differently_gets_a_note(command, caplog, seed, options, differs):
    assert command("search", "--soups", 1, "--seed", seed, *options).status == 0
    assert caplog.text.count("Catagolue has other soups") == differs


def test_a_disk_with_no_room_for_the_databases_index_is_full(command):
    """The file of the index takes 32 KB, which is more than a new census does."""
    resource = pytest.importorskip("resource")
    command(*SEARCH, 1, "--db", "a.db")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, usual[1]))
    try:
        with pytest.raises(DiskFullError), closing(Database("a.db", tables.SCHEMA)) as database:
            tables.read_tally(database)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert command(*SEARCH, 2, "--db", "a.db").json["soups"] == 2
