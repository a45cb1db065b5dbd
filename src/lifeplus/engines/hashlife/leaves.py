"""The two kinds of leaf, and how each is taken from and given to a quadtree."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from lifeplus.base import clock
from lifeplus.compiler.llvm.leaves import leaf_kernel
from lifeplus.compiler.tree_lookup import lookup_table
from lifeplus.engines.engine import circuit_of
from lifeplus.engines.hashlife import byte_leaves
from lifeplus.storage import bits
from lifeplus.storage.quadtree import LEAF_LEVEL, LEAF_SIDE, Leaves
from lifeplus.world import World
from lifeplus.world.rules.stepping import DecisionTree

Items = NDArray[np.uint32]
"""[leaf, word]."""


class LeafKind(ABC):
    level: int
    words: int

    @abstractmethod
    def fields(self) -> dict[str, int]:
        """For one more thread's store: how leaves are stepped."""

    @abstractmethod
    def cut(self, leaves: Leaves) -> Items:
        """Each of a quadtree's leaves as one of these, or as its quarters' quarters, each in reading order."""

    @abstractmethod
    def joined(self, items: Items) -> Leaves:
        """The reverse."""


class _PlaneLeaves(LeafKind):
    def __init__(self, world: World) -> None:
        with clock.compiling():
            self._kernel = leaf_kernel(circuit_of(world))
        self._planes = world.rule.planes
        self.level, self.words = LEAF_LEVEL, self._planes * LEAF_SIDE // 2

    def fields(self) -> dict[str, int]:
        return {"kernel": self._kernel.address}

    def cut(self, leaves: Leaves) -> Items:
        whole = np.zeros((len(leaves), self._planes, LEAF_SIDE), np.uint16)
        whole[:, : leaves.shape[1]] = leaves[:, : self._planes]
        return whole.reshape(len(leaves), -1).view(np.uint32)

    def joined(self, items: Items) -> Leaves:
        return items.view(np.uint16).reshape(-1, self._planes, LEAF_SIDE)


class _ByteLeaves(LeafKind):
    level, words = byte_leaves.LEAF_LEVEL, 8

    def __init__(self, tree: DecisionTree, planes: int) -> None:
        self._table, self._planes = lookup_table(tree), planes
        self._offsets, self._workspaces = np.array(tree.offsets, np.int64), list[NDArray[np.int64]]()

    def fields(self) -> dict[str, int]:
        self._workspaces.append(byte_leaves.workspace(self._table, self._offsets))
        return {"tree": self._workspaces[-1].ctypes.data}

    def cut(self, leaves: Leaves) -> Items:
        states = bits.unpacked(leaves.swapaxes(0, 1)[..., np.newaxis], LEAF_SIDE)
        rows = states.reshape(-1, 2, 2, 4, 2, 2, 4).transpose(0, 1, 4, 2, 5, 3, 6).reshape(-1, 16).view(np.uint32)
        return rows.astype(np.uint64).view(np.uint32)

    def joined(self, items: Items) -> Leaves:
        rows = items.view(np.uint8).reshape(-1, 2, 2, 2, 2, 4, 8)[..., :4]
        states = rows.transpose(0, 1, 3, 5, 2, 4, 6).reshape(-1, LEAF_SIDE**2)
        planes = [np.packbits(states & 1 << plane, axis=-1, bitorder="little") for plane in range(self._planes)]
        return np.stack(planes, axis=1).view(np.uint16)


def leaf_kind(world: World) -> LeafKind:
    stepping = world.rule.stepping
    return _ByteLeaves(stepping, world.rule.planes) if isinstance(stepping, DecisionTree) else _PlaneLeaves(world)
