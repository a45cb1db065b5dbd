"""Rule tables, von Neumann's rules and Larger than Life beside Golly, on patterns that come with it.

Golly's patterns in these rules were sorted by the SHA-256 of their names, and the first ones fell by turns into a half
for tuning and a half that is held out. A pattern was passed over if `bgolly` takes it to generation 2^32 at once. Each
runs to the first power of two for which `bgolly` needs about a quarter of a second, and longer than it needs to load.
"""

import re
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path
from statistics import geometric_mean

import lifeplus as lp
from bench import golly
from bench.measuring import LIFEPLUS, Row, Stepping, agree, process

# Each pattern has the binary logarithm of its generation. A rule in place of a file stands for a soup.
HELD_OUT_TREES = {
    "Highway2074575.rle": 17,
    "TMGas.rle": 15,
    "HPP_large.rle": 6,
    "TMGas_largeWithHole.rle": 6,
    "JvN-loop-replicator.rle.gz": 10,
    "Banks-II-demo.rle": 21,
    "NP-replicator.rle.gz": 20,
    "WormTrails.rle": 18,
    "Goucher-replicator.mc.gz": 16,
    "ComputerArt.rle": 17,
}
HELD_OUT_LARGER_THAN_LIFE = {
    "Gnarl.mcl": 11,
    "Jitterbug.rle": 19,
    "Bosco.mcl": 18,
    "R100-alien-bug.rle": 10,
    "R7,C0,M1,S65..114,B65..95,NM": 8,
    "R10,C0,M1,S123..212,B123..170,NM:T512,512": 11,
}
TUNED = {"Evoloop.rle": 13, "primes.mc": 21, "FibonacciSpiral.rle": 25, "R100-NN-bug.rle": 8}
SOUP = 512, 512
STEPS_IN_A_RUN = 1, 16, 256


def rows() -> Iterator[Row]:
    if not golly.INSTALLED:
        yield Row("Golly's patterns", golly.MISSING, None, "")
        return
    families = ("tables and trees", HELD_OUT_TREES, 2), ("Larger than Life", HELD_OUT_LARGER_THAN_LIFE, 10)
    for family, works, target in families:
        ratios = {}
        for name, power in works.items():
            ratios[name] = yield from _pattern(name, 1 << power)
        yield Row(f"The geometric mean, held-out {family}", "", geometric_mean(ratios.values()), "times bgolly", target)
        least = min(ratios, key=ratios.__getitem__)
        yield Row(f"The least ratio, held-out {family}", f"`{least}`", ratios[least], "times bgolly", 1)
    for name, power in TUNED.items():
        yield from _pattern(name, 1 << power, " (used for tuning)")
    yield _slowest_rule()


def _pattern(name: str, generations: int, note: str = "") -> Generator[Row, None, float]:
    with tempfile.TemporaryDirectory() as folder:
        if is_soup := "," in name:
            lp.Universe(lp.Pattern.random(SOUP, seed=7), name).pattern.save(file := Path(folder, "soup.rle"))
        else:
            file = next(golly.PATTERNS.rglob(name))
        our_time, golly_time, golly_peak = _race(file, generations)
        peak = process([*LIFEPLUS, "run", file, "-g", generations, "--threads", 1]).peak_bytes
    work = f"A {SOUP[0]}x{SOUP[1]} soup in {name}" if is_soup else f"`{name}`"
    measured = f"{our_time:.3f} s; bgolly {golly_time:.3f} s"
    yield Row(f"{work} to {generations:,}{note}", measured, golly_time / our_time, "times bgolly", 1)
    measured = f"{peak >> 20} MB; bgolly {golly_peak >> 20} MB"
    yield Row("its peak memory", measured, (peak - golly_peak) / 2**20, "MB more", at_most=200)
    return golly_time / our_time


def _race(file: Path, generations: int) -> tuple[float, float, int]:
    """Return our seconds, those of `bgolly` with its best step, and its peak memory.

    While `bgolly` is timed it counts no cells, and the time of a run that only loads the file is taken off.
    """
    pattern = lp.load(file)
    ours, options = Stepping(pattern, generations), (golly.algorithm_for(pattern.world.rule), "-s", f"{golly.RULES}/")
    counted = golly.bgolly(file, generations, *options, "-i", generations)
    our_times, golly_times, loading_times = [], [], []
    for steps in STEPS_IN_A_RUN:
        our_times.append(ours())
        golly_times.append(
            golly.bgolly(file, generations, *options, "-q", "-q", "-i", generations // steps or 1).seconds
        )
        loading_times.append(golly.bgolly(file, 0, *options, "-q", "-q").seconds)
    population = re.findall(r"^[\d,]+: ([\d,]+)$", counted.output, re.MULTILINE)[-1]
    agree(file.name, ours.population, int(population.replace(",", "")))
    return min(our_times), min(golly_times) - min(loading_times), counted.peak_bytes


def _slowest_rule() -> Row:
    """Each in a new process, less the time of the same run under Life."""

    def seconds(rule: str) -> float:
        return min(process([*LIFEPLUS, "run", "block", "-r", rule, "-g", 1]).seconds for _ in range(2))

    life = seconds("B3/S23")
    playable = (file.stem for file in golly.RULES.glob("*.rule") if "@T" in file.read_text("latin-1"))
    slowest, rule = max((seconds(rule) - life, rule) for rule in playable)
    return Row("From a rule's file to its first step", f"the slowest is {rule}", slowest, "s", at_most=0.3)
