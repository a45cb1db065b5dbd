"""MCell (`.mcl`): tagged lines, with runs like those of RLE after `#L`."""

from lifeplus.base.errors import FormatError, LifeError, Message, note, quoted
from lifeplus.formats.reading import Reading, note_settings
from lifeplus.formats.rle_body import read_runs
from lifeplus.formats.text import read_lines
from lifeplus.position import Arrangement
from lifeplus.storage import algebra
from lifeplus.world import WorldChoice

_AS_RLE_PREFIXES = str.maketrans("abcdefghij", "pqrstuvwxy")
_TAGS = "#GAME", "#RULE", "#GOLLY", "#BOARD", "#WRAP"
_TAGS_FOR_DISPLAY = "#MCELL", "#SPEED", "#CCOLORS", "#COLORING", "#PALETTE"
_GAMES = "life", "generations", "larger than life"
_KNOWN_TABLES = {
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3": "WireWorld",
    "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2": "LifeHistory",
    "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1": "B3/S23",
}
"""The rules of the game `Rules table` that can be played, without the zeros at their ends."""


def read(text: str, reading: Reading) -> Arrangement:
    tags, runs = _tags_and_runs(text, reading)
    rule, size = reading.playable(_rule(tags, reading)), tags.get("#BOARD")
    edge = size and ("wrap" if tags.get("#WRAP") == "1" else "absorb")
    try:
        world = WorldChoice.from_keywords(rule, size, edge, sources=reading.sources).resolved()
    except LifeError as error:
        raise FormatError("in the header: {}", error) from None
    cells, board = read_runs(runs + "!").cells, world.space.board
    if world.rule.top_state == 1 and tags.get("#GAME", "Life").lower() in _GAMES:
        cells = algebra.one_state(cells)  # the other states are only the cells' ages, by which MCell colours them
    if board and cells.bounds:  # the cells are centred as Golly centres them
        axes = zip(board.min, board.size, cells.bounds.size, strict=True)
        cells = algebra.shifted(cells, tuple(low + (room + 1 - side) // 2 for low, room, side in axes))
    return Arrangement(cells, world=world)


def _tags_and_runs(text: str, reading: Reading) -> tuple[dict[str, str], str]:
    """The value of each tag, and the runs as RLE spells them. Each line of runs keeps its number."""
    runs: list[str] = []
    tags: dict[str, str] = {}

    def take(line: str, number: int) -> None:
        word, value = [*line.strip().split(None, 1), "", ""][:2]
        tag = word.upper()
        runs.append("")
        if tag == "#L":  # as in Golly, a count does not carry over a line's end
            runs[-1] = tags[tag] = value.rstrip("0123456789").translate(_AS_RLE_PREFIXES)
        elif tag in ("#D", "#N"):
            reading.add_comment(f"Name: {value}" if tag == "#N" else value, number)
        elif tag == "#RULE" and "," in tags.get(tag, "") and value != tags[tag]:  # a long rule takes several lines
            tags[tag] += value
        elif tag in _TAGS and tags.setdefault(tag, value) != value:
            raise FormatError("there is already a {} line that says otherwise", tag)
        elif tag and not tag.startswith("#"):
            raise FormatError("{} has no tag, such as #L, before it", quoted(line.strip(), 40))
        elif tag and tag not in _TAGS + _TAGS_FOR_DISPLAY:
            note_settings({word}, number)

    read_lines(text, take)
    if "#L" not in tags:
        raise FormatError("the pattern is missing or cut off: there is no #L line")
    return tags, "\n".join(runs)


def _rule(tags: dict[str, str], reading: Reading) -> str:
    game, own = tags.get("#GAME", "Life"), tags.get("#RULE", "")
    if "#GOLLY" in tags:
        return tags["#GOLLY"]
    if known := _KNOWN_TABLES.get(own.replace(" ", "").rstrip("0,")):
        note("MCell's table was read as the rule {}.", known)
        return known
    if game.lower() == "life" or (own and game.lower() in _GAMES):
        return own or "B3/S23"
    if (substitute := reading.playable(game)) != game:
        return substitute
    raise FormatError(
        Message("the game is {}, but there is no #RULE line", quoted(game))
        if game.lower() in _GAMES
        else Message("MCell's {} rules are not supported", quoted(game))
    )
