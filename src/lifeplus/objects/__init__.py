"""What ash is, splitting a board into its still lifes, oscillators and ships, and naming them."""

from lifeplus.objects.ash import Ash, ash_of
from lifeplus.objects.names import census_text, name_of_object
from lifeplus.objects.periodic import PeriodicObject, bounded_object, periodic_object
from lifeplus.objects.splitting import PlacedObject, Split, census, objects_in, split

__all__ = [
    "Ash",
    "PeriodicObject",
    "PlacedObject",
    "Split",
    "ash_of",
    "bounded_object",
    "census",
    "census_text",
    "name_of_object",
    "objects_in",
    "periodic_object",
    "split",
]
