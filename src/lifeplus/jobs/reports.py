"""What the results of every job have in common: tables that cannot be changed, and an HTML report."""

from collections.abc import Sequence
from typing import NoReturn, TypeVar

_Value = TypeVar("_Value")


class FrozenDict(dict[str, _Value]):
    """A dict that cannot be changed. Unlike a mapping proxy, it can be pickled and written as JSON."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("results cannot be changed; dict(...) makes a copy that can")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (dict(self),)


def html_report(title: str, summary: Sequence[str], template: str = "reports/job.html", **values: object) -> str:
    """Return a page that loads no other file, and whose patterns play on a click.

    The template is `web/templates/reports/job.html`, or one that extends it and is given the `values`.
    """
    from lifeplus import web  # These are slow to import, and most jobs write no report.
    from lifeplus.render import palette, player

    tools = {"players": player.Players(), "still_picture": player.still_picture, "colours": palette.DARK.css()}
    return str(web.rendered(template, title=title, summary=summary, **tools, **values))
