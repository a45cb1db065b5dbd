"""The guided lessons of `guide.toml`, and the board of each of their steps."""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from lifeplus import formats, sources
from lifeplus.base.errors import LifeError, quoted
from lifeplus.lab.workbench import Scene
from lifeplus.position import placed_in
from lifeplus.world import WorldChoice


@cache
def lessons() -> list[dict[str, Any]]:
    return list(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["lessons"])


def steps() -> dict[str, dict[str, Any]]:
    return {step["id"]: step for lesson in lessons() for step in lesson["steps"]}


def scene_of(step_id: str) -> Scene:
    step = steps().get(step_id)
    if step is None:
        raise LifeError("the lessons have no step {}", quoted(step_id))
    pattern = sources.load(step["pattern"]) if "pattern" in step else formats.parse(step["cells"])
    start = placed_in(pattern, WorldChoice.from_keywords(**step.get("world", {})))
    return replace(Scene.of(start, step.get("pattern")), guide_step=step_id)
