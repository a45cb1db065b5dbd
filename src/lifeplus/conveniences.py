"""What `Pattern`'s methods need from the layers above it: the one module to which an import points up.

Each function imports only what it uses, so that saving a pattern does not wait for the engines or for Pillow.
"""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lifeplus.objects.pieces import Piece as Piece
    from lifeplus.pattern import Pattern
    from lifeplus.storage import Cells


def to_text(pattern: "Pattern", format: str | None) -> str:
    from lifeplus import formats

    return formats.to_text(pattern, format)


def save(pattern: "Pattern", path: str | os.PathLike[str]) -> None:
    from lifeplus import formats

    formats.save(pattern, path)


def advanced(pattern: "Pattern", generations: int, *world: Any) -> "Pattern":
    from lifeplus.universe import Universe

    universe = Universe(pattern, *world)
    universe.step(generations)
    return universe.pattern


def apgcode(pattern: "Pattern") -> str:
    from lifeplus.identification import apgcode_of

    return apgcode_of(pattern)


def objects(pattern: "Pattern") -> list["Piece"]:
    from lifeplus.objects.pieces import pieces_of

    return pieces_of(pattern)


def find(whole: "Pattern", part: "Pattern") -> list["Pattern"]:
    from lifeplus.objects import copies

    return copies.found_in(whole, part)


def replaced(whole: "Pattern", old: "Pattern", new: "Pattern") -> "Cells":
    from lifeplus.objects import copies

    return copies.replaced(whole, old, new)


def canonical(pattern: "Pattern") -> "Cells":
    from lifeplus.objects import copies

    return copies.canonical(pattern.storage.listed(), copies.lattice_of(pattern))


def render(
    pattern: "Pattern", world: tuple[Any, ...], path: str | os.PathLike[str], generations: int, *options: Any
) -> None:
    from lifeplus.render.saving import Rendering

    start = advanced(pattern, 0, *world)
    Rendering(start.dimensions, path, *options).save(advanced(start, generations))


def png(pattern: "Pattern") -> bytes:
    from lifeplus.render import pictures

    return pictures.png(pattern, side=pictures.NOTEBOOK_SIDE)


def html(pattern: "Pattern") -> str:
    from lifeplus.render.player import notebook_html

    return notebook_html(pattern)
