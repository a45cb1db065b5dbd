"""RLE, with Golly's `#CXRLE` line for position and generation."""

import re
from collections.abc import Iterator

from lifeplus.base.box import MAX_COORDINATE, Box, Point, hull
from lifeplus.base.errors import LifeError
from lifeplus.formats.marked import plain_rule, unmarked
from lifeplus.formats.remarks import (
    Remarks,
    extension_keys,
    generation_in,
    integers,
    remark_lines,
    settings,
    stated_world,
)
from lifeplus.formats.run_reader import read_body
from lifeplus.formats.run_writer import write_body
from lifeplus.formats.text import mistake, read_lines
from lifeplus.pattern import Pattern, Placement
from lifeplus.pattern.placing import moved_into
from lifeplus.world import World, parse_world

_HEADER_START = re.compile(r"^[ \t]*x[ \t]*=", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(
    r"[ \t]*x *= *(-?\d{1,40})\b[ \t,]*y *= *(-?\d{1,40})(?!\d)[ \t,]*(?:(?:[a-z] *= *-?\d+[ \t,]*)*rules? *= *(.*))?",
    re.IGNORECASE | re.ASCII,
)
_BODY_START = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_BARE_BODY = re.compile(r"[\s\dbo.A-Xp-y]*[$!]", re.ASCII)
_WORD_START = re.compile(r"(?<=[^=/\s])[ \t]+")
_INLINE_BODY = re.compile(r"(?=\d*[bo.A-X$!])(?=[^$!]*[$!])[\dbo.A-X$ ]*(?:!|$)")
_LONGEST_HEADER = 700


def recognises(text: str) -> bool:
    first = _BODY_START.search(text)
    return bool(_header_in(text) or (first and _BARE_BODY.match(text, first.start())))


def _header_in(text: str) -> re.Match[str] | None:
    """Not one that follows a whole pattern."""
    header = _HEADER_START.search(text)
    ended = header and re.search(r"^[ \t]*[\dbo$]+!", text[: header.start()], re.MULTILINE)
    return None if ended else header


def read(text: str) -> Pattern:
    found = _header_in(text) or _BODY_START.search(text)
    start = found.start() if found else len(text)
    remarks, extended, world = _read_preamble(text[:start])
    size: Point | None = None
    rule_text = ""
    if found and found.re is _HEADER_START:
        size, rule_text, start = _read_header(text, start)
        world = parse_world(plain_rule(rule_text)) if rule_text else world
    body = read_body(text, start, 2, size)
    for line in body.comments:
        remarks.add_hash_line(line)
    size = size or body.extent
    frame = Box.at((0, 0), size) if min(size) > 0 else None
    pattern = Pattern(body.cells, frame, Placement.CENTRED, None, generation_in(extended), **remarks.fields())
    if "pos" in extended:
        pattern = pattern.shifted(integers(extended, "pos", "0,0"))
    elif whole := hull(frame, pattern.bounds):
        whole.within_limits()
    return unmarked(moved_into(pattern, world), rule_text) if world else pattern


def _read_preamble(preamble: str) -> tuple[Remarks, dict[str, str], World | None]:
    remarks, world = Remarks(), None
    extended: dict[str, str] = {}

    def take(line: str) -> None:
        nonlocal world
        if line.upper().startswith("#CXRLE"):
            extended.update(keys := settings(line))
            integers(keys, "pos", "0,0"), generation_in(keys)  # checked here, where the line is known
        elif re.fullmatch(r"#r\s+[^\s/]*/\S*", line):
            world = parse_world(line[2:])
        elif line.startswith("#"):
            remarks.add_hash_line(line)
        elif line:
            remarks.add("C", line)  # a forum post's words

    read_lines(preamble, take)
    return remarks, extended, world


def _read_header(text: str, start: int) -> tuple[tuple[int, int], str, int]:
    """The size, the rule, and where the body starts. That is on the same line if line breaks were lost in pasting."""
    end = text.find("\n", start) % (len(text) + 1)
    words = (blank.end() for blank in _WORD_START.finditer(text, start, min(end, start + _LONGEST_HEADER)))
    end = next((word for word in words if _INLINE_BODY.match(text, word, end)), end)
    header = _HEADER.match(text[start:end].replace("\t", " "))
    if not header:
        raise mistake(text, start, "the header should look like 'x = 3, y = 3, rule = B3/S23'")
    try:
        rule = _rule_in(header[3] or "")
    except LifeError as error:
        raise mistake(text, start, str(error)) from None
    return (int(header[1]), int(header[2])), rule, end


def _rule_in(rest: str) -> str:
    """Golly reads up to the first blank, but people write blanks in rules too."""
    whole = re.split(r",\s*\w+\s*=|#", rest)[0].strip(" ,")
    try:
        parse_world(plain_rule(whole or "Life"))
    except LifeError:
        first, *others = whole.split()
        if not others or not others[0][0].isalpha() or first.endswith(("/", ":")):
            raise
        return _rule_in(first)
    return whole


def written_box(pattern: Pattern) -> Box:
    """The frame while it still means something, and otherwise the bounds. An empty pattern may have no extent."""
    frame, bounds = pattern.frame, pattern.bounds
    if frame and max(frame.size) > 2 * MAX_COORDINATE + 1:  # no run could cross it
        frame = None
    if pattern.placement is Placement.CENTRED or (frame and frame.holds(bounds or frame)):
        bounds = hull(frame, bounds)
    return bounds or Box.at([0] * pattern.dimensions, [0] * pattern.dimensions)


def write(pattern: Pattern) -> Iterator[str]:
    world, box = stated_world(pattern), written_box(pattern)
    extended = []
    if pattern.placement is not Placement.CENTRED or any(box.min) or world.space.edge:
        extended.append(f"Pos={box.min[0]},{box.min[1]}")
    if pattern.generation:
        extended.append(f"Gen={pattern.generation}")
    extended += extension_keys(world)
    lines = [" ".join(["#CXRLE", *extended])] if extended else []
    lines += [*remark_lines(pattern), f"x = {box.size[0]}, y = {box.size[1]}, rule = {world}"]
    yield "\n".join(lines) + "\n"
    yield from write_body(pattern.storage, box.min, world.rule.top_state)
