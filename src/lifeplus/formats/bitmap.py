"""Bitmaps, read as Golly reads them: a pixel is a live cell unless it is white or clear."""

import io
import re
import warnings

import numpy as np
from numpy.typing import NDArray

from lifeplus.base.errors import FormatError, note
from lifeplus.position import Arrangement

MAX_PIXELS = 8192**2
_SIGNATURE = re.compile(
    rb"\x89PNG|GIF8[79]a|BM....\0{4}|II\*\0|MM\0\*|RIFF....WEBP|\xff\xd8\xff|P[1-6]\s+(#[^\n]*\s+)*\d+\s+\d+\s",
    re.DOTALL,
)
_FORMATS = "PNG", "GIF", "BMP", "TIFF", "WEBP", "JPEG", "PPM"


def is_bitmap(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data[:1000]))


def read(data: bytes) -> Arrangement:
    pixels, live, is_animated = _decoded(data)
    if is_animated:
        note("The picture has several frames, and the first was read.")
    if live.all() or (live.any() and np.ptp(pixels[live])):
        note("Every pixel that is not pure white or clear was read as a live cell.")
    return Arrangement.from_array(live)


def has_coloured_background(data: bytes) -> bool:
    """Whether most of a picture would be read as live cells, though it is not plain black and white."""
    pixels, live, _ = _decoded(data)
    return bool(live.mean() > 0.5 and (pixels[live] & 0xFFFFFF).any())


def _decoded(data: bytes) -> tuple[NDArray[np.uint32], NDArray[np.bool_], bool]:
    """Return the pixels of the first frame, which of them are live, and whether there are more frames."""
    from PIL import Image, ImageOps  # it is slow to load, and no other format needs it

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            is_animated = getattr(picture, "is_animated", False)
            upright = ImageOps.exif_transpose(picture)
            if upright.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip to 8
                upright = upright.convert("I").point(lambda grey: grey / 257)
            pixels = np.asarray(upright.convert("RGBA")).view("<u4")[..., 0]
    except Image.DecompressionBombError:
        raise FormatError("the picture is over the limit of 8192x8192 pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError):
        raise FormatError("the picture is damaged or cut off") from None
    return pixels, (pixels >> 24 > 0) & (pixels & 0xFFFFFF != 0xFFFFFF), is_animated
