"""Scoring `identify` on LifeWiki's pattern files: `python -m bench.classes FOLDER`.

`class_readings.csv` has, for each file of the draw, the class that its comments state, or `none`. The readings are
model-labelled, from the comments that `--draw` prints.
"""

import argparse
import csv
import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import lifeplus as lp

_READINGS = Path(__file__).with_name("class_readings.csv")
_SEED, _FILES_PER_WORD = 1, 60
# A file is filed under the first of these that its comments have, so the rarer come first.
_WORDS = (
    *("slide ?gun", "sawtooth", "stretcher", "breeder|spacefiller", "conduit|repeat time", "methuselah", r"rake\b"),
    *("puffer", r"\bgun\b", "reflector", r"\beater\b", "spaceship", "oscillator", "still life"),
)
_ROLES = "eater", "reflector", "conduit"


def _comments(path: Path) -> str:
    """Without links, and without a title that is only the file's name."""
    lines = (line[2:].strip() for line in path.read_text(errors="replace").splitlines() if line[:2] in ("#C", "#N"))
    return " ".join(line for line in lines if "conwaylife.com" not in line and not line.endswith(".rle"))


def draw(folder: Path) -> list[Path]:
    by_word = defaultdict(list)
    for path in sorted(folder.glob("*.rle")):
        comments = _comments(path)
        by_word[next((word for word in _WORDS if re.search(word, comments, re.IGNORECASE)), None)].append(path)
    chance = random.Random(_SEED)
    return [
        path
        for word in _WORDS
        for path in sorted(chance.sample(by_word[word], min(_FILES_PER_WORD, len(by_word[word]))))
    ]


def _classes_found(report: lp.Report, stated: str) -> set[str]:
    found = {report.kind, "rake"} if report.is_rake else {report.kind}
    if report.purpose:
        return {report.purpose.kind}  # the sentence leads with it
    return found | {role.kind for role in report.roles} if stated in _ROLES else found


def _result(path: Path, stated: str) -> tuple[str, str]:
    """A verdict, and the sentence. To overlook a role, and say only how the game goes, is a miss but no falsehood."""
    report = lp.identify(lp.load(path))
    is_silent = report.kind == "unknown" or (stated in _ROLES and report.proved and not report.purpose)
    return "right" if stated in _classes_found(report, stated) else "missed" if is_silent else "wrong", str(report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draw", action="store_true", help="print the drawn files' comments, and stop")
    parser.add_argument("--results", type=Path, help="keep results in this file, and run only what is not right in it")
    arguments = parser.parse_args()
    if arguments.draw:
        print(*(f"{path.name}: {_comments(path)}" for path in draw(arguments.folder)), sep="\n")
        return
    with _READINGS.open() as rows:
        readings = {row["file"]: row["class"] for row in csv.DictReader(rows) if row["class"] != "none"}
    kept = arguments.results
    results = json.loads(kept.read_text()) if kept and kept.exists() else {}
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, stated in readings.items():
        if name not in results or results[name][0] != "right":
            results[name] = _result(arguments.folder / name, stated)
            if kept:
                kept.write_text(json.dumps(results, indent=0))
        verdict, sentence = results[name]
        verdicts[stated][verdict] += 1
        if verdict != "right":
            print(f"{verdict}: {name} ({stated}): {sentence}", flush=True)
    for stated, counts in [*verdicts.items(), ("all", sum(verdicts.values(), Counter()))]:
        print(f"{stated:<14}", *(f"{counts[verdict]:>4} {verdict}" for verdict in ("right", "missed", "wrong")))


if __name__ == "__main__":
    main()
