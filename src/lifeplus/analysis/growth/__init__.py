"""Patterns that never end: guns, puffers, breeders and the like. These are inferred from their growth, not proved."""

from lifeplus.analysis.growth.codes import YL_NAMES, YL_PREFIX
from lifeplus.analysis.growth.emitters import Emitter, emitter_in
from lifeplus.analysis.growth.judging import Growth, GrowthWatch
from lifeplus.analysis.growth.soups import census_with_emitters

__all__ = ["YL_NAMES", "YL_PREFIX", "Emitter", "Growth", "GrowthWatch", "census_with_emitters", "emitter_in"]
