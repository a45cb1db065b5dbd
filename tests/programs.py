"""Other programs that some tests need."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. With none the test is skipped, except in CI, where it fails."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
