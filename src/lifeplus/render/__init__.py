"""Showing patterns: pictures, animations, plots, text for a terminal, and pages that play."""
