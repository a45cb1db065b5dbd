"""HashLife beside Golly's and lifelib's, on patterns that come with Golly."""

import gzip
import json
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import lifeplus as lp
from bench import core, golly
from bench.measuring import LIFEPLUS, Row, Stepping, agree, best_of, process

# Each pattern has the binary logarithm of its generation. In alphabetical order, the patterns fall by turns into a half
# that may be used for tuning and a half that must not be.
PATTERNS = {
    "catacryst.mc": 26,
    "DRH-oscillators.rle": 18,
    "fermat-primes.rle": 18,
    "gotts-dots.mc": 28,
    "hexadecimal.mc.gz": 16,
    "high-bandwidth-telegraph.rle.gz": 13,
    "infinite-Corderships-gun.rle.gz": 29,
    "jagged.mc": 21,
    "line-puffer-unstable.rle": 15,
    "linear-propagator-p237228340.mc.gz": 22,
    "metapixel-p216-gun.mc.gz": 19,
    "nick-gotts-1.mc": 19,
    "single-channel-spiral-growth.rle.gz": 13,
    "unlimited-novelty.mc": 17,
}
MEGABYTES = 4096
LIFELIB = f"""
import json, sys, time, lifelib
pattern = lifelib.load_rules("b3s23").lifetree(memory={MEGABYTES}, n_layers=1).load(sys.argv[1])
started = time.perf_counter()
later = pattern[int(sys.argv[2])]
print(json.dumps([time.perf_counter() - started, later.population]))
"""


class Race(NamedTuple):
    """The seconds that each contestant took on one pattern, and the peak memory of two of them."""

    ours: float
    two_threads: float
    auto: float
    bgolly: float
    lifelib: float
    """This is 0 if lifelib is not installed."""
    our_bytes: int
    bgolly_bytes: int
    name: str


def rows() -> Iterator[Row]:
    gun = min(process([*LIFEPLUS, "run", "gosper-glider-gun", "-g", "10^30"]).seconds for _ in range(3))
    yield Row("`run gosper-glider-gun -g 10^30`, whole process", "", gun, "s", at_most=3)
    if not golly.INSTALLED:
        yield Row("Golly's patterns", golly.MISSING, None, "")
        return
    lp.set_memory_limit(MEGABYTES << 20)
    races = []
    for name, power in PATTERNS.items():
        races.append(race := _race(name, 1 << power))
        measured = (
            f"{race.ours:.3f} s, {race.our_bytes >> 20} MB; bgolly {race.bgolly:.3f} s, {race.bgolly_bytes >> 20} MB; "
            f"lifelib {race.lifelib:.3f} s"
        )
        quicker_peer = min(race.bgolly, race.lifelib or race.bgolly)
        yield Row(f"`{name}` to 2^{power}", measured, quicker_peer / race.ours, "times the quicker", 1)
    for work, half in ("The half used for tuning", races[::2]), ("The half set aside", races[1::2]):
        yield _mean(work, [race.bgolly / race.ours for race in half], "times bgolly", 2.5)
        yield _mean(work, [race.lifelib / race.ours for race in half], "times lifelib", 1.8)
    yield _mean("On two threads", [race.ours / race.two_threads for race in races], "times one thread", 1.5)
    yield _mean("On two threads", [race.lifelib / race.two_threads for race in races], "times lifelib", 2.7)
    ratio, name = max((race.auto / race.ours, race.name) for race in races)
    yield Row("With `auto`, at worst", f"`{name}`", ratio, "times `hashlife`", at_most=1.5)
    excess, name = max((race.our_bytes - race.bgolly_bytes, race.name) for race in races)
    yield Row("Peak memory, at worst", f"`{name}`", excess / 2**20, "MB more than bgolly", at_most=200)
    yield from (_auto_on_soup(rule, generations) for rule, generations, _ in core.PLANE_SOUPS)


def _mean(work: str, ratios: list[float], unit: str, target: float) -> Row:
    if not all(ratios):
        return Row(work, "python-lifelib is not installed", None, unit)
    measured = f"{min(ratios):.2f} to {max(ratios):.2f}"
    return Row(f"{work}, geometric mean", measured, geometric_mean(ratios), unit, target)


def _race(name: str, generations: int) -> Race:
    file = next(golly.PATTERNS.rglob(name))
    pattern = lp.load(file)
    ours, auto = (Stepping(pattern, generations, engine=engine) for engine in ("hashlife", "auto"))
    paired = Stepping(pattern, generations, 2, engine="hashlife")
    theirs = golly.GollyStepping(file, generations, "HashLife", "-M", MEGABYTES)
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, name.removesuffix(".gz"))
        plain.write_bytes(gzip.decompress(file.read_bytes()) if name.endswith(".gz") else file.read_bytes())

        def lifelib() -> float:
            if not find_spec("lifelib"):
                return 0
            output = process([sys.executable, "-c", LIFELIB, plain, generations]).output
            seconds, population = json.loads(output.splitlines()[-1])
            agree(name, population, ours.population)
            return seconds

        times = best_of(2, ours, paired, auto, theirs, lifelib)
    agree(name, ours.population, paired.population, auto.population, theirs.population)
    options = "-g", generations, "--engine", "hashlife", "--memory", f"{MEGABYTES}MB"
    return Race(*times, process([*LIFEPLUS, "run", file, *options]).peak_bytes, theirs.peak_bytes, name)


def _auto_on_soup(rule: str, generations: int) -> Row:
    soup = lp.Pattern.random(core.SMALL, seed=1)
    steppings = [Stepping(soup, generations, rule=rule, engine=engine) for engine in ("auto", "dense", "tiles")]
    auto, *others = best_of(5, *steppings)
    agree(rule, *(stepping.population for stepping in steppings))
    measured = f"{auto:.3f} s; dense {others[0]:.3f} s; tiles {others[1]:.3f} s"
    work = f"`auto` on the 2048x2048 soup, {rule}, {generations:,} generations"
    return Row(work, measured, auto / min(others), "times the best", at_most=1.5)
