"""Other programs that some tests need."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


def missing(name):
    """The test is skipped, except in CI, where it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
