"""A laboratory for Conway's Game of Life and its relatives. The names here are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lifeplus.arrays import step
    from lifeplus.base.errors import DiskFullError, FormatError, LifeError, MemoryLimitError, RuleError
    from lifeplus.base.memory import set_memory_limit
    from lifeplus.game import Game
    from lifeplus.identification import Report, Role, Salvo, Statistics, Stream, Synthesis, identify, synthesis
    from lifeplus.pattern import Pattern, Piece
    from lifeplus.search import Census, census
    from lifeplus.search.collisions import Collision, Collisions, collisions
    from lifeplus.search.endings import outcomes
    from lifeplus.search.stamps import stamp
    from lifeplus.search.surveys import Survey, survey
    from lifeplus.simulation import Outcome
    from lifeplus.sources import load, parse
    from lifeplus.universe import Universe, spacetime

__version__ = "0.1.0"

__all__ = [
    "Census",
    "Collision",
    "Collisions",
    "DiskFullError",
    "FormatError",
    "Game",
    "LifeError",
    "MemoryLimitError",
    "Outcome",
    "Pattern",
    "Piece",
    "Report",
    "Role",
    "RuleError",
    "Salvo",
    "Statistics",
    "Stream",
    "Survey",
    "Synthesis",
    "Universe",
    "census",
    "collisions",
    "identify",
    "load",
    "outcomes",
    "parse",
    "set_memory_limit",
    "spacetime",
    "stamp",
    "step",
    "survey",
    "synthesis",
]

# Each name is imported on first use, so that `lifeplus --help` does not wait for NumPy.
_HOMES = {
    "arrays": ("step",),
    "base.errors": ("DiskFullError", "FormatError", "LifeError", "MemoryLimitError", "RuleError"),
    "game": ("Game",),
    "identification": ("Report", "Role", "Salvo", "Statistics", "Stream", "Synthesis", "identify", "synthesis"),
    "base.memory": ("set_memory_limit",),
    "pattern": ("Pattern", "Piece"),
    "sources": ("load", "parse"),
    "search": ("Census", "census"),
    "search.collisions": ("Collision", "Collisions", "collisions"),
    "search.endings": ("outcomes",),
    "search.stamps": ("stamp",),
    "search.surveys": ("Survey", "survey"),
    "simulation": ("Outcome",),
    "universe": ("Universe", "spacetime"),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"lifeplus.{module}"), name)
    raise AttributeError(f"module 'lifeplus' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
