"""The active game of Life+, for two players."""

from lifeplus.game.game import Game, Move

__all__ = ["Game", "Move"]
