"""Russian for all that the Python code says. `russian.toml` is the one catalogue."""

import re
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from lifeplus.base.errors import Message, Term


@cache
def translations() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def in_russian(text: str) -> str:
    """Translate a `Message` and its arguments. Plain text, and a template that has no translation, stay in English."""
    if isinstance(text, Term):
        table, key, *place = text.path
        found = translations()[str(table)].get(str(key))
        return text if found is None else str(found[place[0]] if place else found)
    if not isinstance(text, Message):
        return text
    known = translations()["messages"]
    russian = known.get(text.template) or known.get(f"{text.template}s")  # a counted noun is listed by its plural
    if not text.arguments:
        return str(russian or text)
    formats = [spec for _, field, spec, _ in Formatter().parse(text.template) if field is not None]
    values = [*map(_value_in_russian, text.arguments, formats)]
    if isinstance(russian, list):
        russian = russian[plural_form(next(one for one in text.arguments if isinstance(one, int)))]
    return str(russian.format(*values)) if russian else _without_formats(text.template).format(*values)


def russian_names(name: str) -> list[str]:
    """Return the Russian title of a pattern, scenario or rule, and the other names that are given in brackets."""
    title, about = translations()["catalogue"][name]
    others = ", ".join(re.findall(r"\((.*?)\)", title + about))
    return [title, title.partition(" (")[0], *filter(None, others.split(", "))]


def _value_in_russian(value: object, spec: str | None) -> str:
    """In Russian a comma starts the fraction, so the groups of a number's digits are set apart by spaces."""
    if isinstance(value, str):
        return format(in_russian(value), spec or "")
    return format(value, spec or "").replace(",", "\N{NO-BREAK SPACE}")


def _without_formats(template: str) -> str:
    return re.sub(r"\{:[^}]*\}", "{}", template)


def plural_form(number: int) -> int:
    """Return which of a noun's three forms follows the number: 0 as after 1, 1 as after 2, or 2 as after 5."""
    tens, units = divmod(abs(number) % 100, 10)
    if tens == 1:
        return 2
    return 0 if units == 1 else 1 if 2 <= units <= 4 else 2
