"""MCell (`.mcl`): tagged lines, with runs like those of RLE after `#L`."""

import re

from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.formats.remarks import Remarks
from lifeplus.formats.run_reader import read_body
from lifeplus.formats.text import START_LIMIT, check_lines
from lifeplus.pattern import Pattern
from lifeplus.world import World, WorldChoice

_MARK = re.compile(r"^[ \t]*#MCell", re.MULTILINE | re.IGNORECASE)
_AS_RLE_PREFIXES = str.maketrans("abcdefghij", "pqrstuvwxy")
_GAMES = ("life", "generations")


def recognises(text: str) -> bool:
    return bool(_MARK.search(text, 0, START_LIMIT))


def read(text: str) -> Pattern:
    remarks, runs = Remarks(), []  # a line of runs for each line of the file, so that mistakes keep their numbers
    tags: dict[str, str] = {}
    check_lines(text)
    for line in text.split("\n"):
        tag, _, value = line.strip().partition(" ")
        counted = value.rstrip("0123456789")  # as in Golly, a count does not carry over a line's end
        runs.append(counted.translate(_AS_RLE_PREFIXES) if tag.upper() == "#L" else "")
        if tag.upper() == "#D":
            remarks.add_labelled(value)
        tags.setdefault(tag.upper(), value.strip())
    if "#L" not in tags:
        raise FormatError("the pattern is missing or cut off: there is no #L line")
    world = _world(tags)
    body = read_body("\n".join(runs) + "!", 0, 2, None)
    pattern = Pattern(body.cells, world=world, **remarks.fields())
    board, bounds = world.space.board, pattern.bounds
    if not board or not bounds:
        return pattern
    return pattern.shifted(_centred(board, bounds))


def _centred(board: Box, bounds: Box) -> list[int]:
    return [low + (room + 1 - side) // 2 for low, room, side in zip(board.min, board.size, bounds.size, strict=True)]


def _world(tags: dict[str, str]) -> World:
    game = tags.get("#GAME", "Life")
    if game.lower() not in _GAMES and "#GOLLY" not in tags:
        raise FormatError(f"MCell's {quoted(game)} rules are not supported")
    size = tags.get("#BOARD")
    edge = size and ("wrap" if tags.get("#WRAP") == "1" else "absorb")
    try:
        return WorldChoice.from_keywords(tags.get("#GOLLY") or tags.get("#RULE"), size, edge).resolved()
    except LifeError as error:
        raise FormatError(f"in the header: {error}") from None
