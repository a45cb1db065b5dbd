"""The wheel, as a user gets it: in a new, read-only environment outside the checkout, with nothing on PATH."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from bench.labs import Client
from tests.support.programs import program

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src" / "lifeplus"
SEARCH = "search", "--soups", "100", "--seed", "wheel", "--json"
NEWEST_PYTHON = "3.15"
"""The newest for which Numba has wheels."""
UNPRIVILEGED = [shutil.which("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
"""No folder is read-only to root until it gives up its capabilities."""


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]


def pip(*arguments, python=sys.executable):
    subprocess.run([python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)


@pytest.fixture(scope="module")
def folder():
    """The ones that pytest offers are kept afterwards, and this grows large."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


@pytest.fixture(scope="module")
def wheel(folder):
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(folder, wheel):
    venv.create(folder / "venv", symlinks=True)
    pip("--python", folder / "venv/bin/python", "install", "--only-binary", ":all:", wheel)
    subprocess.run(["chmod", "-R", "a-w", folder / "venv"], check=True)
    yield folder / "venv/bin/lifeplus"
    subprocess.run(["chmod", "-R", "u+w", folder / "venv"], check=True)


@pytest.fixture(scope="module")
def installed_on_the_newest_python(folder, wheel):
    python = shutil.which(f"python{NEWEST_PYTHON}")
    if not python:
        if not shutil.which("micromamba"):  # Debian has neither, so this is no failure, even in CI
            pytest.skip(f"python{NEWEST_PYTHON} is not on PATH, and neither is micromamba, which would fetch it")
        create = "micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix", folder / "python"
        subprocess.run([*create, f"python={NEWEST_PYTHON}"], check=True)
        python = folder / "python/bin/python"
    subprocess.run([python, "-m", "venv", folder / "newest"], check=True)
    pip("install", "--only-binary", ":all:", "--no-compile", wheel, python=folder / "newest/bin/python")
    return folder / "newest/bin/lifeplus"


@contextmanager
def user(installed, home):
    """Starts the command for a new user, whose cache is cold. Warnings are errors."""
    environment = {"HOME": str(home), "PATH": str(home), "PYTHONWARNINGS": "error"}
    options = {"cwd": home, "env": environment, "stdout": PIPE, "stderr": PIPE, "text": True}
    with ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(subprocess.Popen([*UNPRIVILEGED, installed, *arguments], **options))
            stack.callback(process.terminate)
            return process

        yield start


@pytest.fixture
def start(installed, tmp_path):
    with user(installed, tmp_path) as start:
        yield start


@pytest.fixture(scope="module", autouse=True)
def searching(installed, tmp_path_factory):
    """The first search compiles for longest, so it goes on beside the other tests."""
    with user(installed, tmp_path_factory.mktemp("searcher")) as start:
        yield start, start(*SEARCH)


def finished(process):
    """What it printed as JSON, and its notes."""
    out, notes = process.communicate(timeout=600)
    assert (process.returncode, "Warning" in notes) == (0, False), notes  # one in a destructor is only printed
    return json.loads(out), notes


def test_it_holds_every_file_of_the_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {path.relative_to(PACKAGE.parent).as_posix() for path in files_in(PACKAGE)}


def test_identify(start):
    report, _ = finished(start("identify", "glider", "--json"))
    assert report["apgcode"] == "xq4_153"


def test_two_runs_race_to_fill_the_cache(start):
    command = "run", "r-pentomino", "-g", "1103", "--engine", "hashlife", "--json"
    racing = [finished(process) for process in (start(*command), start(*command))]
    later = finished(start(*command))
    assert [result["population"] for result, _ in (*racing, later)] == [116] * 3
    assert any("Compiling" in notes for _, notes in racing)
    assert "Compiling" not in later[1]


def test_run_with_nowhere_to_write(start, tmp_path):
    tmp_path.chmod(0o555)
    result, notes = finished(start("run", "r-pentomino", "-g", "1103", "--engine", "tiles", "--json"))
    assert (result["population"], notes.count("cannot be kept")) == (116, 1)


def use_the_lab(start):
    lab = start("lab", "r-pentomino", "--no-browser", "--port", "0")
    url = re.search(r"http://\S+", lab.stdout.readline())[0]
    fetch, page = build_opener(ProxyHandler({})).open, PACKAGE / "web" / "page"
    served = [path.relative_to(page).as_posix() for path in files_in(page)]
    for path in "", "library.json", "previews/glider.png", *served:
        with fetch(url + path, timeout=60) as response:
            assert response.read()
    with connect(f"ws{url.removeprefix('http')}socket", max_size=None, proxy=None) as socket:
        client = Client(socket)
        client.ask("view", corner=(-50, -50), size=(100, 100), level=0)
        client.ask("welcome", play=False)
        client.ask("step", by=1103)
        assert client.wait_for(lambda status: status["generation"] == "1103")["population"] == "116"
    lab.send_signal(signal.SIGINT)
    assert "Warning" not in lab.communicate(timeout=60)[1]


def test_the_lab(start):
    use_the_lab(start)


def test_a_page_that_plays(start, tmp_path):
    process = start("render", "r-pentomino", "-o", "page.html")
    assert process.wait(600) == 0, process.stderr.read()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser", "google-chrome"))
        page = browser.new_page(offline=True, reduced_motion="reduce")
        page.goto((tmp_path / "page.html").as_uri())
        page.locator("lifeplus-player").evaluate("(player) => player.step(1103)")
        expect(page.locator("#population")).to_have_text("116")


def test_search(searching):
    start, process = searching
    (first, first_notes), (again, notes) = finished(process), finished(start(*SEARCH))
    assert first["objects"]["xs4_33"] > 100
    assert again["objects"] == first["objects"]
    assert ("Compiling" in first_notes, "Compiling" in notes) == (True, False)


def test_a_search_a_survey_and_the_lab_on_the_newest_python(installed_on_the_newest_python, searching, tmp_path):
    with user(installed_on_the_newest_python, tmp_path) as start:
        search = start(*SEARCH, "--db", "census.db", "--csv", "census.csv", "--html", "census.html")
        use_the_lab(start)
        assert finished(search)[0] == finished(searching[0](*SEARCH))[0]
        survey = start("survey", "--from", "B3/S23", "--to", "B3/S23", "--soups", "50", "--db", "survey.db", "--json")
        assert "xq4_153" in finished(survey)[0]["ships"]


def test_the_sat_solver_on_the_newest_python(installed_on_the_newest_python, tmp_path):
    with user(installed_on_the_newest_python, tmp_path) as start:
        found, _ = finished(start("find", "ship", "--period", "4", "--shift", "1,1", "--size", "4x4", "--json"))
        assert found["results"][0]["apgcode"] == "xq4_153"
