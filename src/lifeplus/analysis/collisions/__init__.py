"""Ships on their paths, and what happens when a ship is fired at a still life or an oscillator."""

from lifeplus.analysis.collisions.flights import GLIDER, Flight, lane_of, ships_among, without_ships
from lifeplus.analysis.collisions.reactions import Reaction, reaction_to, reactions_of
from lifeplus.analysis.collisions.repeat_times import Passage, repeat_time, without_all
from lifeplus.analysis.collisions.shots import Shot, generations_to_play, shots_at

__all__ = [
    "GLIDER",
    "Flight",
    "Passage",
    "Reaction",
    "Shot",
    "generations_to_play",
    "lane_of",
    "reaction_to",
    "reactions_of",
    "repeat_time",
    "ships_among",
    "shots_at",
    "without_all",
    "without_ships",
]
