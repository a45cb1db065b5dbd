"""Deciding when to send a tab's scene to the page, which stores it as the autosave.

The page keeps a journal of its edits until an `autosave` message says that they are `done`. The message has a
`document` unless the last one still holds.
"""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable
from time import perf_counter

from lifeplus.base.errors import LifeError
from lifeplus.lab.workbench import Scene, Workbench, documents

MAX_MESSAGE_BYTES = 64 << 20
"""The limit on a message from the page. It limits autosaves too, since the page sends one back to open it."""
_SECONDS_BETWEEN_SAVES_IN_PLAY = 5
_REST_PER_SAVE = 20  # in play, the pause between saves is at least this many times as long as a save
_MOST_BYTES_SAVED_IN_PLAY = 200_000


class Autosaver:
    """Saves edits at once. While a game merely plays, it saves every few seconds.

    Scenes that come faster than they can be saved are skipped, but never a drawing's last: its save would be left
    without some edits, or with some that were undone.
    """

    def __init__(self, bench: Workbench, send: Callable[[str], Awaitable[None]], changed: asyncio.Event) -> None:
        """`changed` is set whenever the scene may have changed."""
        self.done = 0
        """The id of the last command that has ended."""
        self._bench, self._send, self._changed = bench, send, changed
        self._before_command: Scene | None = None
        self._left: deque[tuple[int, Scene]] = deque()
        """The last scene of each drawing that was left before it was saved, with the id of its last command."""
        self._saved, self._saved_id, self._play_due = bench.scene, 0, 0.0

    def begin_command(self) -> None:
        self._before_command = self._bench.scene

    def end_command(self, number: int | None) -> None:
        before, self._before_command = self._before_command, None
        if before and before.drawing != self._bench.scene.drawing and (before.is_edited or self.done != self._saved_id):
            self._left.append((self.done, before))
        self.done = self.done if number is None else number

    async def run(self) -> None:
        while True:
            await self._changed.wait()
            while self._left:
                await self._save(*self._left.popleft())
            self._changed.clear()
            await self._save(self.done, self._before_command or self._bench.scene)

    async def _save(self, done: int, scene: Scene) -> None:
        if self._is_due(scene):
            started = perf_counter()
            message = await asyncio.to_thread(_message, scene, done)
            took = perf_counter() - started
            await self._send(message)
            self._saved, self._saved_id = scene, done
            self._play_due = perf_counter() + max(_SECONDS_BETWEEN_SAVES_IN_PLAY, _REST_PER_SAVE * took)
            await asyncio.sleep(3 * took)
        elif done != self._saved_id:
            self._saved_id = done
            await self._send(json.dumps({"type": "autosave", "done": done}))

    def _is_due(self, scene: Scene) -> bool:
        saved = self._saved
        if scene.segment is not saved.segment or scene.game is not saved.game or _details(scene) != _details(saved):
            return True
        moving = self._bench.playing or self._bench.goal is not None
        costly = perf_counter() < self._play_due or scene.now.storage.nbytes > _MOST_BYTES_SAVED_IN_PLAY
        return scene.now is not saved.now and not (moving and costly)


def _details(scene: Scene) -> object:
    return scene.drawing, scene.opponent, scene.guide_step, scene.selection, scene.unknown, id(scene.floating)


def _message(scene: Scene, done: int) -> str:
    try:
        if scene.now.storage.nbytes <= MAX_MESSAGE_BYTES:
            document = documents.to_document(scene)
            if len(document) <= 0.9 * MAX_MESSAGE_BYTES:
                has_cells = bool(scene.unknown) or any(one.population for one in scene.patterns())
                about = {
                    "drawing": scene.drawing,
                    "forkedFrom": scene.forked_from,
                    "isEdited": scene.is_edited and has_cells and not scene.is_copy,
                    "fingerprint": documents.fingerprint(document),
                }
                return json.dumps({"type": "autosave", "done": done, "document": document} | about)
    except (LifeError, MemoryError):
        pass
    return json.dumps({"type": "autosave", "done": 0, "tooLarge": True})
