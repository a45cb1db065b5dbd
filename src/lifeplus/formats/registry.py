"""The formats, how each is recognised, and what each cannot hold."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lifeplus.errors import FormatError, LifeError, note, quoted
from lifeplus.formats import chess, macrocell, plaintext, rle, rle3
from lifeplus.formats.packing import unpacked
from lifeplus.formats.text import decoded, mistake, tidied
from lifeplus.pattern import Pattern, Placement
from lifeplus.rules import LIFE


class Format(NamedTuple):
    name: str
    title: str
    extensions: tuple[str, ...]
    recognises: Callable[[str], bool]
    read: Callable[[str], Pattern]
    write: Callable[[Pattern], Iterator[str]]
    solid: bool = False
    """Whether it holds volumes as well as flat patterns."""
    lacks: tuple[str, ...] = ()


_FEATURES: dict[str, Callable[[Pattern], object]] = {
    "rule": lambda pattern: pattern.rule and pattern.rule.uncoloured != LIFE,
    "board": lambda pattern: pattern.space and pattern.space.edge,
    "colours": lambda pattern: pattern.storage.planes > 1,
    "position": lambda pattern: pattern.placement is not Placement.CENTRED and any(rle.written_box(pattern).min),
    "generation": lambda pattern: pattern.generation,
}

FORMATS = (  # in the order in which they are tried
    Format("macrocell", "macrocell", (".mc",), macrocell.recognises, macrocell.read, macrocell.write),
    Format("rle3", "RLE3", (".rle3",), rle3.recognises, rle3.read, rle3.write, solid=True),
    Format(
        "plaintext",
        "plaintext",
        (".cells", ".txt"),
        plaintext.recognises,
        plaintext.read,
        plaintext.write,
        lacks=(*_FEATURES,),
    ),
    Format("rle", "RLE", (".rle",), rle.recognises, rle.read, rle.write),
    Format("chess", "chess notation", (), chess.recognises, chess.read, chess.write, solid=True),
)

_UNSUPPORTED = {r"#Life 1\.0[56]|#P ": "Life 1.05 and 1.06", "#MCell": "MCell"}


def parse(text: str | bytes) -> Pattern:
    """Read a pattern in any format. The text is never taken for a path."""
    if not isinstance(text, str | bytes):
        raise LifeError(f"a pattern is parsed from text, not from {type(text).__name__}")
    text = tidied(decoded(unpacked(text)) if isinstance(text, bytes) else text)
    content = text.lstrip()
    for start, name in _UNSUPPORTED.items():
        if re.match(start, content) and not re.search(r"^x ?=", text, re.MULTILINE):
            raise FormatError(f"{name} files are not supported")
    for format in FORMATS:
        if format.recognises(text):
            return format.read(text)
    first = re.search(r"^[ \t]*([^#\s].*)", text, re.MULTILINE)
    if not first:
        raise FormatError("there are only comments: the pattern is missing or cut off" if content else "it is empty")
    raise mistake(text, first.start(), f"{quoted(first[1], 40)} is not RLE, plaintext, RLE3 or chess notation")


def recognised(text: str) -> str | None:
    """What to call the format that the text is in, if any."""
    text = tidied(text)
    return next((format.title for format in FORMATS if format.recognises(text)), None)


def check_holds(format: Format, dimensions: int) -> None:
    if dimensions == 3 and not format.solid:
        raise FormatError(f"{format.title} is flat and cannot hold a volume; use .rle3")


def written(pattern: Pattern, format: Format) -> Iterator[str]:
    check_holds(format, pattern.dimensions)
    yield from format.write(pattern)
    if lost := [feature for feature in format.lacks if _FEATURES[feature](pattern)]:
        note(f"The {format.title} format cannot hold the pattern's {', '.join(lost)}. RLE can.")


def to_text(pattern: Pattern, name: str | None = None) -> str:
    wanted = ("rle" if pattern.dimensions == 2 else "rle3") if name is None else str(name).lower()
    for format in FORMATS:
        if wanted == format.name or f".{wanted}" in format.extensions:
            return "".join(written(pattern, format))
    raise FormatError(f"the format must be one of {', '.join(format.name for format in FORMATS)}, not {quoted(name)}")
