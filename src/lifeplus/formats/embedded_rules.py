"""Finding the rule files within a pattern's file or a post.

In RLE a rule file follows the `!` unchanged, as in Golly 5. In the other formats each line of a rule file starts with
`#@`, which Golly takes for a comment.
"""

import re
from itertools import pairwise

from lifeplus.formats.prose import could_be_cells
from lifeplus.formats.text import line_end, line_start
from lifeplus.formats.wrapping import FENCE

_TAGGED = re.compile(r"#@(?<![^\n]#@)@RULE .*(?:\n#@.*)*")
_BEFORE_A_HEAD = re.compile(rf"(?:(?![#!>]).{{0,200}}(?:{FENCE.pattern}|Select all))?[ \t]*", re.IGNORECASE)
_SECTION = re.compile(r"(?:\A|\n[ \t]*)@(?:((?i:TABLE|TREE))|[A-Z]{4,})\b")
_SURE_END = re.compile(
    rf"""\n(?:\#[NOC][ ].*\n){{0,50}} [ \t]*(?: x[ ]*=[ ]*\d | \[M[23]\] | \#CXRLE | \#Life[ ] | \#MCell | 3D[ ]\w+= )
       | \n[^\#\n]*? (?P<fence>(?i-x:{FENCE.pattern}))""",
    re.VERBOSE | re.MULTILINE,
)
_VARIABLE = re.compile(r"^[ \t]*var[ \t]+([^\s={]+)", re.MULTILINE | re.IGNORECASE)
_OWN_LINE = re.compile(
    r"""[ \t]*(?: @[A-Z]{4} | var\s | (?:n_states|neighbou?rhood|symmetries|num_\w+)\s*[:=] | XPM | ".*"
                | \d++[ \t]*(?:[\d,;\#]|$) | (?:[\w{}]+[ \t]*,[ \t]*){3} )""",
    re.VERBOSE | re.IGNORECASE,
)


def without_rules(text: str) -> tuple[str, list[str]]:
    """The text with empty lines in place of any rule files, and those files."""
    if "@" not in text:
        return text, []
    rules = [re.sub("(?m)^#@", "", tagged) for tagged in _TAGGED.findall(text)]
    text = _TAGGED.sub(lambda tagged: "\n" * tagged[0].count("\n"), text)
    heads = (head.start() for head in re.finditer(r"@RULE[ \t]", text))
    starts = [start for start in heads if _BEFORE_A_HEAD.fullmatch(text, line_start(text, start), start)]
    rest = [text[: starts[0]] if starts else text]
    for start, end in pairwise([*starts, len(text)]):
        rule = _rule_file(text[start:end])
        rules.append(re.sub(r"(?m)^[ \t]+(?=@)", "", rule))
        rest += "\n" * rule.count("\n"), text[start + len(rule) : end]
    return "".join(rest), rules


def _rule_file(text: str) -> str:
    """The rule file with which the text starts.

    All the text before its last section belongs to it, even an example pattern. The last section ends at a fence
    or a pattern, and a table also ends where prose follows its last line.
    """
    *_, section = _SECTION.finditer(text)
    if end := _SURE_END.search(text, section.end()):
        text = text[: end.start("fence") if end["fence"] else end.start()]
    variables, lines = set(_VARIABLE.findall(text)), text[line_end(text, section.end()) :].split("\n")
    foreign: list[str] = []  # the last lines, from the first one that is neither the section's own nor a comment
    for line in lines:
        if _OWN_LINE.match(line) or _starts_a_transition(line, variables):
            foreign = []
        elif foreign or line.partition("#")[0].strip():
            foreign.append(line)
    return text.removesuffix("\n".join(foreign)) if section[1] or any(map(could_be_cells, foreign)) else text


def _starts_a_transition(line: str, variables: set[str]) -> bool:
    return sum(word in variables or word.isdigit() for word in line.replace(",", " ").split()[:3]) == 3
