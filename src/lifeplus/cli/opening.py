"""The options that every command with a source takes, and the pattern that they lead to."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lifeplus.cli import options

if TYPE_CHECKING:
    from lifeplus.lab.workbench import Scene
    from lifeplus.position import Arrangement
    from lifeplus.sources import Source
    from lifeplus.world import WorldChoice


@dataclass(frozen=True)
class SourceOptions:
    """Its methods import the library only when they run, so that `--help` is quick."""

    rule: options.Rule = None
    size: options.Size = None
    edge: options.Edge = None
    colours: options.Colours = None
    clip: options.Clip = False
    seed: options.Seed = None
    density: options.Density = None
    soup_size: options.SoupSize = None
    memory: options.Memory = None
    rules: options.Rules = None

    def apply(self) -> "WorldChoice":
        """Set the memory limit and the folder of rules, and return the world that the options ask for."""
        from lifeplus.base.memory import set_memory_limit
        from lifeplus.world import WorldChoice
        from lifeplus.world.rules.rule_sources import choose_folder

        set_memory_limit(self.memory)
        choose_folder(self.rules)
        return WorldChoice.from_keywords(self.rule, self.size, self.edge, self.colours)

    def source(self, text: str, keeps_marks: bool = False) -> "Source":
        """Open a source. Marks that cannot affect live cells are dropped, unless `keeps_marks` or a rule is named."""
        from lifeplus.position.placing import placed_in
        from lifeplus.sources import RandomOptions, Source, resolve, without_idle_marks

        choice = self.apply()
        if saved := _saved_scene(text):
            found = Source(saved().now, text)
        else:
            found = resolve(text, choice, RandomOptions(self.seed, self.density, self.soup_size))
        pattern = found.pattern if keeps_marks or choice.rule else without_idle_marks(found.pattern)
        return found._replace(pattern=placed_in(pattern, choice, self.clip))

    def unplaced(self, text: str) -> "Arrangement":
        """Open a source, and leave it in whatever world it states, since another source may decide the rule."""
        from lifeplus.sources import RandomOptions, resolve

        return resolve(text, self.apply(), RandomOptions()).pattern

    def for_lab(self, text: str | None) -> "Callable[[], Scene] | None":
        """Return a function that makes each new tab's scene. With a world but no source, that is an empty board."""
        from lifeplus.formats.text import encodable
        from lifeplus.lab.workbench import Scene
        from lifeplus.position import Arrangement
        from lifeplus.storage import CellList

        choice = self.apply()
        names_a_world = any(vars(choice).values())
        if text is None:
            world = choice.resolved()
            empty = Arrangement(CellList.empty(world.rule.dimensions), world=world)
            return partial(Scene.of_source, empty) if names_a_world else None
        found = self.source(text, keeps_marks=True)
        if not names_a_world and (saved := _saved_scene(text)):
            return saved
        file_name = encodable(Path(text).name) if found.description == text else None
        return partial(Scene.of_source, replace(found.pattern, name=found.pattern.name or file_name))


def _saved_scene(name: str) -> "Callable[[], Scene] | None":
    """If the lab saved that file, return a function that opens it."""
    from lifeplus.lab.document_files import document_in

    if (document := document_in(name)) is None:
        return None
    from lifeplus.lab.workbench.documents import SavedFile

    return SavedFile(document)


def with_source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Show Typer the fields of SourceOptions in place of the command's parameter `opening`."""

    @wraps(command)
    def spread(**arguments: Any) -> Any:
        opening = SourceOptions(**{field.name: arguments.pop(field.name) for field in fields(SourceOptions)})
        return command(**arguments, opening=opening)

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "opening"]
    parameters = [*own, *inspect.signature(SourceOptions).parameters.values()]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread
