"""The integers engine, which holds a small box of cells as Python integers.

A step costs microseconds, and there is no compiled code to load.
"""
