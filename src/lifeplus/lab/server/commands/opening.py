"""Commands that bring in a pattern: from the library, a file, text, a formula, a link or an autosave."""

from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Base64Bytes, Field

from lifeplus import formats, sources
from lifeplus.base.errors import LifeError, note, notes_collected, quoted
from lifeplus.formats import bitmap
from lifeplus.formats.text import cleaned, decoded
from lifeplus.lab.server import guide
from lifeplus.lab.server.commands.tab import BackgroundJob, Cell, Line, Tab, command
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import Scene, documents, editing, worlds
from lifeplus.lab.workbench.scene import PasteMode
from lifeplus.position import Arrangement, without_marks
from lifeplus.world import RuleSources, WorldChoice
from lifeplus.world.rules.rule_text import as_rule_file

_WELCOME = "gosper-glider-gun"


class File(NamedTuple):
    name: Line
    data: Base64Bytes


@command
def welcome(tab: Tab, play: bool) -> None:
    """Open the first scene of a tab that has no autosave."""
    tab.bench.open(tab.start()) if tab.start else library(tab, _WELCOME, play)
    tab.bench.history.past.clear()


@command
def restore(tab: Tab, document: str, viewpoint: Json | None = None) -> None:
    tab.bench.open(documents.from_document(document, viewpoint))
    tab.bench.history.past.clear()


@command
def open_link(tab: Tab, document: str, afresh: bool = False, viewpoint: Json | None = None) -> None:
    """Open a document. `afresh` clears the undo history, so that a journal sent next cannot undo past this save."""
    restore(tab, document, viewpoint) if afresh else tab.bench.open(documents.from_document(document, viewpoint))


@command
def fingerprint(tab: Tab, document: str) -> BackgroundJob:
    """Return the fingerprint that a document would be saved with, so that the page can see if it has that drawing."""

    def found() -> Json:
        with notes_collected():  # opening the document gives these notes
            return {"fingerprint": documents.fingerprint(documents.to_document(documents.from_document(document)))}

    return found


@command
def know_rules(tab: Tab, texts: list[str]) -> None:
    """Take back the `ruleFiles` of an earlier connection."""
    for text in reversed(texts):
        tab.remember(text)


@command
def library(tab: Tab, name: Line, play: bool, seed: Annotated[int, Field(ge=0, lt=2**64)] | None = None) -> None:
    source = _named(name, seed)
    pattern = source.pattern
    if source.seed is not None:
        pattern = replace(pattern, comments=(*pattern.comments, f"seed {source.seed}"))
    tab.bench.open(Scene.of(pattern, pattern.name), play)


@command
def open_file(tab: Tab, data: Base64Bytes, name: Line, rule_files: tuple[File, ...] = ()) -> None:
    """Open a file. The rule files that came with it become known, and change no drawing."""
    if bitmap.is_bitmap(data) and bitmap.has_coloured_background(data):
        raise LifeError(
            "this is a picture to look at, and its cells cannot be read back; "
            "a bitmap opens if its background is white or clear"
        )
    rules = [_rule_text(file) for file in rule_files]
    text = _rule_text(File(name, data)) if name.endswith((".table", ".tree")) else data
    pattern = formats.parse(text, sources=RuleSources([*rules, *tab.rule_files]))
    for rule in rules:
        tab.remember(rule)
    _open(tab, replace(pattern, name=pattern.name or (name if pattern.population else None)))


@command
def open_text(tab: Tab, text: str) -> None:
    _open(tab, formats.parse(text, sources=tab.rule_sources))


@command
def guide_step(tab: Tab, step: Line) -> None:
    tab.bench.open(guide.scene_of(step))


@command
def leave_guide(tab: Tab) -> None:
    """Make a lesson's board an ordinary one, on which even a small edit is the user's own work."""
    tab.bench.adjust(lambda scene: replace(scene, guide_step=None))


@command
def formula(tab: Tab, text: str, play: bool) -> None:
    tab.bench.open(Scene.of_formula(text), play)


@command
def paste(
    tab: Tab,
    centre: Cell,
    text: str | None = None,
    name: Line | None = None,
    anyway: bool = False,
    mode: PasteMode | None = None,
) -> Json:
    """Paste text, or a pattern of the library.

    A pattern of another rule is pasted only with `anyway`, so that the page can first ask the user.
    """
    scene = tab.bench.scene
    scene.check_editable()
    pattern = _named(name, None).pattern if name else formats.parse(text or "", sources=tab.rule_sources)
    if pattern.rule and pattern.rule.definition and not pattern.population:
        _open(tab, pattern)
        return {"pasted": True}
    if scene.is_edited and (live := without_marks(pattern)) is not pattern and live.rule == scene.world.rule:
        pattern = live
        note("The marks were dropped, and the live cells kept.")
    fits = editing.can_take(scene, pattern) and (pattern.dimensions == 2 or len(centre) == 3)
    if not (fits and (anyway or editing.has_same_rule(scene, pattern))):
        return {"pasted": False, "fits": fits}
    tab.bench.pause()
    tab.bench.edit(lambda scene: editing.pasted(scene, pattern, centre, mode))
    return {"pasted": True}


def _open(tab: Tab, pattern: Arrangement) -> None:
    """Open a pattern. A rule file has no cells, so its rule is given to a copy of the user's drawing."""
    scene, rule = tab.bench.scene, pattern.rule
    if rule and rule.definition and not pattern.population and scene.is_edited and scene.now.dimensions == 2:
        choice = WorldChoice(rule, colours=1)
        if rule != scene.world.rule:
            tab.bench.edit(lambda scene: worlds.in_world(scene, choice, clip=False).as_fork_of(scene, is_copy=True))
    else:
        tab.bench.open(Scene.of(pattern))


def _rule_text(file: File) -> str:
    return as_rule_file(file.name.rpartition(".")[0], cleaned(decoded(file.data)).lstrip())


def _named(name: str, seed: int | None) -> sources.Source:
    source = sources.named(name, WorldChoice(), sources.RandomOptions(seed))
    if source is None:
        raise LifeError("the library has no {}", quoted(name))
    return source
