"""Leaving some of a test's cases to `make slow`."""

import pytest


def slow(*arguments):
    return pytest.param(*arguments, marks=pytest.mark.slow)


def first_are_quick(values, count=1):
    """`make test` takes that many values, and `make slow` the others."""
    return [*values[:count], *map(slow, values[count:])]
