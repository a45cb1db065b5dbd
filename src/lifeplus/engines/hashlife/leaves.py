"""HashLife's two kinds of leaf: bit planes under a circuit, and bytes under a 2D decision tree.

A leaf has a side of 2^`level` cells, and takes `words` 32-bit words. `thread_fields` allocates a workspace for one more
thread, and returns the fields of that thread's `STORE` that step leaves. `from_tree` and `to_tree` convert from and to
the leaves of a `Tree`. Such a leaf is one leaf of planes, or 16 of bytes: the quarters of each of its quarters in turn.
"""

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.compiler.llvm.leaves import cube_kernel, square_kernel
from lifeplus.compiler.llvm.runs import axes_for, scratch_rows
from lifeplus.compiler.tree_lookup import lookup_table
from lifeplus.engines.engine import circuit_of
from lifeplus.engines.hashlife import byte_leaves
from lifeplus.engines.hashlife.cubes import ADDRESS_BYTES
from lifeplus.engines.jit.records import aligned_zeros
from lifeplus.storage import bits
from lifeplus.storage.tree import LEAF_LEVELS, LEAF_ROWS, Leaves
from lifeplus.world import World
from lifeplus.world.rules.stepping import DecisionTree

_SIDE_2D = 1 << LEAF_LEVELS[2]
Items = NDArray[np.uint32]
"""Leaves as the hash table stores them, indexed [leaf, word]."""


class _PlaneLeaves:
    def __init__(self, world: World) -> None:
        circuit, dimensions = circuit_of(world), world.rule.dimensions
        with clock.compiling():
            self._kernel = square_kernel(circuit) if dimensions == 2 else cube_kernel(circuit, axes_for(world.rule))
        self.level, self._row = LEAF_LEVELS[dimensions], LEAF_ROWS[dimensions]
        self._shape = circuit.planes, *[1 << self.level] * (dimensions - 1)
        self.words = np.zeros(self._shape, self._row).nbytes // 4
        self._workspace_bytes = ADDRESS_BYTES + 2 * scratch_rows(circuit) * (dimensions == 3)
        self._workspaces: list[NDArray[np.uint8]] = []

    def thread_fields(self) -> dict[str, int]:
        self._workspaces.append(aligned_zeros((self._workspace_bytes,), np.uint8))
        return {"kernel": self._kernel.address, "workspace": self._workspaces[-1].ctypes.data}

    def from_tree(self, leaves: Leaves) -> Items:
        whole = np.zeros((len(leaves), *self._shape), self._row)
        whole[:, : leaves.shape[1]] = leaves[:, : self._shape[0]]
        return whole.reshape(len(leaves), -1).view(np.uint32)

    def to_tree(self, items: Items) -> Leaves:
        return items.view(self._row).reshape(-1, *self._shape)


class _ByteLeaves:
    level, words = byte_leaves.LEAF_LEVEL, 8

    def __init__(self, tree: DecisionTree, planes: int) -> None:
        self._table, self._planes = lookup_table(tree), planes
        self._offsets, self._workspaces = np.array(tree.offsets, np.int64), list[NDArray[np.int64]]()

    def thread_fields(self) -> dict[str, int]:
        self._workspaces.append(byte_leaves.workspace(self._table, self._offsets))
        return {"workspace": self._workspaces[-1].ctypes.data}

    def from_tree(self, leaves: Leaves) -> Items:
        states = bits.unpacked(leaves.swapaxes(0, 1)[..., np.newaxis], _SIDE_2D)
        rows = states.reshape(-1, 2, 2, 4, 2, 2, 4).transpose(0, 1, 4, 2, 5, 3, 6).reshape(-1, 16).view(np.uint32)
        return rows.astype(np.uint64).view(np.uint32)

    def to_tree(self, items: Items) -> Leaves:
        rows = items.view(np.uint8).reshape(-1, 2, 2, 2, 2, 4, 8)[..., :4]
        states = rows.transpose(0, 1, 3, 5, 2, 4, 6).reshape(-1, _SIDE_2D**2)
        planes = [np.packbits(states & 1 << plane, axis=-1, bitorder="little") for plane in range(self._planes)]
        return np.stack(planes, axis=1).view(np.uint16)


def leaf_kind(world: World) -> _PlaneLeaves | _ByteLeaves:
    stepping = world.rule.stepping
    if isinstance(stepping, DecisionTree) and world.rule.dimensions == 2:
        return _ByteLeaves(stepping, world.rule.planes)
    return _PlaneLeaves(world)
