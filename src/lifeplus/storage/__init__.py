"""Ways to hold cells, shared by patterns, formats and engines."""

from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cell_list import CellList
from lifeplus.storage.cells import Cells, Listing, Points
from lifeplus.storage.points import among, box_around, distinct
from lifeplus.storage.tile_set import TileSet
from lifeplus.storage.tree import Tree

__all__ = ["BitPlanes", "CellList", "Cells", "Listing", "Points", "TileSet", "Tree", "among", "box_around", "distinct"]
