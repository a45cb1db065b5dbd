"""Rule tables, von Neumann's rules and Larger than Life beside Golly, on patterns that come with it."""

from collections.abc import Generator, Iterator
from statistics import geometric_mean

import lifeplus as lp
from bench import golly
from bench.measuring import LIFEPLUS, Row, Stepping, agree, best_of, process

TREES = {  # the generation
    "Langtons-Loops.rle": 10**9,
    "Evoloop.rle": 10_000,
    "HPP-demo.rle": 256,
    "primes.mc": 2_000_000,
    "Ed-rep.rle": 300,
    "FibonacciSpiral.rle": 50_000_000,
    "life-on-the-slope.rle": 1_200,
    "small-JvN-self-replicator.rle": 50_000,
    "N-compressed-replicator.rle": 2_000_000,
    "Hutton-replicator.rle": 30_000,
}
LARGER_THAN_LIFE = {"GunCollection.rle": 3_000, "Waffle.mcl": 5_000, "R100-NN-bug.rle": 301}


def rows() -> Iterator[Row]:
    if not golly.INSTALLED:
        yield Row("Golly's patterns", golly.MISSING, None, "")
        return
    for family, works, target in ("tables and trees", TREES, 2), ("Larger than Life", LARGER_THAN_LIFE, 8):
        ratios = []
        for name, generations in works.items():
            ratios.append((yield from _pattern(name, generations)))
        yield Row(f"The geometric mean, {family}", "", geometric_mean(ratios), "times bgolly", target)
    yield _slowest_rule()


def _pattern(name: str, generations: int) -> Generator[Row, None, float]:
    file = next(golly.PATTERNS.rglob(name))
    pattern = lp.load(file)
    ours = Stepping(pattern, generations)
    algorithm = golly.algorithm_for(pattern.world.rule)
    theirs = golly.GollyStepping(file, generations, algorithm, "-s", f"{golly.RULES}/")
    our_time, golly_time = best_of(2, ours, theirs)
    agree(name, ours.population, theirs.population)
    measured = f"{our_time:.3f} s; bgolly {golly_time:.3f} s"
    yield Row(f"`{name}` to {generations:,}", measured, golly_time / our_time, "times bgolly", 1)
    peak = process([*LIFEPLUS, "run", file, "-g", generations, "--threads", 1]).peak_bytes
    measured = f"{peak >> 20} MB; bgolly {theirs.peak_bytes >> 20} MB"
    yield Row("its peak memory", measured, (peak - theirs.peak_bytes) / 2**20, "MB more", at_most=200)
    return golly_time / our_time


def _slowest_rule() -> Row:
    """Each in a new process, less the time of the same run under Life."""

    def seconds(rule: str) -> float:
        return min(process([*LIFEPLUS, "run", "block", "-r", rule, "-g", 1]).seconds for _ in range(2))

    life = seconds("B3/S23")
    playable = (file.stem for file in golly.RULES.glob("*.rule") if "@T" in file.read_text("latin-1"))
    slowest, rule = max((seconds(rule) - life, rule) for rule in playable)
    return Row("From a rule's file to its first step", f"the slowest is {rule}", slowest, "s", at_most=0.3)
