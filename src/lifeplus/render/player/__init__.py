"""The player: `<lifeplus-player>`, which plays a pattern in any page with nothing installed."""

from lifeplus.render.player.contents import MOST_SPEED, PlayerOptions
from lifeplus.render.player.pages import Players, notebook_html, page, still_picture

__all__ = ["MOST_SPEED", "PlayerOptions", "Players", "notebook_html", "page", "still_picture"]
