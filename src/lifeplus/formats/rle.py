"""RLE, with Golly's `#CXRLE` line for position and generation."""

import re
from collections.abc import Iterator

from lifeplus.base.box import Box, Point, format_size, hull
from lifeplus.base.errors import FormatError, LifeError, note, quoted
from lifeplus.formats.metadata import extension_keys, metadata_lines, stated_world, written_box
from lifeplus.formats.reading import Reading, generation_in, note_settings
from lifeplus.formats.rle_body import read_runs, write_body
from lifeplus.formats.rule_mentions import world_or_none
from lifeplus.formats.text import START_LIMIT, error_at, line_at, line_end
from lifeplus.position import Arrangement, Placement

IS = r"[ \t]*[=:＝：][ \t]*"
_GAP = r"[ \t,;，；]*"
_KEY = re.compile(  # `N#` is a neighbourhood, but a `#` after a blank or a digit starts a comment
    rf"""{_GAP} (?: rules?(?:{IS}|[ \t]+) (?P<rule>.*?) {_GAP}
                    (?= (?<=[,;，；\s])[a-z]+[ \t]*= | (?<=[\s\d])\# | \[\[ | $ )
                  | (?P<name>[a-z]+) {IS} (?P<number>-?[0-9]{{1,1001}}) (?![\d.]) {_GAP} )""",
    re.IGNORECASE | re.VERBOSE,
)
_MORE_HEADER = re.compile(rf"\n[ \t]*(?:y|rule){IS}", re.IGNORECASE)
_WORD_START = re.compile(r"(?<=[^=/\s])[ \t]+")
_INLINE_BODY = re.compile(r"(?=\d*[bo.A-X$!])(?=[^$!]*[$!])[\dbo.A-X$ ]*(?:!|$)")
_LONGEST_HEADER = 2000


def header_end(text: str, start: int) -> int:
    """Where the header ends. The runs start on the header's line if line breaks were lost in pasting."""
    end = line_end(text, start)
    while end - start < _LONGEST_HEADER and _MORE_HEADER.match(text, end):
        end = line_end(text, end + 1)
    words = (blank.end() for blank in _WORD_START.finditer(text, start, min(end, start + _LONGEST_HEADER)))
    return next((word for word in words if _INLINE_BODY.match(text, word, end)), end)


def read(text: str, reading: Reading) -> Arrangement:
    if not (key := re.match(rf"(?i)\s*+([a-z]+){IS}", text)):
        return _read_cells(text, 0, None, reading)
    start, end = key.start(1), header_end(text, key.start(1))
    try:
        size = _read_header(text[start:end].strip().replace("\n", ", "), reading, line_at(text, start))
    except LifeError as error:
        raise error_at(text, start, error) from None
    return _read_cells(text, end, size, reading)


def _read_cells(text: str, start: int, size: Point | None, reading: Reading) -> Arrangement:
    body = read_runs(_as_meant(text, start, reading), start, 2, size, reading.take)
    if size and (bounds := body.cells.bounds):
        reached = [at + 1 for at in bounds.max]
        if any(0 < side < own for side, own in zip(size, reached, strict=True)):
            note("The cells reach to {}, though the header says {}.", format_size(reached), format_size(size))
        elif body.rows < size[1] and reading.position is None:  # with a position, the size is that of a selection
            note("The runs end at row {}, though the header says {}. A line may be missing.", body.rows, size[1])
    size = size or body.extent
    frame = Box.at((0, 0), size) if min(size) > 0 else None
    pattern = Arrangement(body.cells, frame, Placement.CENTRED)
    if reading.position:
        return pattern.shifted(reading.position)
    if whole := hull(frame, pattern.bounds):
        whole.within_limits()
    return pattern


def _as_meant(text: str, start: int, reading: Reading) -> str:
    """The text with `b` and `o` for `B` and `O`, if it has no other letters and its rule has no states 2 and 15."""
    letters = set(re.findall(r"[A-Za-z.]", re.sub("#.*", "", text[start : start + START_LIMIT])))
    states = reading.world.rule.top_state if reading.world else 1
    if letters <= set("boBO") and (
        (letters & {"O"} and states < 15) or ("B" in letters and states < 2 and "o" in letters)
    ):
        note("The capital letters B and O were read as b and o, a dead cell and a live one.")
        return text[:start] + text[start:].replace("B", "b").replace("O", "o")
    if {".", "o", "b"} <= letters and "..." in text[start : start + START_LIMIT]:
        note("The runs hold '...', which was read as dead cells, but may stand for a part that was cut out.")
    return text


def _read_header(header: str, reading: Reading, line: int) -> Point:
    """Give the rule and the generation to `reading`, and return the size."""
    numbers, at = {}, 0
    while len(header) <= _LONGEST_HEADER and (key := _KEY.match(header, at)):
        if key["name"]:
            numbers[key["name"].lower()] = key["number"]
        else:
            _read_rule(key["rule"], reading)
        at = key.end()
    rest = header[at:]
    if not numbers.keys() >= {"x", "y"} or "=" in rest[:20]:
        raise FormatError("the header should look like 'x = 3, y = 3, rule = B3/S23'")
    reading.take(rest, line)
    if generation := numbers.pop("gen", None) or numbers.pop("generation", None):
        reading.generation = reading.generation or generation_in({"gen": generation})
    note_settings(numbers.keys() - {"x", "y"}, line)
    return int(numbers["x"]), int(numbers["y"])


def _read_rule(text: str, reading: Reading) -> None:
    """Give the header's rule to `reading`. A rule string ends at a blank, as in Golly, but a name may hold blanks."""
    text = text.removesuffix(".").strip("\"'")
    first, _, words = text.partition(" ")
    is_aside = words.lstrip().startswith("(") or (words.lstrip()[:1].isalpha() and "/" in first[:-1])
    if is_aside and not world_or_none(text, reading.sources) and world_or_none(first, reading.sources):
        note("The words {} after the rule were left out.", quoted(words.strip()))
        text = first
    if text:
        reading.state_rule(text)


def write(pattern: Arrangement) -> Iterator[str]:
    world, box = stated_world(pattern), written_box(pattern)
    is_placed = pattern.placement is not Placement.CENTRED or any(box.min) or world.space.edge
    extended = [f"Pos={box.min[0]},{box.min[1]}"] if is_placed else []
    if pattern.generation:
        extended.append(f"Gen={pattern.generation}")
    extended += extension_keys(world)
    lines = [" ".join(["#CXRLE", *extended])] if extended else []
    lines += [*metadata_lines(pattern), f"x = {box.size[0]}, y = {box.size[1]}, rule = {world}"]
    yield "\n".join(lines) + "\n"
    empty_rows = box.max[1] - pattern.bounds.max[1] if pattern.bounds and not is_placed else 0
    yield from write_body(pattern.storage, box.min, world.rule.top_state, empty_rows)
    yield world.rule.definition or ""
