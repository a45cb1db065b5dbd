"""A census in which Larger than Life played birth on 0 literally keeps that meaning, and takes in no other."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.released.test_released import SECOND

OPTIONS = "--db", "kept.db", "--soups", 8, "--soup-size", 6, "--json"


@pytest.mark.xdist_group("search")
def test_it_is_extended_only_under_the_literal_rule(command):
    shutil.copy(SECOND / "birth-on-0.db", "kept.db")
    refused = command("search", "-r", "R1,C0,S2,B0-1,3:P8,8", *OPTIONS)
    assert (refused.status, "R1,C0,S2,B0-1,3,literal:P8,8" in refused.err) == (2, True)
    assert Path("kept.db").read_bytes() == (SECOND / "birth-on-0.db").read_bytes()
    extended = command("search", "-r", "R1,C0,S2,B0-1,3,literal:P8,8", *OPTIONS).json
    assert [*extended["longest"].values()] == [233, 200, 57, 26, 25, 16, 13, 13]  # as that release counts eight soups
    with closing(sqlite3.connect("kept.db")) as database:
        stored = database.execute("SELECT user_version, first_soup FROM pragma_user_version, search").fetchone()
    assert (stored[0], stored[1].endswith(",literal:P8,8")) == (3, True)
    assert command("search", "-r", "R1,C0,S2,B0-1,3,literal:P8,8", *OPTIONS).json == extended
