"""RLE3, the format of Golly's 3D script.

Golly's grid is always a wrapping cube. Any other world is named by a `world=` key, which Golly skips.
"""

import re
from collections.abc import Iterator

from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError, LifeError, Message
from lifeplus.formats.metadata import EXTENSION_VERSION, metadata_lines, stated_world, tagged_lines, written_box
from lifeplus.formats.reading import Reading, generation_in, integers, note_settings, settings
from lifeplus.formats.rle_body import read_runs, write_body
from lifeplus.formats.text import error_at, line_at, line_end
from lifeplus.position import Arrangement
from lifeplus.world import Edge, Space, WorldChoice, parse_world

_HEADER = re.compile(r"^[ \t]*x[ \t]*=.*", re.MULTILINE | re.IGNORECASE)
_KEYS = {"version", "size", "pos", "gen", "lifeplus", "world", "x", "y", "z", "rule"}
_USUAL_SIDE, _LARGEST_SIDE = 30, 100  # of Golly's cube


def read(text: str, reading: Reading) -> Arrangement:
    first_end = line_end(text, text.index("3"))
    first_line, header = line_at(text, first_end), _HEADER.search(text, first_end)
    if not header:
        raise error_at(
            text, len(text.rstrip()), Message("the file is cut off before its header, 'x=... y=... z=... rule=...'")
        )
    try:
        keys = settings(text[:first_end]) | settings(re.sub(r",\s*(?=\w+\s*=)", " ", header[0]))
        if integers(keys, "version", "1") != (1,):
            raise FormatError("RLE3 version {} is not supported", keys["version"])
        size = tuple(integers(keys, axis, "0")[0] for axis in "xyz")
        (side,) = integers(keys, "size", str(max(*size, _LARGEST_SIDE)))
        corner = [at - side // 2 for at in integers(keys, "pos", "0,0,0")]
        golly = WorldChoice.from_keywords(reading.playable(keys.get("rule", "3D5..7/6")), sources=reading.sources)
        cube = WorldChoice.from_keywords(size=[side] * 3)
        world = parse_world(keys["world"], reading.sources) if "world" in keys else golly.over(cube).resolved()
        reading.generation = generation_in(keys)
    except LifeError as error:
        raise FormatError("in the header: {}", error) from None
    size, corner = size[: world.rule.dimensions], corner[: world.rule.dimensions]
    body = read_runs(text, header.end(), len(size), size, reading.take)
    reading.take_lines(text[first_end : header.start()], first_line)
    note_settings(keys.keys() - _KEYS, first_line)
    frame = Box.at([0] * len(size), size) if min(size) > 0 else None
    return Arrangement(body.cells, frame, world=world).shifted(corner)


def write(pattern: Arrangement) -> Iterator[str]:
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
