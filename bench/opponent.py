"""Plays the active game's levels against one another.

    python -m bench.opponent GAMES [FIRST SECOND]

A player is a level from 1 to 3, or `greedy`, which looks one move ahead. Each takes either side in turn.
"""

import sys
from collections import Counter
from copy import copy
from random import Random
from time import process_time

from lifeplus import Game, Pattern
from lifeplus.lab.workbench import Scene, active_game

MATCHES = ("2", "1"), ("3", "2"), ("3", "greedy"), ("greedy", "1"), ("2", "2")


def _greedy(game: Game, random: Random) -> str:
    def worth(move: str) -> tuple[bool, int]:
        later = copy(game)
        chips = later.play(move).step.pattern.populations
        return later.winner == game.turn, (chips.get(1, 0) - chips.get(2, 0)) * (1 if game.turn == "white" else -1)

    return max(random.sample(moves := game.moves(), len(moves)), key=worth)


def _winner(where: str, players: dict[str, str], seed: int, seconds: list[float]) -> str:
    """The first two moves are by chance, or equal players would play one game over and over."""
    game, random = active_game.begun(Scene.of(Pattern.from_cells([])), where).game, Random(seed)
    while game.turn:
        player, started = players[game.turn] if len(game.record) > 1 else "1", process_time()
        game.play(_greedy(game, random) if player == "greedy" else game.best_move(int(player), random.getrandbits(30)))
        seconds += [process_time() - started] * (player == "3")
    return game.winner


def main(games: int, matches: tuple[tuple[str, ...], ...]) -> None:
    for where in "chessboard", "volume":
        for first, second in matches:
            results, sides, seconds = Counter(), Counter(), []
            for seed in range(games):
                own, other = ("white", "black")[:: -1 if seed % 2 else 1]
                winner = _winner(where, {own: first, other: second}, seed, seconds)
                results[{own: "won", other: "lost"}.get(winner, "drawn")] += 1
                sides[winner] += 1
            pace = f"; level 3 takes {sorted(seconds)[len(seconds) // 2]:.2f} s" if seconds else ""
            print(f"{where}, {first} against {second}: {dict(results)}, {dict(sides)}{pace}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), (tuple(sys.argv[2:]),) if sys.argv[2:] else MATCHES)
