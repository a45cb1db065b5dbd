"""Golly's command, `bgolly`, as a peer."""

import re
import shutil
from pathlib import Path

from bench.measuring import Process, process
from lifeplus.world.rules import Rule
from lifeplus.world.rules.larger_than_life import LargerThanLife
from lifeplus.world.rules.stepping import Conditions

PATTERNS = Path("/usr/share/golly/Patterns")
RULES = PATTERNS.parent / "Rules"
INSTALLED = shutil.which("bgolly") is not None
MISSING = "bgolly is not installed"


def algorithm_for(rule: Rule) -> str:
    if isinstance(rule.stepping, Conditions):
        return "QuickLife" if rule.strobes else "Generations" if rule.states > 2 else "HashLife"
    if isinstance(rule, LargerThanLife):
        return "Larger than Life"
    return "JvN" if str(rule) in ("JvN29", "Nobili32", "Hutton32") and not rule.definition else "RuleLoader"


def bgolly(file: Path, generation: int, algorithm: str = "QuickLife", *options: object) -> Process:
    return process(["bgolly", "-a", algorithm, "-m", generation, *options, file])


class GollyStepping:
    """A trial that steps a file. The time of a run that only loads the file is taken off.

    It asks for one jump, except under RuleLoader and JvN, which are quicker when left to take powers of two.
    """

    def __init__(self, file: Path, generations: int, algorithm: str = "QuickLife", *options: object) -> None:
        jump = () if algorithm in ("RuleLoader", "JvN") else ("-i", generations)
        self.arguments = file, generations, algorithm, *jump, *options
        self.loading = min(bgolly(file, 0, algorithm, *options).seconds for _ in range(9))
        self.population = self.peak_bytes = 0

    def __call__(self) -> float:
        run = bgolly(*self.arguments)
        self.population = int(re.findall(r"^[\d,]+: ([\d,]+)$", run.output, re.MULTILINE)[-1].replace(",", ""))
        self.peak_bytes = run.peak_bytes
        return run.seconds - self.loading
