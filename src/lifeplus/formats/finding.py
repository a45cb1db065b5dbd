"""Finding the pattern in a file, a post or a sentence, and reading it with all that is said around it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.formats import apgcode, bitmap, chess, coordinates, grids, life1, macrocell, mcell, rle, rle3
from lifeplus.formats.compressed import rule_files_in, unpacked
from lifeplus.formats.embedded_rules import note_unused, without_rules
from lifeplus.formats.reading import Reading
from lifeplus.formats.text import Span, cleaned, decoded, line_at, line_end
from lifeplus.formats.wrapping import Region, regions
from lifeplus.pattern import Pattern
from lifeplus.storage import CellList
from lifeplus.world import USUAL_SOURCES, RuleSources, parse_world
from lifeplus.world.rules import Rule
from lifeplus.world.rules.rule_files import RuleFile
from lifeplus.world.rules.rule_text import as_rule_file, name_in


class Reader(NamedTuple):
    title: str
    find: Callable[[str], Span | None]
    read: Callable[[str, Reading], Pattern]
    """It is given the text that was found, after a line feed for each line before that."""


_READERS: Sequence[Sequence[Reader]] = (  # the surest signs come first; among equals, the earliest in the text wins
    (
        Reader("macrocell", macrocell.find, macrocell.read),
        Reader("MCell", mcell.find, mcell.read),
        Reader("RLE3", rle3.find, rle3.read),
        Reader("RLE", rle.find, rle.read),
        Reader("Life 1.06", life1.find, life1.read),
    ),
    (Reader("coordinates", coordinates.find, coordinates.read),),
    (Reader("nested lists", grids.find_lists, grids.read_lists),),
    (
        Reader("RLE", rle.find_bare, rle.read),
        Reader("RLE", rle.find_in_a_sentence, rle.read),
        Reader("plaintext", grids.find, grids.read),
    ),
    (Reader("apgcode", apgcode.find, apgcode.read),),
    (Reader("RLE", rle.find_one_word, rle.read), Reader("plaintext", grids.find_one_row, grids.read)),
    (Reader("chess notation", chess.find, lambda text, _: chess.read(text)),),
)
_ANOTHER_FILE = re.compile(r"\[M[23]\]|#MCell|#Life *1\.0|3D +\w+=|#L [.\dA-X$]+$", re.IGNORECASE)
_LONGEST_LOOK = 2000
_LONGEST_REST = 1 << 14  # characters; any cells after so many are still named, one line at a time


class _Found(NamedTuple):
    reader: Reader
    region: Region
    span: Span


def _found(parts: Sequence[Region]) -> _Found | None:
    """What is within a fence comes before what is not."""
    for candidates in [part for part in parts if part.is_fenced], [part for part in parts if not part.is_fenced]:
        for readers in _READERS:
            for region in candidates:
                spans = [_Found(reader, region, span) for reader in readers if (span := reader.find(region.text))]
                if spans:
                    return min(spans, key=lambda found: found.span.start)
    return None


def _looks_like_cells(line: str) -> bool:
    line = line[:_LONGEST_LOOK]
    if line.startswith(("#C ", "#N ", "#O ", "#D ", "!")):
        return False
    if _ANOTHER_FILE.match(line) or grids.looks_like_a_row(line):
        return True
    is_comment = line.startswith(("#", "!"))
    signs = rle.looks_like_runs, apgcode.find, grids.find_lists, chess.looks_like_squares
    return not is_comment and any(sign(line) for sign in signs)


def parse(text: str | bytes, *, substitute: Rule | None = None, sources: RuleSources = USUAL_SOURCES) -> Pattern:
    """`substitute` stands in for a rule that the text names and that cannot be played."""
    if not isinstance(text, str | bytes):
        raise LifeError(f"a pattern is parsed from text, not from {type(text).__name__}")
    if isinstance(text, bytes) and bitmap.is_bitmap(text):
        return bitmap.read(text)
    parts, rules = without_rules(regions(cleaned(decoded(unpacked(text)) if isinstance(text, bytes) else text)))
    for own_name, data in rule_files_in(text) if isinstance(text, bytes) else ():
        rules.append(as_rule_file(own_name, cleaned(decoded(data)).lstrip()))
    sources = RuleSources([*rules, *sources.texts], sources.folders)
    if found := _found(parts):
        pattern = _read(found, parts, Reading(_looks_like_cells, substitute, sources))
    elif name := rules and name_in(rules[0]):
        RuleFile.of(name, rules[0])  # refuses one that only has colours
        pattern = Pattern(CellList.empty(2), world=parse_world(name, sources))
    else:
        raise _nothing_found(parts)
    note_unused(rules, pattern)
    return pattern


def _read(found: _Found, parts: Sequence[Region], reading: Reading) -> Pattern:
    reader, (text, first_line, _), (start, end) = found
    reading.take_lines(text[:start], first_line, keeps_prose=True)
    lines_before = first_line + text.count("\n", 0, start) - 1
    pattern = reader.read("\n" * lines_before + text[start:end], reading)
    _take_the_rest(text[end:], lines_before + 1 + text.count("\n", start, end), reading)
    for other in parts:
        if other is not found.region:
            reading.take_lines(other.text, other.first_line, keeps_prose=False)
    return reading.finished(pattern)


def _take_the_rest(text: str, first_line: int, reading: Reading) -> None:
    """What follows the pattern is about it, until another starts. The comments just above that one are its own."""
    start = comments = 0
    while start < min(len(text), _LONGEST_REST):
        end = line_end(text, start)
        line = text[start:end].strip()
        if line and _looks_like_cells(line):
            reading.leave_out(first_line + line_at(text, comments) - 1, first_line + text.rstrip().count("\n"))
            text = text[:comments]
            break
        start = end + 1
        comments = comments if line.startswith(("#", "!")) else start
    reading.take_lines(text, first_line, keeps_prose=True)


def _nothing_found(parts: Sequence[Region]) -> FormatError:
    for text, first_line, _ in sorted(parts, key=lambda part: not part.is_fenced):
        if first := re.search(r"^[ \t]*([^#!\s].*)", text, re.MULTILINE):
            line = first_line + line_at(text, first.start()) - 1
            return FormatError(f"line {line}: {quoted(first[1], 40)} is not RLE, plaintext or any other pattern format")
    has_comments = any(part.text.strip() for part in parts)
    return FormatError("there are only comments: the pattern is missing or cut off" if has_comments else "it is empty")


def recognised(text: str) -> str | None:
    """What to call the format that the text is in, if any."""
    found = _found(without_rules(regions(cleaned(text)))[0])
    return found and found.reader.title
