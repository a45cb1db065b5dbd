"""Ways to hold cells, shared by patterns, formats and engines."""

from lifeplus.storage.bit_planes import BitPlanes
from lifeplus.storage.cell_list import CellList
from lifeplus.storage.cells import Cells, Listing, Points, States
from lifeplus.storage.points import PointIndex, among, box_around, distinct, inside
from lifeplus.storage.tile_set import TileSet
from lifeplus.storage.tree import Tree

__all__ = [
    "BitPlanes",
    "CellList",
    "Cells",
    "Listing",
    "PointIndex",
    "Points",
    "States",
    "TileSet",
    "Tree",
    "among",
    "box_around",
    "distinct",
    "inside",
]
