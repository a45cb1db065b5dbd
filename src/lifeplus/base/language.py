"""The language in which the command speaks to people. JSON and files are always in English."""

import os
import re
import sys


def wants_russian() -> bool:
    """Whether the locale asks for Russian before English, and the output can hold Russian letters.

    As in gettext, the first of these variables that is set decides, and `LC_ALL=C` turns translation off.
    """
    if os.environ.get("LC_ALL") in ("C", "POSIX") or not "я".encode(sys.stdout.encoding or "utf-8", "ignore"):
        return False
    setting = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    languages = (re.split("[-_.@]", one)[0] for one in setting.split(":"))
    return next((one for one in languages if one in ("ru", "en", "C")), "en") == "ru"


def localised(text: str) -> str:
    """Return a `Message` or a `Term` in the user's language."""
    if not wants_russian():
        return text
    from lifeplus.base.russian import in_russian

    return in_russian(text)
