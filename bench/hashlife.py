"""HashLife beside Golly's and lifelib's, on patterns that come with Golly."""

import gzip
import json
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import lifeplus as lp
from bench import core, golly
from bench.measuring import LIFEPLUS, Row, Stepping, agree, best_of, process

PATTERNS = {  # the binary logarithm of the generation, and the population then
    "metapixel-galaxy.mc.gz": (20, 6_835_194),
    "metacatacryst.mc": (32, 96_610_819_553),
    "Turing-Machine-3-state.rle": (24, 36_550),
    "twinprimes.rle": (20, 3_898_612),
    "demonoid-c512-hashlife-friendly.mc.gz": (20, 106_639),
    "ark2.rle": (24, 3_358_025),
}
MEGABYTES = 4096
LIFELIB = f"""
import json, sys, time, lifelib
pattern = lifelib.load_rules("b3s23").lifetree(memory={MEGABYTES}, n_layers=1).load(sys.argv[1])
started = time.perf_counter()
later = pattern[int(sys.argv[2])]
print(json.dumps([time.perf_counter() - started, later.population]))
"""


def rows() -> Iterator[Row]:
    gun = min(process([*LIFEPLUS, "run", "gosper-glider-gun", "-g", "10^30"]).seconds for _ in range(3))
    yield Row("`run gosper-glider-gun -g 10^30`, whole process", "", gun, "s", at_most=3)
    if not golly.INSTALLED:
        yield Row("Six patterns of Golly's", golly.MISSING, None, "")
        return
    lp.set_memory_limit(MEGABYTES << 20)
    results = []
    for name, (power, population) in PATTERNS.items():
        results.append((yield from _pattern(name, 1 << power, population)))
    peers = ("bgolly", 2.5), ("lifelib", 1.8), ("one thread, on two", 1.5), ("lifelib, on two threads", 2.7)
    for column, (peer, target) in enumerate(peers):
        ratios = [result[column] for result in results]
        measured = f"least {min(ratios):.2f}" if all(ratios) else "python-lifelib is not installed"
        yield Row(
            "The geometric mean", measured, geometric_mean(ratios) if all(ratios) else None, f"times {peer}", target
        )
    yield from (_auto_on_soup(rule, generations) for rule, generations, _ in core.PLANE_SOUPS)


def _pattern(name: str, generations: int, population: int):
    file = next(golly.PATTERNS.rglob(name))
    ours, auto = (Stepping(lp.load(file), generations, engine=engine) for engine in ("hashlife", "auto"))
    paired = Stepping(lp.load(file), generations, 2, engine="hashlife")
    theirs = golly.GollyStepping(file, generations, "HashLife", "-M", MEGABYTES)
    first_time = theirs()

    def theirs_unless_slow() -> float:
        return first_time if first_time > 20 else theirs()

    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, name.removesuffix(".gz"))
        plain.write_bytes(gzip.decompress(file.read_bytes()) if name.endswith(".gz") else file.read_bytes())

        def lifelib() -> float:
            if not find_spec("lifelib"):
                return 0
            seconds, cells = json.loads(
                process([sys.executable, "-c", LIFELIB, plain, generations]).output.splitlines()[-1]
            )
            agree(name, cells, population)
            return seconds

        our_time, two, auto_time, golly_time, lifelib_time = best_of(2, ours, paired, auto, theirs_unless_slow, lifelib)
    agree(name, population, ours.population, paired.population, auto.population, theirs.population)
    options = "-g", generations, "--engine", "hashlife", "--memory", f"{MEGABYTES}MB"
    peak = process([*LIFEPLUS, "run", file, *options]).peak_bytes
    measured = f"{our_time:.3f} s; bgolly {golly_time:.3f} s; lifelib {lifelib_time:.3f} s"
    quicker_peer = min(golly_time, lifelib_time or golly_time)
    yield Row(
        f"`{name}` to 2^{generations.bit_length() - 1}", measured, quicker_peer / our_time, "times the quicker", 1
    )
    measured = f"{peak >> 20} MB; bgolly {theirs.peak_bytes >> 20} MB"
    yield Row("its peak memory", measured, (peak - theirs.peak_bytes) / 2**20, "MB more", at_most=200)
    yield Row("with `auto`", f"{auto_time:.3f} s", auto_time / our_time, "times `hashlife`", at_most=1.5)
    yield Row("on two threads", f"{two:.3f} s", our_time / two, "times one")
    return golly_time / our_time, lifelib_time / our_time, our_time / two, lifelib_time / two


def _auto_on_soup(rule: str, generations: int) -> Row:
    soup = lp.Pattern.random(core.SMALL, seed=1)
    steppings = [Stepping(soup, generations, rule=rule, engine=engine) for engine in ("auto", "dense", "tiles")]
    auto, *others = best_of(5, *steppings)
    agree(rule, *(stepping.population for stepping in steppings))
    measured = f"{auto:.3f} s; dense {others[0]:.3f} s; tiles {others[1]:.3f} s"
    work = f"`auto` on the 2048x2048 soup, {rule}, {generations:,} generations"
    return Row(work, measured, auto / min(others), "times the best", at_most=1.5)
