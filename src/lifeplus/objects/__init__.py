"""Splitting a board into its still lifes, oscillators and ships, and naming them."""

from lifeplus.objects.ash import Ash
from lifeplus.objects.names import census_text, name_of_object
from lifeplus.objects.species import Species, species_of
from lifeplus.objects.splitting import Specimen, Split, split

__all__ = ["Ash", "Species", "Specimen", "Split", "census_text", "name_of_object", "species_of", "split"]
