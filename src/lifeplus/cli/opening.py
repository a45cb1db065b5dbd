"""The options that every command with a source takes, and the pattern that they lead to."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lifeplus.cli import options

if TYPE_CHECKING:
    from lifeplus.catalogue.sources import Source
    from lifeplus.pattern import Pattern
    from lifeplus.world import WorldChoice


@dataclass(frozen=True)
class SourceOptions:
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

    def choice(self) -> "WorldChoice":
        from lifeplus.base.memory import set_memory_limit
        from lifeplus.world import WorldChoice
        from lifeplus.world.rules.rule_folders import choose_folder

        set_memory_limit(self.memory)
        choose_folder(self.rules)
        return WorldChoice.from_keywords(self.rule, self.size, self.edge, self.colours)

    def source(self, text: str, keeps_marks: bool = False) -> "Source":
        """Marks that cannot affect the live cells are dropped, unless `keeps_marks` or a rule is named."""
        from lifeplus.base.quantities import parse_count
        from lifeplus.catalogue.sources import RandomOptions, resolve, without_idle_marks
        from lifeplus.pattern.placing import placed_in

        choice, seed = self.choice(), None if self.seed is None else parse_count(self.seed, "--seed")
        found = resolve(text, choice, RandomOptions(seed, self.density, self.soup_size))
        pattern = found.pattern if keeps_marks or choice.rule else without_idle_marks(found.pattern)
        return found._replace(pattern=placed_in(pattern, choice, self.clip))

    def for_lab(self, text: str | None) -> "Pattern | None":
        """With a world but no source, an empty board."""
        from lifeplus.formats.text import encodable
        from lifeplus.pattern import Pattern
        from lifeplus.storage import CellList

        if text is not None:
            found = self.source(text, keeps_marks=True)
            is_file = found.description == text
            return replace(found.pattern, name=found.pattern.name or (encodable(Path(text).name) if is_file else None))
        choice = self.choice()
        if not any(vars(choice).values()):
            return None
        return Pattern(CellList.empty(choice.resolved().rule.dimensions), world=choice.resolved())


def with_source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Shows Typer the fields of SourceOptions in place of the command's parameter `opening`."""

    @wraps(command)
    def spread(**arguments: Any) -> Any:
        opening = SourceOptions(**{field.name: arguments.pop(field.name) for field in fields(SourceOptions)})
        return command(**arguments, opening=opening)

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "opening"]
    parameters = [*own, *inspect.signature(SourceOptions).parameters.values()]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread
