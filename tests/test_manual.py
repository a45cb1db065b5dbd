"""The manual's examples run and print what the manual shows, and its links lead somewhere."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path
from unicodedata import normalize

import pytest

from lifeplus import catalogue
from lifeplus.lab.server import serving

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]}
RECIPES = re.findall(
    r"(?ms)^## ([^\n]*).*?^```python\n(.*?)^```\s+```text\n(.*?)^```",
    PAGES[DOCS / "how-to/recipes.md"] + PAGES[DOCS / "how-to/batches.md"],
)
CLASSES = "still-life oscillator spaceship methuselah gun puffer breeder eater reflector"
OPENING_THE_LAB = r"(?m)^(?:    )?lifeplus (lab .*)"


def for_each_page_with(pattern):
    pages = [page for page, text in PAGES.items() if re.search(pattern, text)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def console_examples(page):
    """Yield each command that follows a `$`, with the output that is shown under it."""
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", PAGES[page]):
        for example in re.split(r"(?m)^\$ ", block)[1:]:
            line, _, shown = example.partition("\n")
            yield line, shown


def shows(shown, printed):
    """`...` stands for any text, but cannot stand for the whole output. The kind of a blank does not count, nor does a
    blank at the end of a line.
    """
    shown, printed = (re.sub(r"(?m) +$", "", normalize("NFKC", text)).strip("\n") for text in (shown, printed))
    return shown.strip() != "..." and doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


def links_of(page):
    """Yield the file and the heading, which may be empty, of each link that stays within the repository."""
    prose = re.sub(r"(?ms)^```.*?^```", "", PAGES[page])
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        path, _, heading = target.partition("#")
        yield (page.parent / path).resolve() if path else page, heading


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@for_each_page_with(">>>")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted


@for_each_page_with("```console")
def test_commands_print_what_is_shown(page, command, monkeypatch):
    """A page's commands run in order in one folder, so that one can read the file that another wrote."""
    monkeypatch.setenv("LANGUAGE", "ru" if page.parent.name == "ru" else "en")
    for line, shown in console_examples(page):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "lifeplus"
        run = command(*arguments, terminal=True)
        assert run.status == 0, (line, run.err)
        assert shows(shown, run.out), f"$ {line}\n{run.out}"
        written = [Path(word) for word in arguments if re.fullmatch(r"[\w-]+\.[a-z]\w+", word)]
        assert run.out or written, line
        assert all(file.stat().st_size for file in written), line


@pytest.mark.parametrize(
    ("shown", "matches"), [("a\nb\n", True), ("a\n...\n", True), ("a\n", False), ("", False), ("...\n", False)]
)
def test_shown_output_must_account_for_what_is_printed(shown, matches):
    assert shows(shown, "a\nb\n") == matches


@for_each_page_with(OPENING_THE_LAB)
def test_commands_that_open_the_lab_name_a_pattern(page, command, monkeypatch):
    scenes = []
    monkeypatch.setattr(serving, "serve", lambda start, *_, **__: scenes.append(start()))
    for line in re.findall(OPENING_THE_LAB, PAGES[page]):
        run = command(*shlex.split(line, comments=True))
        assert run.status == 0, (line, run.err)
        assert scenes.pop()


@pytest.mark.parametrize("page", ["tutorial/1-life.md", "tutorial/ru/1-life.md"])
def test_the_tutorial_has_an_example_of_each_of_the_nine_classes(page):
    examples = re.findall(r"(?m)\| `([^`]+)` \|$", PAGES[DOCS / page])
    for kind, example in zip(CLASSES.split(), examples, strict=True):
        assert catalogue.find(example) in catalogue.kinds()[kind]


@pytest.mark.parametrize(("title", "program", "shown"), RECIPES, ids=[title for title, *_ in RECIPES])
def test_recipes(title, program, shown, tmp_path):
    (tmp_path / "recipe.py").write_text(program, "utf-8")
    run = subprocess.run(
        [sys.executable, "recipe.py"], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False
    )
    assert run.stdout == shown, run.stderr
    assert all((tmp_path / name).stat().st_size for name in re.findall(r'"(\w+\.(?:gif|png))"', program))


def test_links_lead_somewhere():
    broken = [
        (str(page), str(file), heading)
        for page in PAGES
        for file, heading in links_of(page)
        if not file.exists() or (heading and heading not in anchors_of(file))
    ]
    assert not broken


def test_the_index_lists_every_page():
    listed = {file for file, _ in links_of(DOCS / "README.md")}
    assert set(PAGES) - listed <= {ROOT / "README.md", DOCS / "README.md"}


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in links_of(page)}
    assert set(DOCS.glob("pictures/**/*.*")) <= shown
