"""What the page's rule browser shows: the families of `rule_browser.toml`, their cards, and other names to suggest."""

import tomllib
from pathlib import Path
from typing import Any

from lifeplus.catalogue import entries
from lifeplus.render.describing import Json, wording
from lifeplus.world.rules import NAMED_RULES, Rule
from lifeplus.world.rules.named import OTHER_NAMES


def contents() -> dict[str, list[Json]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    cards = [
        wording(named.name, named.name, named.about)
        | _facts(named.rule, named.demonstration)
        | {"aliases": named.aliases}
        for named in NAMED_RULES
    ]
    by_name = {entry.name: entry for entry in entries()}
    for name, card in tables["cards"].items():
        entry = by_name[card["demonstration"]]
        cards.append({"name": name} | _words(card) | _facts(entry.world.rule, entry.name))
    carded = {card[field] for card in cards for field in ("name", "rule")}
    return {
        "families": [_words(family) | {"cards": family["cards"]} for family in tables["families"]],
        "rules": cards,
        "otherRules": [{"name": name, "rule": rule} for name, rule in OTHER_NAMES.items() if name not in carded],
    }


def _words(table: dict[str, Any]) -> Json:
    return {field: dict(zip(("en", "ru"), table[field], strict=True)) for field in ("title", "about")}


def _facts(rule: Rule, demonstration: str) -> Json:
    return {
        "rule": str(rule),
        "dimensions": rule.dimensions,
        "isFile": bool(rule.definition),
        "demonstration": demonstration,
    }
