"""The layout of a rule file: a first line that gives its name, and then sections that each start with `@`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from lifeplus.base.errors import RuleError

MAX_RULE_BYTES = 8 << 20
NAME = r"[^\s:\0.][^\s:\0]{0,199}"
_RESTART_COUNT = "#line 1"
"""A comment that we put before the text of a `.table` or `.tree` file, so that errors give that file's line numbers."""
_FIRST_SETTING = re.compile(
    r"(?:[ \t\r]*(?:#.*)?\n)*+[ \t]*(?:(?P<of_tree>num_(?:states|neighbors|nodes))|n_states|neighbou?rhood)[ \t]*[:=]",
    re.IGNORECASE,
)

Line = tuple[int, str]
"""A line's number, and its text without any comment."""
Section = re.Match[str]
"""It has the groups `name`, `words` (the rest of the heading) and `body`."""


def name_in(text: str) -> str | None:
    """The name that the first line of a rule file gives."""
    head = re.match(rf"@RULE[ \t]+({NAME})(?!\S)", text)
    return head[1] if head else None


def find_section(text: str, *names: str) -> Section | None:
    """The first section with one of those names. A sentence that starts with such a name is the last choice."""
    heading = rf"^@(?P<name>{'|'.join(names)})(?![^\s#])(?P<words>[^#\n]*).*"
    return max(re.finditer(rf"(?im){heading}(?P<body>(?:\n(?!@).*)*+)", text), key=_signs_of_a_section, default=None)


def _signs_of_a_section(section: Section) -> tuple[bool, bool]:
    """Whether it starts as a table or a tree does, and whether its name is alone on its line."""
    return bool(_FIRST_SETTING.match(section["body"])), not section["words"].strip()


def has_transitions(text: str) -> bool:
    """Whether a rule file has a table or a tree. A file with neither only gives colours to another rule."""
    section = find_section(text, "TABLE", "TREE")
    return section is not None and any(_signs_of_a_section(section))


def numbered_lines(section: Section) -> list[Line]:
    """The lines of a section that are not blank or comments."""
    restarts = section["body"].startswith(f"\n{_RESTART_COUNT}\n")
    heading_number = -1 if restarts else section.string.count("\n", 0, section.start()) + 1
    lines = (line.partition("#")[0].strip() for line in section["body"].split("\n"))
    return [(number, line) for number, line in enumerate(lines, heading_number) if line]


@contextmanager
def at_line(number: int) -> Iterator[None]:
    """Add the line's number to any error that is raised within."""
    try:
        yield
    except RuleError as error:
        raise RuleError("line {}: {}", number, error) from None


def as_rule_file(name: str, text: str) -> str:
    """The text as a `.rule` file holds it. A `.table` or `.tree` file lacks the rule's name and the heading."""
    text = re.sub(r"(?m)^[ \t]+(?=@[A-Z]+\b)", "", text)
    if not has_transitions(text) and (setting := _FIRST_SETTING.match(text)):
        text = f"@{'TREE' if setting['of_tree'] else 'TABLE'}\n{_RESTART_COUNT}\n{text}"
    return text if text.startswith("@RULE") else f"@RULE {name}\n{text}"


def check_size(size: int) -> None:
    if size > MAX_RULE_BYTES:
        raise RuleError("its rule file is over the limit of 8 MB")
