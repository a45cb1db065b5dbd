"""Rule files that travel within a pattern's file.

In RLE the whole text follows the `!`, as Golly 5 has it. In the other formats each of its lines starts with `#@`, which
Golly takes for a comment.
"""

import re
from collections.abc import Sequence

from lifeplus.base.errors import note, quoted
from lifeplus.formats.wrapping import Region
from lifeplus.pattern import Pattern
from lifeplus.world.rules.rule_text import name_in

_TAG = "#@"
_TAGGED = re.compile(rf"^{_TAG}@RULE .*(?:\n{_TAG}(?!@RULE ).*)*", re.MULTILINE)
_PLAIN = re.compile(
    r"^[ \t]*@RULE[ \t].*(?:\n(?![ \t]*(?:@RULE[ \t]|x[ \t]*=[ \t]*\d|\[M2\]|#CXRLE)).*)*", re.MULTILINE
)


def without_rules(parts: Sequence[Region]) -> tuple[list[Region], list[str]]:
    """The regions with blank lines in place of any rule files, and those."""
    rules: list[str] = []

    def taken(found: re.Match[str]) -> str:
        rules.append(re.sub(rf"(?m)^(?:{_TAG}|[ \t]+(?=@))", "", found[0]))
        return "\n" * found[0].count("\n")

    return [
        part._replace(text=_PLAIN.sub(taken, _TAGGED.sub(taken, part.text))) if "@" in part.text else part
        for part in parts
    ], rules


def note_unused(rules: Sequence[str], pattern: Pattern) -> None:
    used = pattern.rule and pattern.rule.definition and str(pattern.rule)
    for name in {name_in(text) or "" for text in rules} - {used}:
        note(f"The rule file {quoted(name)} is not the pattern's rule, or only gives colours, and was left out.")


def tagged_lines(pattern: Pattern) -> list[str]:
    definition = pattern.rule and pattern.rule.definition
    return [_TAG + line for line in definition.rstrip().split("\n")] if definition else []
