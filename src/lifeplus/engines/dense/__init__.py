"""The dense engine, which holds every cell of a box as bits."""
