"""gzip, which is known by its content when read and by `.gz` when written."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator

from lifeplus.base.errors import FormatError

MAX_UNPACKED_BYTES = 1 << 28
_WITH_GZIP_HEADER = 16 + zlib.MAX_WBITS


def is_packed(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def unpacked(data: bytes) -> bytes:
    """Anything but gzip comes back as it is."""
    if not is_packed(data):
        return data
    try:
        whole = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
    except EOFError:
        raise FormatError("the gzip file is cut off") from None
    except (gzip.BadGzipFile, zlib.error):
        raise FormatError("the gzip file is damaged") from None
    if len(whole) > MAX_UNPACKED_BYTES:
        raise FormatError("it unpacks to more than the limit of 256 MB")
    return whole


def packed(parts: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=_WITH_GZIP_HEADER)
    yield from map(packer.compress, parts)
    yield packer.flush()
