"""Splitting a board into its still lifes, oscillators and ships, and naming them."""

from lifeplus.objects.ash import Ash
from lifeplus.objects.names import census_text, name_of_object
from lifeplus.objects.periodic import PeriodicObject, periodic_object
from lifeplus.objects.splitting import PlacedObject, Split, split

__all__ = [
    "Ash",
    "PeriodicObject",
    "PlacedObject",
    "Split",
    "census_text",
    "name_of_object",
    "periodic_object",
    "split",
]
