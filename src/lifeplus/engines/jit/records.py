"""Records of numbers and addresses, through which compiled code is given its memory.

A record is passed as one pointer. An array is passed as several numbers, which is slow both to compile and to call.
"""

import math
import mmap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

T = TypeVar("T", bound=np.generic)
Record = Any
_CACHE_LINE = 64


def integers(*names: str, **others: Any) -> np.dtype[np.void]:
    """Return a record dtype with a 64-bit integer for each of `names`, and then `others` with their own types."""
    return np.dtype([*((name, np.int64) for name in names), *others.items()])


def new_record(kind: np.dtype[np.void]) -> Record:
    return np.zeros(1, kind)[0]


def set_fields(record: Record, **fields: int) -> None:
    for name, value in fields.items():
        record[name] = value


def point_at(record: Record, owner: object) -> None:
    """Set each field of the record to the address of the owner's array of the same name, if there is one."""
    for name, value in vars(owner).items():
        if isinstance(value, np.ndarray) and name in record.dtype.names:
            record[name] = value.ctypes.data


def seldom_used_zeros(shape: tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    """Return an array that takes only as much memory as is written. NumPy's large arrays take 2 MB at a time."""
    room = mmap.mmap(-1, math.prod(shape) * np.dtype(kind).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(room, kind).reshape(shape)


def aligned_zeros(shape: tuple[int, ...], kind: type[T]) -> NDArray[T]:
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][:size].view(kind).reshape(shape)
