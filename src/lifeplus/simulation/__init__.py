"""A position evolving: stepping it, and telling how the game ended."""

from lifeplus.simulation.outcome import Outcome
from lifeplus.simulation.simulation import Simulation, advanced, each_generation

__all__ = ["Outcome", "Simulation", "advanced", "each_generation"]
