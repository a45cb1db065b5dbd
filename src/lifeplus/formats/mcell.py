"""MCell (`.mcl`): tagged lines, with runs like those of RLE after `#L`."""

import re

from lifeplus.base.box import Box
from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.formats.reading import Reading
from lifeplus.formats.run_reader import read_body
from lifeplus.formats.text import START_LIMIT, Span, check_lines, lines_from
from lifeplus.pattern import Pattern
from lifeplus.storage import algebra
from lifeplus.world import World, WorldChoice

_MARK = re.compile(r"^[ \t]*#MCell", re.MULTILINE | re.IGNORECASE)
_AS_RLE_PREFIXES = str.maketrans("abcdefghij", "pqrstuvwxy")
_OWN_LINE = re.compile(r"[ \t]*(?:#|[\d.A-Xa-j]*\$|(?=\S*[\d.]|A+$)[\d.A-X]+[ \t]*$)", re.MULTILINE)
_TAGS = "#GAME", "#RULE", "#GOLLY", "#BOARD", "#WRAP", "#L"
_TAGS_FOR_DISPLAY = "#MCELL", "#SPEED", "#CCOLORS", "#COLORING", "#PALETTE"
_GAMES = ("life", "generations", "larger than life")


def find(text: str) -> Span | None:
    mark = _MARK.search(text, 0, START_LIMIT)
    return mark and lines_from(text, mark, _OWN_LINE)


def read(text: str, reading: Reading) -> Pattern:
    runs = []  # a line of runs for each line of the file, so that mistakes keep their numbers
    tags: dict[str, str] = {}
    check_lines(text)
    for number, line in enumerate(text.split("\n"), 1):
        word, value = [*line.split(None, 1), "", ""][:2]
        tag, value = word.upper(), value.strip()
        counted = value.rstrip("0123456789")  # as in Golly, a count does not carry over a line's end
        runs.append(counted.translate(_AS_RLE_PREFIXES) if tag == "#L" else "")
        if tag in ("#D", "#N"):
            reading.metadata.add_labelled(value if tag == "#D" else f"Name: {value}")
        elif tag in _TAGS:
            if tags.setdefault(tag, value) != value and tag != "#L" and not (tag == "#RULE" and "#GOLLY" in tags):
                raise FormatError(f"line {number}: there is already a {tag} line that says otherwise")
        elif tag and not tag.startswith("#"):
            raise FormatError(f"line {number}: {quoted(line.strip(), 40)} has no tag, such as #L, before it")
        elif tag and tag not in _TAGS_FOR_DISPLAY:
            reading.note(f"Line {number} has the setting {quoted(word)}, which was left out.")
    if "#L" not in tags:
        raise FormatError("the pattern is missing or cut off: there is no #L line")
    world = _world(tags, reading)
    cells = read_body("\n".join(runs) + "!", 0, 2, None).cells
    if world.rule.top_state == 1:  # other states are only the cells' ages, by which MCell colours them
        cells = algebra.one_state(cells)
    pattern = Pattern(cells, world=world)
    board, bounds = world.space.board, pattern.bounds
    if not board or not bounds:
        return pattern
    return pattern.shifted(_centred(board, bounds))


def _centred(board: Box, bounds: Box) -> list[int]:
    return [low + (room + 1 - side) // 2 for low, room, side in zip(board.min, board.size, bounds.size, strict=True)]


def _world(tags: dict[str, str], reading: Reading) -> World:
    game = tags.get("#GAME", "Life")
    rule = tags.get("#GOLLY") or tags.get("#RULE")
    if game.lower() not in _GAMES and "#GOLLY" not in tags and (rule := reading.playable(game)) == game:
        raise FormatError(f"MCell's {quoted(game)} rules are not supported")
    if not rule and game.lower() != "life" and (rule := reading.playable(game)) == game:
        raise FormatError(f"the game is {quoted(game)}, but there is no #RULE line")
    size = tags.get("#BOARD")
    edge = size and ("wrap" if tags.get("#WRAP") == "1" else "absorb")
    try:
        return WorldChoice.from_keywords(
            rule and reading.playable(rule), size, edge, sources=reading.sources
        ).resolved()
    except LifeError as error:
        raise FormatError(f"in the header: {error}") from None
