"""Cells as an immutable value, and putting them into a world."""

from lifeplus.pattern.pattern import Pattern, Placement

__all__ = ["Pattern", "Placement"]
