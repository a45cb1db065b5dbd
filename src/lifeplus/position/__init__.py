"""Cells as an immutable value, and putting them into a world."""

from lifeplus.position.arrangement import Arrangement, Placement, Position

__all__ = ["Arrangement", "Placement", "Position"]
