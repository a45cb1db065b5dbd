"""The price of each costly operation, in units of work.

A `Budget` adds these prices up, and stops the work at its limit. So the prices decide where `identify` gives up, and
which soups a census leaves unsettled. They are part of what a stored census means, and stay as they are when the code
gets faster. When they were set, one unit took about a second on a desktop core.
"""

from typing import NamedTuple


class EnginePrices(NamedTuple):
    """What the engines' operations cost. A "start" is taking over a game, and a "call" is one call of `advance`."""

    sparse_step: float = 50e-6
    sparse_reading: float = 70e-9  # for each neighbour of each cell

    integers_start: float = 150e-6
    integers_call: float = 2e-6
    integers_gate: float = 70e-9
    integers_gate_and_cell: float = 0.04e-9

    dense_start: float = 200e-6
    dense_word_loaded: float = 15e-9
    dense_call: float = 30e-6
    dense_word: float = 0.15e-9
    dense_gate: float = 0.033e-9  # for each word
    dense_cheap_gates: float = 80  # so many fit in registers, and each further gate costs four times as much

    batch_gate: float = 0.07e-9  # for one cell of every board in a `BoardBatch`

    tiles_start: float = 300e-6
    tiles_call: float = 30e-6
    tile_loaded_2d: float = 1e-6
    tile_loaded_3d: float = 5e-6
    tile_2d: float = 13e-9  # for one generation of a tile that is awake
    tile_3d: float = 70e-9
    tile_further_plane_2d: float = 0  # for each plane after the first
    tile_gate_2d: float = 0.4e-9
    tile_gate_3d: float = 3e-9
    tiles_growing: float = 1  # the factor by which new tiles and new grids slow a game that grows

    bytes_start: float = 500e-6
    bytes_cell_loaded: float = 1e-9
    bytes_call: float = 20e-6
    bytes_row: float = 5e-9
    bytes_lookup: float = 2.5e-9
    bytes_sum: float = 0.3e-9

    hashlife_start: float = 1e-3
    hashlife_leaf_loaded: float = 1.5e-6
    hashlife_call: float = 30e-6


ENGINES = EnginePrices()

# Work of the engines that is never forecast.
PER_FORECAST = 40e-6
PER_ENGINE_IMPORTED = 0.05  # enough that a tiny job does without compiled code
PER_HASHLIFE_RESULT = {2: 0.3e-6, 3: 1e-6}  # by dimensions
PER_TREE_TIER_READ, PER_TREE_CHILD_READ = 40e-6, 60e-9
PER_BYTES_VIEW, PER_BYTE_PACKED = 100e-6, 3e-9
PER_VIEW, PER_BYTE_READ = 30e-6, 0.3e-9
PER_CELL_SORTED = 60e-9
PER_SINGLE_STEPS, PER_TILE_COUNTED = 10e-6, {2: 60e-9, 3: 300e-9}

# Splitting cells into objects.
PER_GRAPH_PASS, PER_GRAPH_EDGE = 30e-6, 40e-9
PER_OBJECT_FOUND = 40e-6
PER_SHIP_PATH = 60e-6

# Analysing growth and collisions.
PER_BYTE_OF_BLOCKS_COMPARED = 50e-9
PER_WINDOW_SEARCHED, PER_WINDOW_CELL = 400e-6, 0.5e-9
PER_GENERATION_COMPARED, PER_CELL_COMPARED = 200e-6, 0.3e-6
