"""The figures of a still life, oscillator or ship, as `lifeplus identify` prints them."""

from collections.abc import Iterator

from lifeplus.base.box import format_size
from lifeplus.cli.reports import line
from lifeplus.identification import Statistics


def statistics_lines(s: Statistics) -> Iterator[str]:
    cells = " to ".join(f"{count:,}" for count in sorted({s.min_population, s.max_population}))
    yield line("Cells", f"{cells}, in {format_size(s.box)}")
    if s.heat:
        shares = "" if s.volatility is None else f"; volatility {s.volatility:.2f}, strict {s.strict_volatility:.2f}"
        yield line("Heat", f"{round(s.heat, 2):,g}{shares}; mod {s.mod:,}")
    if s.min_rule:
        yield line("Rules", f"{s.min_rule} to {s.max_rule}")
