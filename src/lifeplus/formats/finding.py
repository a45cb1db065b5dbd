"""Reading a file, a post or a sentence: one step finds the pattern in it, and one format's reader reads that part.

The steps run in this order:

compressed, text    Unpack the bytes, and decode them.
embedded_rules      Take out any rule files.
wrapping            Remove margins and markup, and split the text at its fences.
locating            Say where the pattern starts and ends, and in which format it is.
the format          Read exactly that part, or refuse it. A reader never searches, and never skips a line.
reading             Keep each other line as a comment, take it as the rule, or name it in a note.

So a new way of pasting is a row in the table of `wrapping.py`. A new format needs a reader, and a function in
`locating.py`.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from lifeplus.base.errors import FormatError, LifeError, Message, note, notes_collected, quoted
from lifeplus.formats import apgcode, bitmap, chess, coordinates, grid, life1, locating, macrocell, mcell, rle, rle3
from lifeplus.formats.compressed import unpacked
from lifeplus.formats.embedded_rules import without_rules
from lifeplus.formats.prose import could_be_cells
from lifeplus.formats.reading import Reading
from lifeplus.formats.text import cleaned, decoded, line_at, on_line
from lifeplus.formats.wrapping import Region, regions, without_markup
from lifeplus.position import Arrangement
from lifeplus.storage import CellList
from lifeplus.world import USUAL_SOURCES, Rule, RuleSources, parse_world
from lifeplus.world.rules.rule_files import read_rule_file
from lifeplus.world.rules.rule_text import as_rule_file, name_in


class Reader(NamedTuple):
    title: str
    locate: Callable[[str], locating.Span | None]
    read: Callable[[str, Reading], Arrangement]
    """Reads the text that `locate` found. Empty lines are put before it, so that its lines keep their numbers."""


def _grid_or_pairs(read_grid: Callable[[str, Reading], Arrangement], text: str, reading: Reading) -> Arrangement:
    return coordinates.read_pairs(text, reading) if coordinates.are_pairs(text) else read_grid(text, reading)


_READERS: Sequence[Sequence[Reader]] = (  # the surest signs come first; among equals, the earliest in the text wins
    (
        Reader("macrocell", partial(locating.marked_file, *locating.MACROCELL), macrocell.read),
        Reader("MCell", partial(locating.marked_file, *locating.MCELL), mcell.read),
        Reader("Life 1.06", partial(locating.marked_file, *locating.LIFE_1), life1.read),
        Reader("RLE3", locating.rle3, rle3.read),
        Reader("RLE", locating.rle_with_header, rle.read),
        Reader("XLife", locating.xlife, life1.read),
    ),
    (
        Reader("coordinates", locating.table, coordinates.read_table),
        Reader("nested lists", locating.lists, partial(_grid_or_pairs, grid.read_lists)),
        Reader("RLE", locating.runs, rle.read),
        Reader("plaintext", locating.rows, partial(_grid_or_pairs, grid.read)),
    ),
    (Reader("apgcode", locating.code, apgcode.read),),
    (
        Reader("RLE", partial(locating.first_match, locating.ONE_WORD_OF_RUNS), rle.read),
        Reader("plaintext", partial(locating.rows, is_last_resort=True), partial(_grid_or_pairs, grid.read)),
        Reader("coordinates", partial(locating.first_match, locating.PAIRS), coordinates.read_pairs),
    ),
    (Reader(Message("chess notation"), locating.chess_squares, lambda text, _: chess.read(text)),),
)
_LONGEST_REST = 1 << 14  # how many characters after the pattern are searched for the start of another pattern
_MOST_NOTES = 8
_JSON_WITHOUT_CELLS = re.compile(
    r"""\s*\{ (?= \s*"[^"\n]*"\s*: | \s*\}\s*\Z )                        # an object
        (?! .*? (?:grid|cells|board|pattern|rows|rle|code)"\s*:\s*[\["]  # with no key for cells
          | .*? (?:(?:\[(?:\s*+(?:[01]|true|false)\s*+,?){3,}+\] | "[-.Oo*\#X01 ]{2,}+")[\s,]*+){2} )  # and no rows""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)

_Found = tuple[Reader, Region, locating.Span]


def parse(text: str | bytes, *, substitute: Rule | None = None, sources: RuleSources = USUAL_SOURCES) -> Arrangement:
    """Read a pattern in any format.

    `substitute` is the rule that the user named. It stands in for a rule that the text names and that cannot be
    played, and tells what a grid's numbers mean if the text names no rule.
    """
    if not isinstance(text, str | bytes):
        raise LifeError("a pattern is parsed from text, not from {}", type(text).__name__)
    if isinstance(text, bytes) and bitmap.is_bitmap(text):
        return bitmap.read(text)
    with notes_collected() as notes:  # the notes reach the user only if the text is read without an error
        text, zipped_rules = unpacked(text) if isinstance(text, bytes) else (text, {})
        parts, rules = _unwrapped(decoded(text) if isinstance(text, bytes) else text)
        rules += [as_rule_file(name, cleaned(decoded(data)).lstrip()) for name, data in zipped_rules.items()]
        reading = Reading(substitute, RuleSources([*rules, *sources.texts], sources.folders))
        pattern = _read(_found(parts) or _only_a_rule(parts, rules), parts, reading)
        used = pattern.rule and pattern.rule.definition and str(pattern.rule)
        for name in {name_in(rule) or "" for rule in rules} - {used}:
            note("The rule file {} is not the pattern's rule, or only gives colours, and was left out.", quoted(name))
    for message in [*dict.fromkeys(notes)][-_MOST_NOTES:]:
        note(message)
    return pattern


def recognised(text: str) -> str | None:
    """The title of the format that the text is in, if it is in any."""
    found = _found(_unwrapped(text)[0])
    return found[0].title if found else None


def _unwrapped(text: str) -> tuple[list[Region], list[str]]:
    """Return the regions of a text, and the rule files in it.

    Rule files are taken out before markup is removed, so that they stay intact. A second search then finds any rule
    file that the markup hid, such as one in a quotation.
    """
    text, rules = without_rules(cleaned(text))
    text, quoted_rules = without_rules(without_markup(text))
    return regions(text), rules + quoted_rules


def _found(parts: Sequence[Region]) -> _Found | None:
    """Find the pattern. A pattern within a fence is preferred to any pattern outside the fences."""
    if _JSON_WITHOUT_CELLS.match(parts[0].text):
        return None
    for candidates in [part for part in parts if part.is_fenced], [part for part in parts if not part.is_fenced]:
        if found := next(filter(None, (_earliest(readers, part) for readers in _READERS for part in candidates)), None):
            return found
    return None


def _earliest(readers: Sequence[Reader], region: Region) -> _Found | None:
    found, text = None, region.text
    for reader in readers:
        if span := reader.locate(text):
            found, text = (reader, region, span), text[: span[0]]  # the other readers look only before it
    return found


def _read(found: _Found, parts: Sequence[Region], reading: Reading) -> Arrangement:
    reader, region, (start, end) = found
    text, lines_before = region.text, region.first_line + region.text.count("\n", 0, start) - 1
    reading.take_lines(text[:start], region.first_line)
    rest = re.sub(r"\A\.(?!\S)", "", text[end:])  # a sentence's full stop is no dead cell
    _take_the_rest(rest, lines_before + 1 + text.count("\n", start, end), reading, is_beside=True)
    for other in (part for part in parts if part is not region):
        _take_the_rest(other.text, other.first_line, reading, is_beside=False)
    return reading.finished(reader.read("\n" * lines_before + text[start:end], reading))


def _take_the_rest(text: str, first_line: int, reading: Reading, is_beside: bool) -> None:
    """Take the lines as remarks on the pattern, up to any second pattern and the comments just above it."""
    lines = re.compile(".+").finditer(text, 0, _LONGEST_REST)
    if other := next((line for line in lines if could_be_cells(line[0])), None):
        start = locating.comments_above(text, other.start(), ("#", "!"))
        reading.leave_out(first_line + line_at(text, start) - 1, first_line + text.rstrip().count("\n"))
        text = text[:start]
    reading.take_lines(text, first_line, is_beside)


def _only_a_rule(parts: Sequence[Region], rules: Sequence[str]) -> _Found:
    """A rule file with no pattern is read as an empty pattern under that rule."""
    if not rules or not (name := name_in(rules[0])):
        raise _nothing_found(parts)
    read_rule_file(name, rules[0])  # refuses a file that only has colours
    empty = Arrangement(CellList.empty(2), world=parse_world(name, RuleSources(rules)))
    return Reader("rule file", lambda _: None, lambda *_: empty), Region("", 1, False), (0, 0)


def _nothing_found(parts: Sequence[Region]) -> LifeError:
    if _JSON_WITHOUT_CELLS.match(parts[0].text):
        return FormatError('this is a JSON object, but it holds no pattern under a key such as "rle" or "cells"')
    for text, first_line, _ in sorted(parts, key=lambda part: not part.is_fenced):
        if first := re.search(r"^[ \t]*([^#!\s].*)", text, re.MULTILINE):
            cause = Message("{} is not RLE, plaintext or any other pattern format", quoted(first[1], 40))
            return on_line(first_line + line_at(text, first.start()) - 1, cause)
    has_comments = any(part.text.strip() for part in parts)
    return FormatError("there are only comments: the pattern is missing or cut off" if has_comments else "it is empty")
