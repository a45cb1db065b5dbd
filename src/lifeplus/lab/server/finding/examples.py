"""The Find tab's ready examples, from `examples.toml`."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from lifeplus import formats
from lifeplus.base.box import Box
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import Scene, documents, editing
from lifeplus.position import Arrangement, placed_in
from lifeplus.storage import CellList
from lifeplus.world import WorldChoice


def examples() -> list[Json]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["examples"]
    return [
        {name: dict(zip(("en", "ru"), example[name], strict=True)) for name in ("title", "about")}
        | {"question": example["question"], "document": documents.to_document(_scene_of(example))}
        for example in listed
    ]


def _scene_of(example: dict[str, Any]) -> Scene:
    choice = WorldChoice.from_keywords(example.get("rule", "Life"))
    empty = Arrangement(CellList.empty(choice.resolved().rule.dimensions))
    pattern = formats.parse(example["cells"]) if "cells" in example else empty
    scene = Scene.of(placed_in(pattern, choice))
    if "unknown" not in example:
        return scene
    selected = editing.selected(scene, Box(*map(tuple, example["unknown"])))
    return replace(editing.selection_made_unknown(selected), is_edited=False)
