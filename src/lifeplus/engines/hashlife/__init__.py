"""The hashlife engine, which holds space as a tree of shared squares or cubes, and remembers what each one becomes."""
