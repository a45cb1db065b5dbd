"""What a file says besides its cells. Every line that a format does not read itself comes here, and none is skipped.

A line is a comment, a setting, a statement of the rule, or prose. If it could be cells, a note names it.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import islice

from lifeplus.base.box import Point
from lifeplus.base.errors import FormatError, note, quoted
from lifeplus.formats.metadata import Comment, generation_in, integers, settings, with_comments
from lifeplus.formats.prose import could_be_cells
from lifeplus.formats.rule_mentions import Line, is_world, mentions_in, statement_in, world_or_none
from lifeplus.formats.text import read_lines
from lifeplus.position import Arrangement
from lifeplus.position.placing import moved_into
from lifeplus.world import RuleSources, World, parse_world
from lifeplus.world.rules import LIFE, Rule

_POSITION = re.compile(r"#[PR][ \t]*[-+]?\d+[ \t,]+[-+]?\d+")
_RULE_TAG = re.compile(r"#[rR](?:[ \t]+\S|[bB]\d)")
_COMMENT_TAG = re.compile(r"#(?:([NO])(?=\s)|[CcD](?![a-z]+\b))?\s*")
_SCRIPT_THAT_EDITS = re.compile(r"\b(PASTE|RANDOMIZE|KILLGLIDERS)\b")
_PROSE_LINE = re.compile(r"^[ \t]*+(?!#C|!)\S", re.MULTILINE)
_MOST_PROSE_LINES = 10_000
_MOST_COMMENTS_SEARCHED = 200
_MOST_RULES_NOTED = 3


class Reading:
    """The state of reading one text. `substitute` is the rule that the user named, if any."""

    def __init__(self, substitute: Rule | None, sources: RuleSources) -> None:
        self.sources = sources
        self.comments: list[Comment] = []
        self.position: Point | None = None
        self.generation = 0
        self.world: World | None = None
        self.default_world: World | None = None
        """The world that the format implies, if the file names no rule."""
        self._substitute = substitute
        self._statements: list[Line] = []
        self._prose: list[Line] = []
        self._mentions: list[Line] = []
        self._stray_cells: list[int] = []

    def note_settings(self, unknown: Collection[str], number: int) -> None:
        if unknown:
            note(f"Line {number} has the setting {quoted(min(unknown))}, which was left out.")

    def leave_out(self, first_line: int, last_line: int) -> None:
        """Record lines that could hold cells, but are not the pattern's."""
        self._stray_cells = [min([first_line, *self._stray_cells]), max([last_line, *self._stray_cells])]

    def playable(self, text: str) -> str:
        """The file's world string. If its rule cannot be played, the substitute takes that rule's place."""
        if self._substitute is None or is_world(text, self.sources):
            return text
        note(f"The file's rule {quoted(text)} cannot be played, so {self._substitute} stands in for it.")
        _, colon, board = text.partition(":")
        whole = f"{self._substitute}{colon}{board}"
        return whole if is_world(whole, self.sources) else str(self._substitute)

    def state_rule(self, text: str) -> None:
        """Take the rule that the format gives in its own place for one. It comes before a rule stated anywhere else."""
        world = parse_world(self.playable(text), self.sources)
        if self.world and world != self.world:
            raise FormatError(f"the file names two rules, {self.world} and {world}")
        self.world = world

    def take_lines(self, text: str, first_line: int, is_beside: bool = True) -> None:
        if next(islice(_PROSE_LINE.finditer(text), _MOST_PROSE_LINES, None), None):
            raise FormatError(f"there are over {_MOST_PROSE_LINES:,} lines of words around the pattern")
        read_lines(text, partial(self.take, is_beside=is_beside), first_line)

    def take(self, line: str, number: int, is_beside: bool = True) -> None:
        """Take a line that is not a part of the cells. Only if no fence parts it from them is it kept as a comment."""
        if not (line := line.strip()):
            return
        if could_be_cells(line):
            self.leave_out(number, number)
        elif is_beside and line.startswith("#"):
            self._take_tagged(line, number)
        elif is_beside and line.startswith("!"):
            self.comments.append(Comment(number, line[1:].strip()))
        elif statement := statement_in(line):
            self._statements.append((number, statement))
        else:
            self._prose.append((number, line))
            if is_beside and any(map(str.isalnum, line)):
                self.comments.append(Comment(number, line, "C"))

    def _take_tagged(self, line: str, number: int) -> None:
        if line.upper().startswith("#CXRLE"):
            keys = settings(line)
            self.position = integers(keys, "pos", "0,0") if "pos" in keys else self.position
            self.generation = generation_in(keys) or self.generation
            self.note_settings(keys.keys() - {"pos", "gen", "lifeplus"}, number)
        elif _POSITION.fullmatch(line):
            note(f"Line {number} gives a position, which was left out, as Golly leaves it.")
        elif _RULE_TAG.match(line):
            self._statements.append((number, line[2:].strip()))
        elif tag := _COMMENT_TAG.match(line):
            self.comments.append(Comment(number, line[tag.end() :], tag[1] or "C"))

    def rule(self) -> Rule | None:
        """The rule that says what the cells' states mean: the file's own, or else the user's."""
        self._choose_world()
        return self.world.rule if self.world else self._substitute

    def _choose_world(self) -> None:
        """If the format gave no rule, take the first line that only states one, or else the first such comment."""
        if self.world is None and self._statements:
            number, text = self._statements.pop(0)
            read_lines(text, lambda rule, _: self.state_rule(rule), number)
        if self.world is None:
            comments = [(number, text) for number, text, _ in self.comments[:_MOST_COMMENTS_SEARCHED]]
            stated = [(number, rule) for number, text in comments if (rule := statement_in(text))]
            self._mentions = [*stated, *mentions_in(comments, self.sources)]
            self.world = (stated and world_or_none(stated[0][1], self.sources)) or self.default_world

    def finished(self, pattern: Arrangement) -> Arrangement:
        """The pattern with all that the file says of it."""
        self.world = pattern.world or self.world
        self._choose_world()
        if self.world and pattern.dimensions > self.world.rule.dimensions:
            raise FormatError("the pattern is solid, but its world is flat")
        pattern = replace(with_comments(pattern, self.comments), generation=self.generation)
        if self.world and (pattern.world is None or pattern.dimensions < self.world.rule.dimensions):
            pattern = moved_into(pattern, self.world)
        self._note_cells_left_out(pattern)
        self._note_other_rules()
        return pattern

    def _note_cells_left_out(self, pattern: Arrangement) -> None:
        if self._stray_cells:
            first, last = self._stray_cells
            note(
                f"Line {first} looks like another pattern, and was left out."
                if first == last
                else f"Lines {first} to {last} hold what looks like another pattern, and that was left out."
            )
        script = " ".join([*pattern.comments, *(text for _, text in self._prose)]).partition("[[")[2]
        if command := _SCRIPT_THAT_EDITS.search(script):
            note(f"The file's LifeViewer script uses {command[1]}, which changes the cells, and was not run.")

    def _note_other_rules(self) -> None:
        named = [*self._statements, *mentions_in(self._prose, self.sources), *self._mentions][:_MOST_COMMENTS_SEARCHED]
        for number, text in [line for line in named if self._differs(line[1])][:_MOST_RULES_NOTED]:
            note(f"Line {number} names the rule {quoted(text)}, which was not taken as the pattern's.")

    def _differs(self, text: str) -> bool:
        """Whether a world string names another rule than the pattern's, colours and marks aside, or another board."""
        other, rule = world_or_none(text, self.sources), self.world.rule.uncoloured.unmarked if self.world else LIFE
        return not other or other.rule.uncoloured.unmarked != rule or bool(other.space.edge and other != self.world)
