"""Options that several commands share."""

from typing import Annotated, Any

from typer import Argument, Option

from lifeplus.base.errors import Message
from lifeplus.base.quantities import parse_count


def count(*names: str, help: str, metavar: str = "N") -> Any:
    """Return an option that takes a whole number, which may be written as `1000`, `10^6` or `1e6`."""
    return Option(*names, metavar=metavar, help=help, parser=lambda text: parse_count(str(text), Message(names[-1])))


SOURCE_HELP = "A file, - for standard input, a name from 'lifeplus list', soup, chess notation or RLE."
Source = Annotated[str, Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)]
Rule = Annotated[
    str | None, Option("--rule", "-r", metavar="RULE", help="A name, B36/S23, D3:B1/S-, 4555, or B3/S23:T64,64.")
]
Rules = Annotated[
    str | None, Option("--rules", metavar="DIR", help="Where .rule files are. $LIFEPLUS_RULES names more folders.")
]
Size = Annotated[str | None, Option("--size", metavar="SIZE", help="64x64, 4x4x4 or unbounded.")]
Edge = Annotated[str | None, Option("--edge", metavar="EDGE", help="wrap, absorb or reflect. A size alone wraps.")]
Colours = Annotated[int | None, Option("--colours", "--colors", metavar="N", help="1, 2 or 4.")]
Clip = Annotated[bool, Option("--clip", help="Drop cells that do not fit the board.")]
Seed = Annotated[int | None, count("--seed", help="Repeat a soup or a random scenario.")]
Density = Annotated[float | None, Option("--density", metavar="P", help="The share of live cells in a soup, 0 to 1.")]
SoupSize = Annotated[
    str | None, Option("--soup-size", metavar="SIZE", help="A soup's size. Default: the board, or 64x64, or 16x16x16.")
]
Memory = Annotated[
    str | None, Option("--memory", metavar="AMOUNT", help="The memory for cells, such as 4GB. Default: half of free.")
]
Symmetry = Annotated[
    str | None,
    Option(
        "--symmetry",
        metavar="NAME",
        help="Catagolue's, such as C2_1 or D4_+4; in a volume the cube's, such as C3 or D2h; none, mirror, mirrors, "
        "diagonal, half-turn, quarter-turn or all; or mixed, for every one in turn, in sizes down to half.",
    ),
]
GenerationsFirst = Annotated[int, count("--generations", "-g", help="Step N generations first.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

# Every job takes these.
Db = Annotated[str | None, Option("--db", metavar="FILE", help="Keep the results here, or resume from here.")]
Workers = Annotated[int | None, Option("--workers", metavar="N", help="Default: one for each core.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Work on a Dask cluster: tcp://host:8786.")
]
Stamp = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Save the results side by side, as a pattern to post.")
]
JobSeconds = Annotated[
    float | None, Option("--seconds", metavar="S", help="Stop after this long, and keep what was found.")
]
Html = Annotated[str | None, Option("--html", metavar="FILE", help="Save a report with pictures.")]
