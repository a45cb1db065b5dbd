"""Compares lifeplus with Golly cell for cell, positions included, on every pattern file under some folders.

    python -m bench.compare FOLDER...

Each file is compared as read, and 100 generations later. The exit status is 1 if any differs without explanation.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import lifeplus as lp
from bench import golly
from lifeplus import formats
from lifeplus.base.errors import notes_collected
from lifeplus.formats.compressed import unpacked
from lifeplus.storage import algebra
from lifeplus.world import RuleSources
from lifeplus.world.rules.stepping import RunningSums

GENERATIONS = 0, 100
SUFFIXES = {".rle", ".cells", ".lif", ".life", ".mc", ".mcl", ".gz"}
DIFFERS = "DIFFERS"
MISREADINGS = {  # how a file starts or what it holds, by which Golly 3.3 takes it for something else
    "an indented or upper-case header": rb"(?m)^([ \t]+[#x]|X ?=)",
    "a rule's name that it does not know": rb"rule = tlife",
}
_IGNORED_POSITION = re.compile(rb"#(?!CXRLE)(?:.*\n#)+CXRLE")  # Golly heeds that line only if it is the first


def golly_cells(file: Path, universe: lp.Universe, generation: int) -> lp.Pattern:
    """Macrocell keeps the position. QuickLife, for rules that strobe, and Larger than Life save none."""
    algorithm, name = golly.algorithm_for(universe.rule), "out.mc"
    if universe.rule.strobes or algorithm == "Larger than Life":
        name = "out.rle"
    if re.search(rb"(rule *=|#R) *(Life|BriansBrain|StarWars|Caterpillars)", unpacked(file.read_bytes())[0][:200_000]):
        algorithm = "RuleLoader"
    with tempfile.TemporaryDirectory() as folder:
        if algorithm == "RuleLoader":
            for rule_file in *golly.RULES.glob("*.rule"), *file.parent.glob("*.rule"):
                shutil.copy(rule_file, folder)
        options = "-q", "-q", "-s", f"{folder}/", "-o", Path(folder, name)
        command = ["bgolly", "-a", algorithm, "-m", generation, *options, file]
        subprocess.run(list(map(str, command)), capture_output=True, check=True)
        text = Path(folder, name).read_text("latin-1")
    if name == "out.mc" and not re.search(r"^[\d.*$]", text, re.MULTILINE):
        return lp.Pattern.from_cells([])
    return formats.parse(text, sources=RuleSources(folders=[file.parent]))


def agrees(file: Path, universe: lp.Universe, generations: tuple[int, ...]) -> bool:
    start = universe.generation
    for later in generations:
        universe.step(start + later - universe.generation)
        ours, theirs = universe.pattern, golly_cells(file, universe, start + later)
        has_position = not (
            _IGNORED_POSITION.match(file.read_bytes())
            or universe.rule.strobes
            or isinstance(universe.rule.stepping, RunningSums)
        )
        if has_position and (board := universe.space.board):  # Golly keeps cells off the board until the first step
            theirs = replace(theirs, storage=algebra.cropped(theirs.storage, board))
        if ours != theirs if has_position else ours.normalized() != theirs.normalized():
            return False
    return True


def verdict(file: Path) -> str:
    with notes_collected():
        return _verdict(file)


def _verdict(file: Path) -> str:
    try:
        pattern = formats.read_file(file)
    except lp.LifeError as error:
        family = re.search(r"([^:;(]*) are not supported", str(error))
        return f"refused: {family[1].strip()}" if family else f"{DIFFERS}: {error}"
    try:
        try:
            universe, outcome = lp.Universe(pattern, threads=1), "agrees"
        except lp.LifeError as error:
            if "does not fit" not in str(error):
                raise
            universe, outcome = (
                lp.Universe(pattern, threads=1, clip=True),
                "does not fit its board; agrees when clipped",
            )
        if agrees(file, universe, GENERATIONS):
            return outcome
        cause = "the cells differ"
    except (lp.LifeError, subprocess.CalledProcessError) as error:
        cause = str(getattr(error, "stdout", error))[-150:]
    data = unpacked(file.read_bytes())[0]
    misread = (f"bgolly misreads {what}" for what, sign in MISREADINGS.items() if re.search(sign, data))
    return next(misread, f"{DIFFERS}: {cause}")


def _files(folders: list[str], scratch: Path) -> list[Path]:
    """`bgolly` opens no zip, so each is unpacked into a folder of its own."""
    files = sorted(file for folder in folders for file in Path(folder).rglob("*"))
    for archive in [file for file in files if file.suffix == ".zip"]:
        with zipfile.ZipFile(archive) as members:
            (scratch / archive.name).mkdir()
            for member in members.infolist():
                if not (member.is_dir() or "__MACOSX" in member.filename):
                    files.append(scratch / archive.name / Path(member.filename).name)
                    files[-1].write_bytes(members.read(member))
    return [file for file in files if file.suffix.lower() in SUFFIXES]


def main(folders: list[str], scratch: Path) -> None:
    files = _files(folders, scratch)
    if not files or not golly.INSTALLED:
        sys.exit(__doc__ if golly.INSTALLED else golly.MISSING)
    counts: Counter[str] = Counter()
    with get_context("spawn").Pool() as pool:
        for file, outcome in zip(files, pool.imap(verdict, files, 4), strict=True):
            counts[outcome.partition(":")[0] if outcome.startswith(DIFFERS) else outcome] += 1
            if not outcome.startswith(("agrees", "refused")):
                print(f"{file}: {outcome}", flush=True)
    print(f"\n{len(files):,} files", *(f"{count:>7,}  {outcome}" for outcome, count in counts.most_common()), sep="\n")
    sys.exit(DIFFERS in counts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as unpacking:
        main(sys.argv[1:], Path(unpacking))
