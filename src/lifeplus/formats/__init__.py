"""Pattern files, with a module for each format. `finding` reads text, `registry` writes it, `files` uses the disk."""

from lifeplus.formats.files import check_destination, read_file, read_stream, save
from lifeplus.formats.finding import parse, recognised
from lifeplus.formats.registry import to_text

__all__ = ["check_destination", "parse", "read_file", "read_stream", "recognised", "save", "to_text"]
