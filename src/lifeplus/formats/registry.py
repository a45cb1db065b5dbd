"""The formats, how each is recognised, and what each cannot hold."""

import re
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import NamedTuple

from lifeplus.base.errors import FormatError, LifeError, note, quoted
from lifeplus.formats import apgcode, chess, life1, macrocell, mcell, plaintext, rle, rle3
from lifeplus.formats.packing import unpacked
from lifeplus.formats.text import cleaned, decoded, mistake
from lifeplus.pattern import Pattern, Placement
from lifeplus.pattern.placing import moved_into
from lifeplus.world.rules import LIFE


class Format(NamedTuple):
    name: str
    title: str
    extensions: tuple[str, ...]
    module: ModuleType
    """It has `recognises(text)` and `read(text)`, and may have `write(pattern)`."""
    solid: bool = False
    """Whether it holds volumes as well as flat patterns."""
    lacks: tuple[str, ...] = ()


_FEATURES: dict[str, Callable[[Pattern], object]] = {
    "rule": lambda pattern: pattern.rule and pattern.rule.uncoloured != LIFE,
    "board": lambda pattern: pattern.space and pattern.space.edge,
    "colours or states": lambda pattern: pattern.storage.planes > 1,
    "position": lambda pattern: pattern.placement is not Placement.CENTRED and any(rle.written_box(pattern).min),
    "generation": lambda pattern: pattern.generation,
    "name and comments": lambda pattern: pattern.name or pattern.author or pattern.comments,
}

FORMATS = (  # in the order in which they are tried
    Format("apgcode", "apgcode", (".apg",), apgcode, solid=True, lacks=(*_FEATURES,)),
    Format("macrocell", "macrocell", (".mc",), macrocell),
    Format("mcell", "MCell", (), mcell),
    Format("life106", "Life 1.06", (".lif", ".life"), life1, lacks=("colours or states", "generation")),
    Format("rle3", "RLE3", (".rle3",), rle3, solid=True),
    Format("plaintext", "plaintext", (".cells", ".txt"), plaintext, lacks=(*_FEATURES,)[:-1]),
    Format("rle", "RLE", (".rle",), rle),
    Format("chess", "chess notation", (), chess, solid=True),
)
_WRITTEN = [format for format in FORMATS if hasattr(format.module, "write")]


def parse(text: str | bytes) -> Pattern:
    """Read a pattern in any format. The text is never taken for a path."""
    if not isinstance(text, str | bytes):
        raise LifeError(f"a pattern is parsed from text, not from {type(text).__name__}")
    text = cleaned(decoded(unpacked(text)) if isinstance(text, bytes) else text)
    for format in FORMATS:
        if format.module.recognises(text):
            pattern: Pattern = format.module.read(text)
            if pattern.world and pattern.dimensions < pattern.world.rule.dimensions:  # a flat format may name any rule
                return moved_into(pattern, pattern.world)
            return pattern
    first = re.search(r"^[ \t]*([^#\s].*)", text, re.MULTILINE)
    if not first:
        cause = "there are only comments: the pattern is missing or cut off" if "#" in text else "it is empty"
        raise FormatError(cause)
    raise mistake(text, first.start(), f"{quoted(first[1], 40)} is not RLE, plaintext or any other pattern format")


def recognised(text: str) -> str | None:
    """What to call the format that the text is in, if any."""
    text = cleaned(text)
    return next((format.title for format in FORMATS if format.module.recognises(text)), None)


def check_holds(format: Format, dimensions: int) -> None:
    if dimensions == 3 and not format.solid:
        raise FormatError(f"{format.title} is flat and cannot hold a volume; use .rle3")


def written(pattern: Pattern, format: Format) -> Iterator[str]:
    check_holds(format, pattern.dimensions)
    yield from format.module.write(pattern)
    if lost := [feature for feature in format.lacks if _FEATURES[feature](pattern)]:
        better = "RLE" if pattern.dimensions == 2 else "RLE3"
        note(f"The {format.title} format cannot hold the pattern's {', '.join(lost)}. {better} can.")


def to_text(pattern: Pattern, name: str | None = None) -> str:
    wanted = ("rle" if pattern.dimensions == 2 else "rle3") if name is None else str(name).lower()
    for format in _WRITTEN:
        if wanted == format.name or f".{wanted}" in format.extensions:
            return "".join(written(pattern, format))
    raise FormatError(f"the format must be one of {', '.join(format.name for format in _WRITTEN)}, not {quoted(name)}")
