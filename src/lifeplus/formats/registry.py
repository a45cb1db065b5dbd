"""The formats that can be written, and what each cannot hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from lifeplus.base.errors import FormatError, Message, listed, note, quoted
from lifeplus.formats import apgcode, chess, grid, life1, macrocell, rle, rle3
from lifeplus.formats.metadata import written_box
from lifeplus.position import Arrangement, Placement, live_cells, moved_into
from lifeplus.world import LIFE


class Format(NamedTuple):
    name: str
    title: str
    extensions: tuple[str, ...]
    write: Callable[[Arrangement], Iterator[str]]
    dimensions: tuple[int, ...] = (2,)
    lacks: tuple[str, ...] = ()
    """The keys of `_FEATURES` that it cannot hold."""


_FEATURES: dict[str, Callable[[Arrangement], object]] = {
    "rule": lambda pattern: pattern.rule and pattern.rule.uncoloured != LIFE,
    "board": lambda pattern: pattern.space and pattern.space.edge,
    "colours or states": lambda pattern: pattern.storage.planes > 1 or (pattern.rule and pattern.rule.colours > 1),
    "colours": lambda pattern: pattern.rule and pattern.rule.colours > 1,
    "position": lambda pattern: pattern.placement is not Placement.CENTRED and any(written_box(pattern).min),
    "generation": lambda pattern: pattern.generation,
}

FORMATS = (
    Format(
        "apgcode",
        "apgcode",
        (".apg",),
        apgcode.write,
        (2, 3),
        lacks=("rule", "board", "colours", "position", "generation"),
    ),
    Format("macrocell", "macrocell", (".mc",), macrocell.write),
    Format("macrocell3", "3D macrocell", (".mc3",), macrocell.write, (3,)),
    Format("life106", "Life 1.06", (".lif", ".life"), life1.write, lacks=("colours or states",)),
    Format("rle3", "RLE3", (".rle3",), rle3.write, (2, 3)),
    Format(
        "plaintext",
        "plaintext",
        (".cells", ".txt"),
        grid.write_plaintext,
        lacks=("rule", "board", "colours or states", "position", "generation"),
    ),
    Format("rle", "RLE", (".rle",), rle.write),
    Format("chess", Message("chess notation"), (), chess.write, (2, 3)),
)


def check_holds(format: Format, dimensions: int) -> None:
    if dimensions not in format.dimensions:
        advice = Message(".rle3, or .mc3 if it is vast") if dimensions == 3 else ".mc"
        raise FormatError("{} cannot hold a {}D pattern; use {}", format.title, dimensions, advice)


def _on_its_board(pattern: Arrangement) -> Arrangement:
    """Return the pattern as it is to be written. If cells lie off the board, the board is dropped."""
    if not pattern.world or _fits(pattern):
        return pattern
    if _fits(centred := moved_into(pattern, pattern.world)):  # an unplaced pattern is centred when it is played
        return centred
    note(
        "Some cells lie off the {} board, so the pattern was written without the board.", pattern.world.space.size_text
    )
    return replace(pattern, world=pattern.world.without_edges, placement=Placement.FIXED)


def _fits(pattern: Arrangement) -> bool:
    space, bounds = pattern.space, pattern.bounds
    return not (space and space.edge and bounds) or space.spanned(bounds).holds(bounds)


def written(pattern: Arrangement, format: Format) -> Iterator[str]:
    check_holds(format, pattern.dimensions)
    pattern = _on_its_board(pattern)
    yield from format.write(live_cells(pattern) if "colours or states" in format.lacks else pattern)
    if lost := [feature for feature in format.lacks if _FEATURES[feature](pattern)]:
        better = "RLE" if pattern.dimensions == 2 else "RLE3"
        note("The {} format cannot hold the pattern's {}. {} can.", format.title, listed(map(Message, lost)), better)


def to_text(pattern: Arrangement, name: str | None = None) -> str:
    wanted = ("rle" if pattern.dimensions == 2 else "rle3") if name is None else str(name).lower()
    for format in FORMATS:
        if wanted == format.name or f".{wanted}" in format.extensions:
            return "".join(written(pattern, format))
    raise FormatError(
        "the format must be one of {}, not {}", ", ".join(format.name for format in FORMATS), quoted(name)
    )
