"""RLE3, the format of Golly's 3D script.

Golly's grid is always a wrapping cube. Any other world is named by a `world=` key, which Golly skips.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.formats.embedded_rules import tagged_lines
from lifeplus.formats.metadata import (
    EXTENSION_VERSION,
    generation_in,
    integers,
    metadata_lines,
    settings,
    stated_world,
)
from lifeplus.formats.reading import Reading
from lifeplus.formats.rle import written_box
from lifeplus.formats.run_reader import end_mark, read_body
from lifeplus.formats.run_writer import write_body
from lifeplus.formats.text import START_LIMIT, Span, line_at, mistake
from lifeplus.pattern import Pattern
from lifeplus.storage import CellList
from lifeplus.world import World, WorldChoice, parse_world
from lifeplus.world.space import Edge, Space

_FIRST_LINE = re.compile(r"^[ \t]*3D(?:[ \t]+\w+[ \t]*=.*)?$", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"^[ \t]*x[ \t]*=.*", re.MULTILINE | re.IGNORECASE)
_KEYS = {"version", "size", "pos", "gen", "lifeplus", "world", "x", "y", "z", "rule"}
_USUAL_SIDE = 30
_SIDE_IF_UNSAID = 100  # Golly's largest


def find(text: str) -> Span | None:
    if not (first := _FIRST_LINE.search(text, 0, START_LIMIT)):
        return None
    header = _HEADER.search(text, first.end())
    if "=" not in first[0] and not (header and re.search(r"\bz[ \t]*=", header[0], re.IGNORECASE)):
        return None  # it is only a title
    return Span(first.start(), min(end_mark(text, header.end()) + 1, len(text)) if header else len(text))


def read(text: str, reading: Reading) -> Pattern:
    first = _FIRST_LINE.search(text)
    assert first
    header = _HEADER.search(text, first.end())
    if not header:
        raise mistake(text, len(text.rstrip()), "the file is cut off before its header, 'x=... y=... z=... rule=...'")
    try:
        keys = settings(first[0]) | settings(re.sub(r",\s*(?=\w+\s*=)", " ", header[0]))
        if integers(keys, "version", "1") != (1,):
            raise FormatError(f"RLE3 version {keys['version']} is not supported")
        size = tuple(integers(keys, axis, "0")[0] for axis in "xyz")
        (side,) = integers(keys, "size", str(max(*size, _SIDE_IF_UNSAID)))
        corner = [at - side // 2 for at in integers(keys, "pos", "0,0,0")]
        golly = WorldChoice.from_keywords(reading.playable(keys.get("rule", "3D5..7/6")), sources=reading.sources)
        world = parse_world(keys["world"], reading.sources) if "world" in keys else _in_cube(golly, side)
        generation = generation_in(keys)
    except LifeError as error:
        raise FormatError(f"in the header: {error}") from None
    body = read_body(text, header.end(), 3, size)
    reading.take_lines(text[first.end() : header.start()], line_at(text, first.end()), keeps_prose=True)
    for number, line in body.comments:
        reading.take(line.strip(), number)
    if unknown := keys.keys() - _KEYS:
        reading.note(f"Line {line_at(text, first.start())} has the setting {quoted(min(unknown))}, which was left out.")
    frame = Box.at((0, 0, 0), size) if min(size) > 0 else None
    pattern = Pattern(body.cells, frame, world=world, generation=generation).shifted(corner)
    return pattern if world.rule.dimensions == 3 else _flattened(pattern)


def _in_cube(choice: WorldChoice, side: int) -> World:
    return choice.over(WorldChoice.from_keywords(size=[side] * 3)).resolved()


def _flattened(pattern: Pattern) -> Pattern:
    if pattern.bounds and pattern.bounds.size[2] > 1:
        raise FormatError("the pattern is solid, but its world is flat")
    points, states = pattern.storage.listed()
    frame = pattern.frame and Box(pattern.frame.min[:2], pattern.frame.max[:2])
    return replace(pattern, storage=CellList(points[:, :2], states), frame=frame)


def write(pattern: Pattern) -> Iterator[str]:
    world, box = stated_world(pattern), written_box(pattern)
    corner, size = (*box.min, 0)[:3], (*box.size, 1)[:3]
    reach = max(max(-2 * at, 2 * at + 1) for at in (*box.min, *box.max))
    side = max(reach, *world.space.board.size) if world.space.board else max(reach, _USUAL_SIDE)
    keys = ["3D version=1", f"size={side}", "pos=" + ",".join(str(at + side // 2) for at in corner)]
    if pattern.generation:
        keys.append(f"gen={pattern.generation}")
    rule = world.rule.golly_3d
    if not rule or world.rule.colours > 1 or world.space != Space((side,) * 3, Edge.WRAP):
        keys += [f"lifeplus={EXTENSION_VERSION}", f"world={world}"]
    header = "x={} y={} z={} rule={}".format(*size, rule or world.rule)
    yield "\n".join([" ".join(keys), *metadata_lines(pattern), *tagged_lines(pattern), header, ""])
    yield from write_body(pattern.storage, box.min, world.rule.top_state)
