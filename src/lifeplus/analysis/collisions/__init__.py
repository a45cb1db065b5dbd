"""Ships on their paths, and what happens when a ship is fired at another object."""

from lifeplus.analysis.collisions.constellations import with_constellations
from lifeplus.analysis.collisions.encounters import Encounters, closing_shift, distinct_encounters, encounters
from lifeplus.analysis.collisions.flights import GLIDER, Flight, Lane, lane_of, ships_among, without_ships
from lifeplus.analysis.collisions.reactions import Reaction, reaction_to, reactions_of
from lifeplus.analysis.collisions.repeat_times import Passage, repeat_time, without_all
from lifeplus.analysis.collisions.shots import Shot, generations_to_play, shots_at

__all__ = [
    "GLIDER",
    "Encounters",
    "Flight",
    "Lane",
    "Passage",
    "Reaction",
    "Shot",
    "closing_shift",
    "distinct_encounters",
    "encounters",
    "generations_to_play",
    "lane_of",
    "reaction_to",
    "reactions_of",
    "repeat_time",
    "ships_among",
    "shots_at",
    "with_constellations",
    "without_all",
    "without_ships",
]
