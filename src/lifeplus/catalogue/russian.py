"""The Russian titles and descriptions of patterns, scenarios and rules."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, cast


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("russian.toml").read_text("utf-8"))


def in_russian(name: str) -> tuple[str, str]:
    title, about = _table()[name]
    return title, about


def object_in_russian(apgcode: str) -> str | None:
    """Only the commonest have Russian names."""
    return cast(str | None, _table()["objects"].get(apgcode))
