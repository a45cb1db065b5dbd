"""What a file says besides its cells. Every line that a format does not read itself comes here, and none is skipped.

A line is a comment, a setting, a statement of the rule, or prose. If it could be cells, a note names it.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import islice

from lifeplus.base.errors import FormatError, Message, note, quoted
from lifeplus.base.quantities import MAX_COUNT_DIGITS
from lifeplus.formats.metadata import EXTENSION_VERSION
from lifeplus.formats.prose import could_be_cells
from lifeplus.formats.rule_mentions import Line, mentions_in, statement_in, world_or_none
from lifeplus.formats.text import read_lines
from lifeplus.position import Arrangement, moved_into
from lifeplus.world import LIFE, Rule, RuleSources, World, parse_world

_PROSE_LINE = re.compile(r"^[ \t]*+(?!#C|!)\S", re.MULTILINE)
_LONG_RANGE_WITH_MARKS = re.compile(r"R\d+,.*(History|Super)\s*", re.IGNORECASE)
"""The cells of such a rule are read under Life with the same marks, and then converted to the user's rule."""
_MOST_PROSE_LINES, _MOST_COMMENTS_SEARCHED, _MOST_RULES_NOTED = 10_000, 200, 3


@dataclass
class Reading:
    """All that is known so far of the text that is being read."""

    substitute: Rule | None
    """The rule that the user named."""
    sources: RuleSources
    world: World | None = None
    position: tuple[int, ...] | None = None
    generation: int = 0
    comments: list[tuple[int, str, str]] = field(default_factory=list)
    """Each comment is its line's number, its text and a tag: N for a name, O for an author, and C for the rest."""
    _statements: list[Line] = field(default_factory=list)
    _prose: list[Line] = field(default_factory=list)
    _rules_in_comments: list[Line] = field(default_factory=list)
    _stray_lines: list[int] = field(default_factory=list)

    def leave_out(self, *numbers: int) -> None:
        """Record the numbers of lines that could hold cells, but are not the pattern's."""
        self._stray_lines = [min([*numbers, *self._stray_lines]), max([*numbers, *self._stray_lines])]

    def leave_out_prose(self, cells: str) -> None:
        """Record as left out each line of prose in which the regular expression `cells` finds a match."""
        for number in (number for number, line in self._prose if re.search(cells, line)):
            self.leave_out(number)

    def playable(self, text: str) -> str:
        """The file's world string. If its rule cannot be played, the substitute takes that rule's place."""
        if self.substitute is None or world_or_none(text, self.sources):
            return text
        note("The file's rule {} cannot be played, so {} stands in for it.", quoted(text), self.substitute)
        rule, colon, board = text.partition(":")
        marked = _LONG_RANGE_WITH_MARKS.fullmatch(rule)
        stand_in = f"Life{marked[1]}" if marked else str(self.substitute)
        whole = f"{stand_in}{colon}{board}"
        return whole if world_or_none(whole, self.sources) else stand_in

    def state_rule(self, text: str) -> None:
        """Take the rule from the format's own field for a rule. It overrides a rule that is stated anywhere else."""
        world = parse_world(self.playable(text), self.sources)
        if self.world and world != self.world:
            raise FormatError("the file names two rules, {} and {}", self.world, world)
        self.world = world

    def add_comment(self, text: str, number: int) -> None:
        """Take a comment. A label `Name:` or `Author:` at its start makes it the pattern's name or author."""
        if label := re.match(r"(?i)(?:(name)|author)\s*:\s*", text):
            self.comments.append((number, text[label.end() :], "N" if label[1] else "O"))
        else:
            self.comments.append((number, text, "C"))

    def take_lines(self, text: str, first_line: int, is_beside: bool = True) -> None:
        if next(islice(_PROSE_LINE.finditer(text), _MOST_PROSE_LINES, None), None):
            raise FormatError("there are over {:,} lines of words around the pattern", _MOST_PROSE_LINES)
        read_lines(text, lambda line, number: self.take(line, number, is_beside) if line else None, first_line)

    def take(self, line: str, number: int, is_beside: bool = True) -> None:
        """Take a line that is not cells. Only a line that `is_beside` them, with no fence between, can be a comment."""
        line = line.strip()
        if could_be_cells(line):
            self.leave_out(number)
        elif is_beside and line.startswith("#"):
            self._take_tagged(line, number)
        elif is_beside and line.startswith("!"):
            self.add_comment(line[1:].strip(), number)
        elif statement := statement_in(line, self.sources):
            self._statements.append((number, statement))
        elif any(map(str.isalnum, line)):
            self._prose.append((number, line))
            if is_beside:
                self.comments.append((number, line, "C"))

    def _take_tagged(self, line: str, number: int) -> None:
        if line.upper().startswith("#CXRLE"):
            keys = settings(line)
            self.position = integers(keys, "pos", "0,0") if "pos" in keys else self.position
            self.generation = generation_in(keys) or self.generation
            note_settings(keys.keys() - {"pos", "gen", "lifeplus"}, number)
        elif re.fullmatch(r"#[PR][ \t]*[-+]?\d+[ \t,]+[-+]?\d+", line):
            note("Line {} gives a position, which was left out, as Golly leaves it.", number)
        elif re.match(r"#[rR](?:[ \t]+\S|[bB]\d)", line):
            self._statements.append((number, line[2:].strip()))
        elif tag := re.match(r"#(?:([NO])(?=\s)|[CcD](?![a-z]+\b))?\s*", line):
            self.comments.append((number, line[tag.end() :], tag[1] or "C"))

    def rule(self) -> Rule | None:
        """Choose the file's rule, and return it. If the file names no rule, return the user's.

        The format's own field comes first, then a line that only states a rule, and then a comment that only does so.
        """
        if self.world is None and self._statements:
            number, text = self._statements.pop(0)
            read_lines(text, lambda rule, _: self.state_rule(rule), number)
        if self.world is None:
            comments = self.comments[:_MOST_COMMENTS_SEARCHED]
            plain = [(number, text) for number, text, tag in comments if tag == "C"]
            stated = [(number, rule) for number, text in plain if (rule := statement_in(text, self.sources))]
            self._rules_in_comments = [*stated, *mentions_in([comment[:2] for comment in comments], self.sources)]
            self.world = world_or_none(stated[0][1], self.sources) if stated else None
        return self.world.rule if self.world else self.substitute

    def finished(self, pattern: Arrangement) -> Arrangement:
        """Return the pattern with its rule, generation and comments, and give a note for whatever was left out."""
        self.world = pattern.world or self.world
        self.rule()
        if self.world and pattern.dimensions > self.world.rule.dimensions:
            raise FormatError("the pattern is 3D, but its rule is 2D")
        pattern = replace(self._with_comments(pattern), generation=self.generation)
        if self.world and (pattern.world is None or pattern.dimensions < self.world.rule.dimensions):
            pattern = moved_into(pattern, self.world)
        self._note_cells_left_out(pattern)
        self._note_other_rules()
        return pattern

    def _with_comments(self, pattern: Arrangement) -> Arrangement:
        """The pattern with the first name, the first author, and all else as its comments."""
        titles: dict[str, str] = {}
        others = []
        for _, text, tag in sorted(self.comments, key=lambda comment: comment[0]):
            if tag != "C" and text and tag not in titles:
                titles[tag] = text
            else:
                others.append(text)
        return replace(pattern, name=titles.get("N"), author=titles.get("O"), comments=tuple(others))

    def _note_cells_left_out(self, pattern: Arrangement) -> None:
        if self._stray_lines:
            first, last = self._stray_lines
            note(
                Message("Line {} looks like another pattern, and was left out.", first)
                if first == last
                else Message("Lines {} to {} hold what looks like another pattern, and that was left out.", first, last)
            )
        script = " ".join([*pattern.comments, *(text for _, text in self._prose)]).partition("[[")[2]
        if command := re.search(r"\b(?:PASTE|RANDOMIZE|KILLGLIDERS)\b", script):
            note("The file's LifeViewer script uses {}, which changes the cells, and was not run.", command[0])

    def _note_other_rules(self) -> None:
        named = [*self._statements, *mentions_in(self._prose, self.sources), *self._rules_in_comments]
        others = [(number, text) for number, text in named[:_MOST_COMMENTS_SEARCHED] if self._is_another_world(text)]
        for number, text in others[:_MOST_RULES_NOTED]:
            note("Line {} names the rule {}, which was not taken as the pattern's.", number, quoted(text))

    def _is_another_world(self, text: str) -> bool:
        """Whether a world string names another rule than the pattern's, colours and marks aside, or another board."""
        other, rule = world_or_none(text, self.sources), self.world.rule.uncoloured.unmarked if self.world else LIFE
        return not other or other.rule.uncoloured.unmarked != rule or bool(other.space.edge and other != self.world)


def settings(line: str) -> dict[str, str]:
    """The `key=value` pairs of a line, with keys in lower case. A file of a later version of ours is refused."""
    pairs = re.findall(r"\b(\w+)=(\S*)", re.sub(r" ?([=,]) ?", r"\1", " ".join(line.split())))
    keys = {key.lower(): value for key, value in pairs}
    if integers(keys, "lifeplus", "1")[0] > EXTENSION_VERSION:
        raise FormatError("this file was written by a newer lifeplus; upgrade to open it")
    return keys


def note_settings(unknown: Collection[str], number: int) -> None:
    if unknown:
        note("Line {} has the setting {}, which was left out.", number, quoted(min(unknown)))


def integers(keys: dict[str, str], key: str, default: str) -> tuple[int, ...]:
    """The whole numbers of a setting, which must have as many as `default` has."""
    text = keys.get(key, default)
    number = rf"[-+]?[0-9]{{1,{MAX_COUNT_DIGITS + 1}}}"
    if not re.fullmatch(",".join([number] * (default.count(",") + 1)), text):
        raise FormatError("{} should look like {}, not {}", key, default, quoted(text))
    return tuple(map(int, text.split(",")))


def generation_in(keys: dict[str, str]) -> int:
    (generation,) = integers({"gen": keys.get("gen", "0").replace(",", "")}, "gen", "0")
    if generation < 0:
        raise FormatError("the generation must be 0 or more, not {}", generation)
    return generation
