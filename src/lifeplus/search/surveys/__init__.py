"""The survey: a search of many rules, which says how each behaves and lists its ships."""

from lifeplus.search.surveys.job import survey
from lifeplus.search.surveys.results import Survey

__all__ = ["Survey", "survey"]
