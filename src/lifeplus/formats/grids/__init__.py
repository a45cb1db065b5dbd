"""Any grid of two symbols: plaintext's `.` and `O`, other pictures, CSV, and nested lists."""

from lifeplus.formats.grids.finding import find, find_lists, find_one_row, looks_like_a_row
from lifeplus.formats.grids.reading import read, read_lists

__all__ = ["find", "find_lists", "find_one_row", "looks_like_a_row", "read", "read_lists"]
