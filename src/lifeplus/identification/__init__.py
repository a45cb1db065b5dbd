"""Saying what a pattern is, from simulation alone."""

from lifeplus.identification.classes import classified, identify, synthesis
from lifeplus.identification.report import Report
from lifeplus.identification.roles import Role
from lifeplus.identification.statistics import Statistics
from lifeplus.identification.streams import Stream
from lifeplus.identification.syntheses import Salvo, Synthesis

__all__ = ["Report", "Role", "Salvo", "Statistics", "Stream", "Synthesis", "classified", "identify", "synthesis"]
