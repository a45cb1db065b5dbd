"""The player: `<lifeplus-player>`, which plays a pattern in any page with nothing installed."""

from lifeplus.render.player.contents import PlayerOptions
from lifeplus.render.player.pages import Players, notebook_html, page, still_picture

__all__ = ["PlayerOptions", "Players", "notebook_html", "page", "still_picture"]
