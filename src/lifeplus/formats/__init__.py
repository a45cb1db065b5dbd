"""Pattern files. Each format is one module; `registry` tells them apart, and `files` touches the disk."""

from lifeplus.formats.files import check_destination, read_file, read_stream, save
from lifeplus.formats.registry import parse, recognised, to_text

__all__ = ["check_destination", "parse", "read_file", "read_stream", "recognised", "save", "to_text"]
