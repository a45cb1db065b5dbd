"""`lifeplus convert`."""

import sys

from lifeplus import formats
from lifeplus.base.errors import LifeError
from lifeplus.formats.models.registry import MODEL_FORMATS
from lifeplus.formats.registry import FORMATS
from lifeplus.position import Arrangement
from lifeplus.simulation import advanced
from lifeplus.universe import spacetime


def is_model(file: str) -> bool:
    """Whether the file is to be a 3D model, in which a mark would look like a live cell."""
    return any(file.lower().removesuffix(".gz").endswith(format.extensions) for format in MODEL_FORMATS)


def can_hold_marks(file: str) -> bool:
    return any(file.lower().removesuffix(".gz").endswith(format.extensions) for format in FORMATS if not format.lacks)


def convert(
    pattern: Arrangement, file: str, format: str | None, generations: int, history: int | None, overlap: float
) -> None:
    if file != "-":
        if format is not None:
            raise LifeError("--format goes with - as the FILE; a file's format is that of its extension")
        formats.check_destination(file, pattern.dimensions if history is None else 3, overlap)
    elif overlap:
        raise LifeError("--overlap goes with a FILE that ends in .stl, .obj or .glb")
    if generations:
        pattern = advanced(pattern, generations)
    if history is not None:
        pattern = spacetime(pattern, history)
    if file == "-":
        # The text is a file's content, so it is UTF-8 whatever the terminal's encoding.
        sys.stdout.buffer.write(formats.to_text(pattern, format).removesuffix("\n").encode() + b"\n")
    else:
        formats.save(pattern, file, overlap)
