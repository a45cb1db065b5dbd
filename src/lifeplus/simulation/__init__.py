"""A position evolving: stepping it, and telling how the game ended."""

from lifeplus.base.defaults import DEFAULT_LIMIT
from lifeplus.simulation.outcome import Outcome
from lifeplus.simulation.simulation import Simulation, advanced

__all__ = ["DEFAULT_LIMIT", "Outcome", "Simulation", "advanced"]
