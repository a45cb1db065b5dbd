"""What a file says besides its cells. Every line that a format does not take itself comes here, and none is skipped.

A line is a comment, a setting, a statement of the rule, or prose. What looks like a rule or like cells is never prose:
it is used, or a note names it.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from lifeplus.base.errors import FormatError, LifeError, note, quoted
from lifeplus.formats.metadata import Metadata, generation_in, integers, settings
from lifeplus.formats.rule_mentions import is_world, mentions_in, statement_in, world_or_none
from lifeplus.formats.text import check_lines
from lifeplus.pattern import Pattern
from lifeplus.pattern.placing import moved_into
from lifeplus.world import RuleSources, World, parse_world
from lifeplus.world.rules import LIFE, Rule

_POSITION = re.compile(r"#[PR][ \t]*[-+]?\d+[ \t,]+[-+]?\d+")
_SCRIPT_THAT_EDITS = re.compile(r"\b(PASTE|RANDOMIZE|KILLGLIDERS)\b")
_KNOWN_SETTINGS = {"pos", "gen", "lifeplus"}
_MOST_PROSE_LINES = 10_000
_MOST_COMMENTS_SEARCHED = 200
_MOST_NOTES = 5


class Reading:
    """`substitute` stands in for a rule that the file names and that is not known."""

    def __init__(self, looks_like_cells: Callable[[str], bool], substitute: Rule | None, sources: RuleSources) -> None:
        self.sources = sources
        self.metadata = Metadata()
        self.settings: dict[str, str] = {}
        """Those of `#CXRLE` lines."""
        self.world: World | None = None
        self.default_world: World | None = None
        """What the file implies, if it names no rule."""
        self._looks_like_cells, self._substitute = looks_like_cells, substitute
        self._statements: list[tuple[int, str]] = []
        self._prose: list[tuple[int, str]] = []
        self._comments: list[tuple[int, str]] = []
        self._stray_cells: list[int] = []
        self._prose_lines = 0
        self._notes: list[str] = []

    def note(self, message: str) -> None:
        """It is told only if the file is read."""
        self._notes.append(message)

    def leave_out(self, first_line: int, last_line: int) -> None:
        """They hold cells, but not the pattern's."""
        self._stray_cells = [min([first_line, *self._stray_cells]), max([last_line, *self._stray_cells])]

    def playable(self, text: str) -> str:
        """The file's world string, or the same with the substitute for its rule."""
        if self._substitute is None or is_world(text, self.sources):
            return text
        self.note(f"The file's rule {quoted(text)} cannot be played, so {self._substitute} stands in for it.")
        _, colon, board = text.partition(":")
        whole = f"{self._substitute}{colon}{board}"
        return whole if is_world(whole, self.sources) else str(self._substitute)

    def state_rule(self, text: str) -> None:
        """In the format's own place for it, which comes before any other."""
        world = parse_world(self.playable(text), self.sources)
        if self.world and world != self.world:
            raise FormatError(f"the file names two rules, {self.world} and {world}")
        self.world = world

    def take_lines(self, text: str, first_line: int, keeps_prose: bool) -> None:
        check_lines(text)
        for number, line in enumerate(text.split("\n"), first_line):
            self._prose_lines += bool(line.strip()) and not line.startswith(("#C", "!"))
            if self._prose_lines > _MOST_PROSE_LINES:
                raise FormatError(
                    f"line {number}: there are over {_MOST_PROSE_LINES:,} lines of words around the pattern"
                )
            try:
                self.take(line.strip(), number, keeps_prose)
            except LifeError as error:
                raise FormatError(f"line {number}: {error}") from None

    def take(self, line: str, number: int, keeps_prose: bool = True) -> None:
        if not line:
            return
        if self._looks_like_cells(line) and not statement_in(line, self.sources):
            self.leave_out(number, number)
        elif keeps_prose and line.startswith("#"):
            self._take_tagged(line, number)
        elif keeps_prose and line.startswith("!"):
            self.metadata.add_labelled(line[1:])
            self.look_into_comment(line[1:], number)
        elif statement := statement_in(line, self.sources):
            self._statements.append((number, statement))
        else:
            self._prose.append((number, line))
            if keeps_prose and any(map(str.isalnum, line)):
                self.metadata.add("C", line)

    def _take_tagged(self, line: str, number: int) -> None:
        if line.upper().startswith("#CXRLE"):
            self.settings.update(keys := settings(line))
            integers(keys, "pos", "0,0"), generation_in(keys)  # checked here, where the line is known
            if unknown := keys.keys() - _KNOWN_SETTINGS:
                self.note(f"Line {number} has the setting {quoted(min(unknown))}, which was left out.")
        elif _POSITION.fullmatch(line):
            self.note(f"Line {number} gives a position, which was left out, as Golly leaves it.")
        elif re.match(r"#[rR][ \t]+\S|#[rR][bB]\d", line):
            self._statements.append((number, line[2:].strip()))
        else:
            self.metadata.add_hash_line(line)
            self.look_into_comment(re.sub(r"^#([A-Za-z]\b)?", "", line), number)

    def look_into_comment(self, comment: str, number: int) -> None:
        """Formats with no place for a rule often have it in a comment."""
        if len(self._comments) < _MOST_COMMENTS_SEARCHED:
            self._comments.append((number, comment.strip()))

    def finished(self, pattern: Pattern) -> Pattern:
        self.world = pattern.world or self.world
        self._choose_rule()
        if self.world and pattern.dimensions > self.world.rule.dimensions:
            raise FormatError("the pattern is solid, but its world is flat")
        pattern = replace(pattern, **self.metadata.fields())
        if self.world and (pattern.world is None or pattern.dimensions < self.world.rule.dimensions):
            pattern = moved_into(pattern, self.world)
        if self._stray_cells:
            first, last = self._stray_cells
            self.note(
                f"Line {first} looks like another pattern, and was left out."
                if first == last
                else f"Lines {first} to {last} hold what looks like another pattern, and that was left out."
            )
        script = " ".join(pattern.comments).partition("[[")[2]
        if command := _SCRIPT_THAT_EDITS.search(script):
            self.note(f"The file's LifeViewer script uses {command[1]}, which changes the cells, and was not run.")
        for message in [*dict.fromkeys(self._notes)][-_MOST_NOTES:]:
            note(message)
        return pattern

    def _choose_rule(self) -> None:
        """A line that only states a rule counts if the format gave none, and after that a comment that does."""
        if self.world is None and self._statements:
            number, text = self._statements.pop(0)
            try:
                self.state_rule(text)
            except LifeError as error:
                raise FormatError(f"line {number}: {error}") from None
        doubtful = [*self._statements, *mentions_in(self._prose, self.sources)]
        if self.world is None:
            doubtful += mentions_in(self._comments, self.sources)
            statements = [
                (number, said) for number, comment in self._comments if (said := statement_in(comment, self.sources))
            ]
            doubtful += statements
            if stated := next((text for _, text in statements if is_world(text, self.sources)), None):
                self.state_rule(stated)
        self.world = self.world or self.default_world
        rule = self.world.rule.uncoloured.unmarked if self.world else LIFE
        for number, text in doubtful[: 20 * _MOST_NOTES]:
            other = world_or_none(text, self.sources)
            if other is None or other.rule.uncoloured.unmarked != rule or (other.space.edge and other != self.world):
                self.note(f"Line {number} names the rule {quoted(text)}, which was not taken as the pattern's.")
