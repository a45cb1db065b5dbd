"""The survey: a search of many rules, which says how each behaves and lists its ships."""

from lifeplus.search.surveys.results import Survey, SurveyedRule
from lifeplus.search.surveys.running import Surveying, survey

__all__ = ["Survey", "SurveyedRule", "Surveying", "survey"]
