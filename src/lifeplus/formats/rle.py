"""RLE, with Golly's `#CXRLE` line for position and generation."""

import re
from collections.abc import Iterator

from lifeplus.base.box import MAX_COORDINATE, Box, Point, format_size, hull
from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.formats.metadata import (
    extension_keys,
    generation_in,
    integers,
    metadata_lines,
    stated_world,
)
from lifeplus.formats.reading import Reading
from lifeplus.formats.rule_mentions import is_world
from lifeplus.formats.run_reader import end_mark, read_body
from lifeplus.formats.run_writer import write_body
from lifeplus.formats.text import START_LIMIT, Span, line_at, line_end, line_start, mistake
from lifeplus.pattern import Pattern, Placement

_GAP = r"[ \t,;，；]*"
_IS = r"[ \t]*[=:＝：][ \t]*"
_SIZE = re.compile(rf"(?:(?<!\w)|(?<=Select all))[xy]{_IS}-?\d+{_GAP}\n?[xy]{_IS}", re.IGNORECASE)
_BROKEN_HEADER = re.compile(r"^[ \t]*x[ \t]*=", re.MULTILINE | re.IGNORECASE)
_KEYS_BEFORE = re.compile(rf"(?:[ \t]*[a-z]+{_IS}\S+?[,;，；])*[ \t]*", re.IGNORECASE)
_NUMBER_KEY = re.compile(rf"{_GAP}(?!rule)([a-z]+){_IS}(-?[0-9]{{1,1001}})(?![\d.]){_GAP}", re.IGNORECASE)
_RULE_KEY = re.compile(
    rf"{_GAP}rules?(?:{_IS}|[ \t]+)(.*?){_GAP}(?=(?<=[,;，； \t])[a-z]+[ \t]*=|#|\[\[|$)", re.IGNORECASE
)
_HAS_HEADER = re.compile(rf"\s*+([a-z]+){_IS}", re.IGNORECASE)
_MORE_HEADER = re.compile(rf"\n[ \t]*(?:y|rule){_IS}", re.IGNORECASE)
_RUN = r"[\dbo.A-Xp-z$]"
_BARE = re.compile(
    rf"""^[ \t]*(?:
        (?=\d*[bo]|\$[\dbo$])[\dbo \t\n]{{0,2000}}+[$!](?!\w*[ac-nqrt-w]\w*)  # two states, perhaps spaced out
      | (?=[^$\s]*\$|(?=\S{{30}})[\dbo.A-Xp-z\n]{{0,4000}}+[$!]|\S*!$)  # a whole line of any runs
        (?=[\d$p-w]*+[bo.A-Xx-z]){_RUN}++(?:!|[ \t]*$)(?<![a-np-w]!)
      | (?=[bo]*+\d++[bo])[\dbo\n]{{200}}  # a long first row
      | {_RUN}++(?<=[bo\d$])(?<!^\$)(?=[^\s$]*+\$[^\s!]*+!)  # with a mistake in it
    )""",
    re.MULTILINE | re.VERBOSE,
)
_WITHIN_A_LINE = re.compile(
    r"""(?: (?<=\S[ \t]) | (?<=\S[ ][ ]) | (?<=[:("'`]) )
    (?= \d*+[bo][\dbo]*+\$ | [bo]*+\d++[bo] | \d*+[.A][\d.A-X]*+\$ )
    (?: [\dbo.A-X$]++ | \n[ \t]*+ | (?<=\$)[ ]++ ){1,1000}+ !""",
    re.VERBOSE,
)
_PIECE = re.compile(r"[bo]\d*+\$\d*+[bo]|[.A-X]\d*+\$\d*+[.A-X]|^[bo]+!$|^(?:[bo]*+\d++[bo]|\d*+\$\d*+[bo])[\dbo$]*+!")
_ENDS_IN_RUNS = re.compile(r"\b(?:\d*[bo$]){3,}\d*$")
_LINE_OF_RUNS = re.compile(rf"(?:[ \t]*+{_RUN}*+[ \t]*+(?:\n|\Z)|[\dbo$ \t]++(?:\n|\Z))*+")
_WORD_START = re.compile(r"(?<=[^=/\s])[ \t]+")
_INLINE_BODY = re.compile(r"(?=\d*[bo.A-X$!])(?=[^$!]*[$!])[\dbo.A-X$ ]*(?:!|$)")
_LONGEST_HEADER = 2000


def _outside_comments(expression: re.Pattern[str], text: str, stop: int) -> re.Match[str] | None:
    position = 0
    while found := expression.search(text, position, stop):
        start = line_start(text, found.start())
        if not text[start : found.start() + 1].lstrip().startswith(("#", "!")):
            return found
        position = line_end(text, found.start())
    return None


def find(text: str) -> Span | None:
    """One with a header, unless a whole pattern with none comes first."""
    stop = len(text) if text.find("=") >= 0 else START_LIMIT
    header = _outside_comments(_SIZE, text, stop) or _BROKEN_HEADER.search(text, 0, min(stop, START_LIMIT))
    if not header:
        return None
    start = line_start(text, header.start())
    if (bare := _whole_pattern_in(text[:start])) is not None:
        return bare
    start = start if _KEYS_BEFORE.fullmatch(text, start, header.start()) else header.start()
    return Span(start, _end_of(text, _header_end(text, start)))


def _whole_pattern_in(text: str) -> Span | None:
    """Lines of runs in two states, up to the first `!`."""
    end = end_mark(text, 0)
    before = len(text[:end].rstrip("0123456789bo$\n \t"))
    start = before and line_end(text, before) + 1
    is_whole = start < end < len(text) and re.search(r"\$|\d[bo]", text[start:end])
    return Span(start, end + 1) if is_whole else None


def find_bare(text: str) -> Span | None:
    """One with no header, from the start of a line. With neither a count nor a `$` it could be a word."""
    candidates = _BARE.finditer(text, 0, START_LIMIT)
    if not (found := next((found for found in candidates if re.search(r"[\d$]", found[0])), None)):
        return None
    start = found.start()
    above = text[line_start(text, max(start - 1, 0)) : start].strip()
    if above.isdigit() or (
        _ENDS_IN_RUNS.search(above[-200:]) and not above.startswith("#") and not find_in_a_sentence(text)
    ):
        raise mistake(text, start - 1, "it is not clear whether this line is a part of the pattern below it")
    lines = _LINE_OF_RUNS.match(text, start)
    assert lines
    following = text[lines.end() : line_end(text, lines.end())].strip()
    is_unfinished = lines.end() > start and not re.match(rf".*\$|#|[\dbo ]*!|{_RUN}*!", following)
    return Span(start, lines.end() if is_unfinished else _end_of(text, start))


def find_one_word(text: str) -> Span | None:
    found = _BARE.search(text, 0, START_LIMIT)
    return found and Span(found.start(), _end_of(text, found.start()))


def find_in_a_sentence(text: str) -> Span | None:
    found = _outside_comments(_WITHIN_A_LINE, text, START_LIMIT)
    return found and Span(*found.span())


def looks_like_runs(line: str) -> bool:
    return bool(_SIZE.search(line) or _WITHIN_A_LINE.search(line) or _PIECE.search(line))


def _end_of(text: str, body: int) -> int:
    return min(end_mark(text, body) + 1, len(text))


def _header_end(text: str, start: int) -> int:
    """The body starts on the header's line if line breaks were lost in pasting."""
    end = line_end(text, start)
    while end - start < _LONGEST_HEADER and _MORE_HEADER.match(text, end):
        end = line_end(text, end + 1)
    words = (blank.end() for blank in _WORD_START.finditer(text, start, min(end, start + _LONGEST_HEADER)))
    return next((word for word in words if _INLINE_BODY.match(text, word, end)), end)


def read(text: str, reading: Reading) -> Pattern:
    if not (header := _HAS_HEADER.match(text)):
        return _read_cells(text, 0, None, reading)
    start = header.start(1)
    end = _header_end(text, start)
    try:
        size = _read_header(text[start:end].strip().replace("\n", ", "), reading, line_at(text, start))
    except LifeError as error:
        raise mistake(text, start, str(error)) from None
    return _read_cells(text, end, size, reading)


def _read_cells(text: str, start: int, size: Point | None, reading: Reading) -> Pattern:
    body = read_body(_as_meant(text, start, reading), start, 2, size)
    for number, line in body.comments:
        reading.take(line.strip(), number)
    reached = [at + 1 for at in body.cells.bounds.max] if body.cells.bounds else (0, 0)
    if size and any(0 < side < own for side, own in zip(size, reached, strict=True)):
        reading.note(f"The cells reach to {format_size(reached)}, though the header says {format_size(size)}.")
    size = size or body.extent
    frame = Box.at((0, 0), size) if min(size) > 0 else None
    pattern = Pattern(body.cells, frame, Placement.CENTRED, None, generation_in(reading.settings))
    if "pos" in reading.settings:
        return pattern.shifted(integers(reading.settings, "pos", "0,0"))
    if whole := hull(frame, pattern.bounds):
        whole.within_limits()
    return pattern


def _as_meant(text: str, start: int, reading: Reading) -> str:
    """`B` and `O` are states 2 and 15, but in a text with no other letters they are `b` and `o` typed in capitals."""
    letters = set(re.findall(r"[A-Za-z.]", re.sub("#.*", "", text[start : start + START_LIMIT])))
    states = reading.world.rule.top_state if reading.world else 1
    if letters <= set("boBO") and (
        (letters & {"O"} and states < 15) or ("B" in letters and states < 2 and "o" in letters)
    ):
        reading.note("The capital letters B and O were read as b and o, a dead cell and a live one.")
        return text[:start] + text[start:].replace("B", "b").replace("O", "o")
    if {".", "o", "b"} <= letters and "..." in text[start : start + START_LIMIT]:
        reading.note("The runs hold '...', which was read as dead cells, but may stand for a part that was cut out.")
    return text


def _read_header(header: str, reading: Reading, line: int) -> Point:
    """Returns the size."""
    numbers, at = {}, 0
    while at < len(header) <= _LONGEST_HEADER:
        if key := _NUMBER_KEY.match(header, at):
            numbers[key[1].lower()] = key[2]
        elif key := _RULE_KEY.match(header, at):
            _read_rule(key[1], reading)
        else:
            break
        at = key.end()
    rest = header[at:]
    if not numbers.keys() >= {"x", "y"} or "=" in rest[:20]:
        raise FormatError("the header should look like 'x = 3, y = 3, rule = B3/S23'")
    reading.take(rest, line)
    if generation := numbers.pop("gen", None) or numbers.pop("generation", None):
        reading.settings.setdefault("gen", generation)
    if unknown := numbers.keys() - {"x", "y"}:
        reading.note(f"Line {line} has the setting {quoted(min(unknown))}, which was left out.")
    return int(numbers["x"]), int(numbers["y"])


def _read_rule(text: str, reading: Reading) -> None:
    """Golly reads up to the first blank. But names have blanks, so words are left out only after a spelled rule."""
    text = text.removesuffix(".").strip("\"'")
    first, _, words = text.partition(" ")
    is_aside = words.lstrip().startswith("(") or (words.lstrip()[:1].isalpha() and "/" in first[:-1])
    if is_aside and not is_world(text, reading.sources) and is_world(first, reading.sources):
        reading.note(f"The words {quoted(words.strip())} after the rule were left out.")
        text = first
    if text:
        reading.state_rule(text)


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
    lines += [*metadata_lines(pattern), f"x = {box.size[0]}, y = {box.size[1]}, rule = {world}"]
    yield "\n".join(lines) + "\n"
    yield from write_body(pattern.storage, box.min, world.rule.top_state)
    yield world.rule.definition or ""
