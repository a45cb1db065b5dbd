"""The player's one script, linked from its own modules and the lab's.

The lab's modules keep their state in variables of the module, and find their elements when they load. So they are
linked inside a function, which each `<lifeplus-player>` calls once with its own host, and no two players share anything
but the modules of `_SHARED`. Only the forms of `import` and `export` that these modules use are understood, and no
string of theirs may hold what looks like a comment.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from lifeplus.render.palette import DARK, LIGHT

OWN = Path(__file__).resolve().parent
LAB = OWN.parents[1] / "lab" / "page"
_HOST, _ELEMENT, _MAIN = LAB / "js/host.js", OWN / "js/element.js", OWN / "js/main.js"
_REPLACED = {LAB / "js/net/connection.js": OWN / "js/session.js"}
_WORDS = LAB / "js/words/en.js", LAB / "js/words/ru.js"
_SHARED = (
    _ELEMENT,
    *(OWN / "js" / name for name in ("engine/stepping.js", "slices.js")),
    LAB / "js/views/cube-painter.js",
    *_WORDS,
)
_STYLES = *(LAB / "css" / name for name in ("controls.css", "stage.css", "common.css")), OWN / "player.css"

_IMPORT = re.compile(r'^import (?:\{([^}]*)\} from |\* as (\w+) from )?"([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"/\*.*?\*/|(?:^|(?<=\s))// [^\n]*", re.DOTALL)
_SPACED_MARK = re.compile(r" ?([=,;:?&|<>{}]) ?")
_PHRASE = re.compile(r'^"?([\w-]+)"?:\s*".*",\n', re.MULTILINE)


class _Module(NamedTuple):
    imports: list[tuple[str, Path]]
    """What each import binds, as a declaration spells it, and from where."""
    exports: list[str]
    body: str


def _condensed(text: str) -> str:
    """Without comments or needless blanks. A line that may hold a string or a regular expression keeps its own."""
    lines = filter(None, map(str.strip, _COMMENT.sub("", text).splitlines()))
    return "\n".join(line if re.search("[\"'`]|/[^ ]", line) else _SPACED_MARK.sub(r"\1", line) for line in lines)


@cache
def _module(path: Path) -> _Module:
    text = _COMMENT.sub("", path.read_text("utf-8"))
    imports = []
    for names, whole, address in _IMPORT.findall(text):
        source = (path.parent / address).resolve()
        imports.append((whole or "{" + "".join(names.split()) + "}", _REPLACED.get(source, source)))
    body = _EXPORT.sub("", _IMPORT.sub("", text))
    if stray := re.search(r"^(import|export)\b.*", body, re.MULTILINE):
        raise SyntaxError(f"{path.name}: cannot link {stray[0]}")
    return _Module(imports, _EXPORT.findall(text), _condensed(body))


def _needed(entries: Iterable[Path]) -> list[Path]:
    """Each after those that it imports. A cycle raises."""
    graph: dict[Path, list[Path]] = {}
    pending = list(entries)
    while pending:
        if (path := pending.pop()) not in graph:
            graph[path] = [source for _, source in _module(path).imports]
            pending += graph[path]
    return list(TopologicalSorter(graph).static_order())


def _linked(path: Path, names: dict[Path, str]) -> str:
    imports, exports, body = _module(path)
    for bound, source in imports:
        if bound[0] == "{" and (missing := set(re.findall(r"\w+", bound)) - set(_module(source).exports)):
            raise SyntaxError(f"{path.name} imports {min(missing)}, which {source.name} does not export")
    declarations = "".join(f"const {bound}={names[source]};" for bound, source in imports)
    return f"const {names[path]}=(()=>{{{declarations}\n{body}\nreturn{{{','.join(exports)}}}}})();"


def _markup() -> str:
    """Each `<!-- #id -->` of the player's own is that element of the lab's page."""
    lab = (LAB / "index.html").read_text("utf-8")

    def from_the_lab(found: re.Match[str]) -> str:
        element = re.search(rf'^( *)<(\w+) id="{found[1]}".*?^\1</\2>', lab, re.MULTILINE | re.DOTALL)
        assert element
        return re.sub("(</?)main", r"\1div", element[0].replace("icons.svg#", "#icon-"))  # the page has its own main

    own = re.sub(r"<!-- #([\w-]+) -->", from_the_lab, (OWN / "player.html").read_text("utf-8"))
    icons = (LAB / "icons.svg").read_text("utf-8").replace('id="', 'id="icon-')
    icons = icons.replace(' xmlns="http://www.w3.org/2000/svg"', ' id="icons"')
    return re.sub(r"(?s)<!--.*?-->|\n *", "", own.replace("<!-- icons -->", icons))


def _style() -> str:
    cells = f'.player {{ {LIGHT.css()} }} .player[data-theme="dark"] {{ {DARK.css()} }}'
    return " ".join(_COMMENT.sub("", "".join(path.read_text("utf-8") for path in _STYLES) + cells).split())


def _words_for(code: str, words: str) -> str:
    """The phrases that the code names, whole or as in `${player}Wins`."""
    named = set(re.findall(r"\w+", code))
    parts = [(start, end) for start, end in re.findall(r"`(\w*)\$\{[^}]*\}(\w*)`", code) if start or end]

    def is_used(name: str) -> bool:
        return name in named or any(name.startswith(start) and name.endswith(end) for start, end in parts)

    return _PHRASE.sub(lambda found: found[0] * is_used(found[1]), words)


@cache
def script() -> str:
    """It can stand in a `<script>` as it is, and may run any number of times on a page."""
    shared = _needed(_SHARED)
    own = [path for path in _needed([_MAIN]) if path not in (*shared, _HOST)]
    names = {path: f"${number}" for number, path in enumerate([_HOST, *shared, *own])}
    texts = ",".join(json.dumps(text, ensure_ascii=False) for text in (_markup(), _style()))
    linked = {path: _linked(path, names) for path in (*shared, *own)}
    code = texts + "".join(text for path, text in linked.items() if path not in _WORDS)
    linked |= {path: _words_for(code, linked[path]) for path in _WORDS}
    lines = [
        'if(!customElements.get("lifeplus-player"))(()=>{"use strict";',
        *map(linked.__getitem__, shared),
        f"{names[_ELEMENT]}.define({texts},({names[_HOST]})=>{{",
        *map(linked.__getitem__, own),
        f"return {names[_MAIN]}}})}})();",
    ]
    return "\n".join(lines)
