"""Recognising the games, machines and drawings that the lab saves as `.json` files."""

import json
import re
from pathlib import Path

from lifeplus.base.errors import FormatError, LifeError, quoted
from lifeplus.formats.files import MAX_FILE_BYTES, reading

_OPENING = re.compile(rb'\W*\{[\s\0]*"')  # of a JSON object, after any byte order mark


def document_in(name: str) -> str | None:
    """Return the text for `documents.from_document`, or None if `name` is not a file that the lab saved.

    This module is apart from `documents` so that the command can ask without waiting for the lab to be imported.
    """
    try:
        path = Path(name).expanduser()
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            return None
        with reading(path) as stream:
            if not _OPENING.match(head := stream.read(64)):
                return None
            fields = json.loads(head + stream.read())
    except (OSError, RuntimeError, LifeError):  # the readers of patterns say why a file cannot be read
        return None
    except ValueError as error:
        raise FormatError("{} is JSON that is damaged or cut off: {}", quoted(name, 200), error) from None
    is_document = "version" in fields and ("start" in fields or "library_name" in fields)
    return json.dumps(fields) if is_document else None
