"""A pattern evolving: stepping it, and telling how the game ended."""

from lifeplus.base.defaults import DEFAULT_LIMIT
from lifeplus.universe.outcome import Outcome
from lifeplus.universe.universe import Step, Universe

__all__ = ["DEFAULT_LIMIT", "Outcome", "Step", "Universe"]
