"""Running compiled code: Numba, its cache on disk, and threads."""
