"""The cuda engine: a whole board or volume as bits on a GPU."""

from lifeplus.engines.cuda.device import DeviceError
from lifeplus.engines.cuda.engine import Cuda

__all__ = ["Cuda", "DeviceError"]
