"""Saying what patterns of the catalogue are."""

from collections.abc import Iterator

import lifeplus as lp
from bench import golly
from bench.measuring import Row, best_of, timed
from lifeplus import catalogue
from lifeplus.sources import pattern_of


def _seconds(entry: catalogue.Entry) -> float:
    def identify() -> None:
        report = lp.identify(pattern_of(entry))
        if report.kind != entry.kind or (entry.role and entry.role not in {role.kind for role in report.roles}):
            raise RuntimeError(f"{entry.name}: {report}")

    return best_of(2, lambda: timed(identify))[0]


def _identify_demonoid() -> None:
    report = lp.identify(lp.load(golly.PATTERNS / "HashLife" / "demonoid-c512-hashlife-friendly.mc.gz"))
    if (report.kind, report.period, report.shift) != ("spaceship", 2**21, (4096, -4096)):
        raise RuntimeError(f"the Demonoid: {report}")


def rows() -> Iterator[Row]:
    for work, groups, unit, at_most in (
        ("still lifes and oscillators", ("still-life", "oscillator"), "ms", 50),
        ("methuselahs, guns and puffers", ("methuselah", "gun", "puffer"), "s", 3),
        ("breeders and spacefillers", ("breeder", "spacefiller"), "s", 10),
        ("eaters and reflectors, with their roles", ("eater", "reflector"), "s", 10),
    ):
        times = {entry.name: _seconds(entry) for entry in catalogue.entries() if entry.group in groups}
        slowest = max(times, key=times.get)
        result = times[slowest] * (1000 if unit == "ms" else 1)
        yield Row(f"The slowest of {len(times)} {work}", f"`{slowest}`", result, unit, at_most=at_most)
    seconds = timed(_identify_demonoid) if golly.INSTALLED else None
    yield Row("Golly's c/512 Demonoid, of period 2,097,152", "106,639 cells", seconds, "s", at_most=30)
