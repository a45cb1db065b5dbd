"""Writing plaintext (`.cells`): a picture in `.` and `O`, after comments that start with `!`. `grid` reads it."""

from collections.abc import Iterator

import numpy as np

from lifeplus.base.box import format_size
from lifeplus.base.errors import FormatError
from lifeplus.formats.metadata import metadata_lines, stated_world
from lifeplus.formats.rle import written_box
from lifeplus.formats.rule_mentions import statement_in
from lifeplus.position import Arrangement
from lifeplus.storage import BitPlanes, algebra

MAX_AREA = 10**8


def write(pattern: Arrangement) -> Iterator[str]:
    box = written_box(pattern)
    if box.volume > MAX_AREA:
        raise FormatError(f"a {format_size(box.size)} picture is over plaintext's limit of 10^8 cells; use RLE")
    comments = [*metadata_lines(pattern, "Name: ", "Author: ", "")]
    rule = stated_world(pattern).rule.uncoloured
    if next(filter(None, map(statement_in, comments)), str(rule)) != str(rule):  # it would be taken for the rule
        comments.insert(0, f"Rule: {rule}")
    yield "".join(f"!{comment}\n" for comment in comments)
    if not box.volume:
        yield ".\n"
        return
    cells = BitPlanes.window(algebra.one_state(pattern.storage), box).to_array()
    picture = np.frombuffer(b".O", np.uint8)[cells]
    yield np.pad(picture, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
