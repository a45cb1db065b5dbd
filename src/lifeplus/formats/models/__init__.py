"""Patterns as 3D models for other programs: meshes, and MagicaVoxel's cells. They are written, and never read."""
