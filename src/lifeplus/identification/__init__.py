"""Saying what a pattern is, from simulation alone."""

from lifeplus.identification.classes import classified, identify
from lifeplus.identification.report import Report
from lifeplus.identification.roles import Role
from lifeplus.identification.statistics import Statistics

__all__ = ["Report", "Role", "Statistics", "classified", "identify"]
