"""Soup search: playing many random starts, and counting what they leave."""

from lifeplus.search.job import census
from lifeplus.search.results import Census

__all__ = ["Census", "census"]
