"""Splitting cells into still lifes, oscillators and ships, naming those, and saying what ash is.

The package uses these words, each in one sense:

cluster     Cells whose neighbourhoods touch. Each is within two cells of another.
component   Cells that evolve independently of all the others, however close those are.
object      A component that repeats: a still life, an oscillator or a ship.
ash         Objects that will never disturb one another.
piece       What `Pattern.objects` returns: an object, or a cluster of the cells that are in no object.
group       Any cells or boxes that some step of the work takes together. The word promises nothing about them.
"""

from lifeplus.objects.ash import GAPS, Ash, ash_of
from lifeplus.objects.boards import can_be_listed, clear_of_seams, in_unbounded_space, split_fully
from lifeplus.objects.graphs import groups_of_boxes, runs_of
from lifeplus.objects.history import later_cells, stepper_for, successors
from lifeplus.objects.limits import can_be_split
from lifeplus.objects.names import name_of_listed_ship, name_of_object
from lifeplus.objects.periodic import PeriodicObject, bounded_object, periodic_object, shape_key, symmetries
from lifeplus.objects.recurrence import Recurrence, divisors, recurrences
from lifeplus.objects.splitting import (
    BRIEF_PERIOD,
    MEDIUM_PERIOD,
    PERIODS,
    PlacedObject,
    Split,
    census,
    commonest_first,
    living_objects,
    near,
    objects_in,
    split,
)

__all__ = [
    "BRIEF_PERIOD",
    "GAPS",
    "MEDIUM_PERIOD",
    "PERIODS",
    "Ash",
    "PeriodicObject",
    "PlacedObject",
    "Recurrence",
    "Split",
    "ash_of",
    "bounded_object",
    "can_be_listed",
    "can_be_split",
    "census",
    "clear_of_seams",
    "commonest_first",
    "divisors",
    "groups_of_boxes",
    "in_unbounded_space",
    "later_cells",
    "living_objects",
    "name_of_listed_ship",
    "name_of_object",
    "near",
    "objects_in",
    "periodic_object",
    "recurrences",
    "runs_of",
    "shape_key",
    "split",
    "split_fully",
    "stepper_for",
    "successors",
    "symmetries",
]
