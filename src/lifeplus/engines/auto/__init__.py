"""The `auto` engine: it measures the engine in use, and changes to another when that pays."""

from lifeplus.engines.auto.driver import AutoDriver

__all__ = ["AutoDriver"]
