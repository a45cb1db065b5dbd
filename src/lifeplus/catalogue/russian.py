"""The Russian titles and descriptions of patterns, scenarios and rules."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def russian_names() -> dict[str, Any]:
    """Map each name to its title and its description. The key `objects` maps the commonest apgcodes to their names."""
    return tomllib.loads(Path(__file__).with_name("russian.toml").read_text("utf-8"))
