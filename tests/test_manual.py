"""The manual's examples run, and print what they say."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from lifeplus.lab.server import serving

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
RECIPES = re.findall(
    r"(?ms)^## ([^\n]*).*?^```python\n(.*?)^```\s+```text\n(.*?)^```",
    (ROOT / "docs/how-to/recipes.md").read_text("utf-8"),
)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted


def shell_examples():
    """Each `$ lifeplus ...`, with the lines after it. Those with no prompt are too large, or need other machines."""
    for page in PAGES:
        for block in re.findall(r"^```console\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
            for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                line, _, shown = example.partition("\n")
                yield pytest.param(shlex.split(line, comments=True), shown.strip(), id=line.split("  #")[0].strip())


@pytest.mark.parametrize(("arguments", "shown"), list(shell_examples()))
def test_commands(arguments, shown, command, monkeypatch):
    monkeypatch.setattr(serving, "serve", lambda start, *_, **__: print(start))
    assert arguments[0] == "lifeplus"
    run = command(*arguments[1:], *["--fps", 1000] * ("--watch" in arguments))
    assert run.status == 0, run.err
    assert run.out or Path(arguments[arguments.index("-o") + 1]).stat().st_size
    assert doctest.OutputChecker().check_output(shown or "...", run.out.strip(), doctest.ELLIPSIS), run.out


def test_links_lead_somewhere():
    for page in PAGES:
        for target, heading in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
            headings = (
                re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.MULTILINE) if heading else []
            )
            assert not heading or heading in [
                re.sub("[()]", "", text.lower()).replace(" ", "-") for text in headings
            ], (page.name, heading)


@pytest.mark.parametrize(("title", "program", "shown"), RECIPES, ids=[title for title, *_ in RECIPES])
def test_recipes(title, program, shown, tmp_path):
    (tmp_path / "recipe.py").write_text(program, "utf-8")
    run = subprocess.run(
        [sys.executable, "recipe.py"], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False
    )
    assert run.stdout == shown, run.stderr
    assert all((tmp_path / name).stat().st_size for name in re.findall(r'"(\w+\.(?:gif|png))"', program))
