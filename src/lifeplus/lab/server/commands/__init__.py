"""What the page can ask for. A message `{"type": NAME, ...}` calls the command of that name with its other fields.

No command takes a path, and text from the page is only ever parsed. Autosaves hold a journal of these messages, so a
command that opens or edits a scene must keep its name and its fields in every later release.
"""

from lifeplus.lab.server.commands import (  # noqa: F401
    downloads,
    edits,
    explaining,
    finding,
    identifying,
    moves,
    opening,
    playing,
    viewing,
)
from lifeplus.lab.server.commands.tab import COMMANDS, Tab

__all__ = ["COMMANDS", "Tab"]
