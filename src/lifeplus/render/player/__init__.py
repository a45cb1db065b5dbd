"""The player: `<lifeplus-player>`, which plays a pattern in any page with nothing installed."""

from lifeplus.render.player.contents import Showing
from lifeplus.render.player.pages import Players, notebook_html, page, still_picture

__all__ = ["Players", "Showing", "notebook_html", "page", "still_picture"]
