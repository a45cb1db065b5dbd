"""One tab's connection.

The page sends commands, each with a rising `id`, and gets a reply to each: `answer`, or `error` with its class as
`kind`; any `notes`; the status; and the tab's `ruleFiles` if they have changed. The page also sends `seen` for each
frame. Besides replies and frames, the server sends `autosave`, which holds the effect of all commands up to `done`;
`progress`, while a frame is long in coming; and `failure`, when stepping had to stop. Beside an error or notes goes
`russian`, which maps each to its translation.
"""

import asyncio
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from lifeplus.base.errors import LifeError, Message, cause_of, notes_collected, with_short_numbers, worded_for_lab
from lifeplus.base.quantities import format_bytes
from lifeplus.base.russian import in_russian
from lifeplus.lab.server.autosaving import MAX_MESSAGE_BYTES, Autosaver
from lifeplus.lab.server.commands import Tab
from lifeplus.lab.server.frames import frame
from lifeplus.lab.server.releasing_memory import release_memory_soon
from lifeplus.lab.server.status import Json, Record, decimals, status
from lifeplus.lab.workbench import Scene, Workbench
from lifeplus.lab.workbench.workbench import FAULT
from lifeplus.position import Arrangement

_FRAMES_IN_FLIGHT = 2
_MOST_JOBS = 6
_SEEN = '{"type":"seen"}'
_SECONDS_BETWEEN_REPORTS = 0.3
_BYTES_WORTH_RELEASING = 1 << 20


class _News:
    """What has happened that the page has not been told yet.

    The workbench reports here and not to its session. They therefore form no reference cycle, and a tab's cells are
    freed as soon as it closes.
    """

    def __init__(self) -> None:
        self.unshown, self.unsaved = asyncio.Event(), asyncio.Event()
        self.failures: list[str] = []
        self._loop = asyncio.get_running_loop()

    def report_change(self) -> None:
        """Ask for a new frame and a new autosave. Any thread may call this."""
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._wake)

    def report_failure(self, message: str) -> None:
        self.failures.append(message)
        self.report_change()

    def _wake(self) -> None:
        self.unshown.set()
        self.unsaved.set()


class Session:
    def __init__(self, socket: WebSocket, start: Callable[[], Scene] | None) -> None:
        self._socket, self._news = socket, _News()
        self._bench = Workbench(
            Scene.of(Arrangement.from_cells([])), self._news.report_change, self._news.report_failure
        )
        self._tab, self._record = Tab(self._bench, start), Record()
        self._autosaver = Autosaver(self._bench, socket.send_text, self._news.unsaved)
        self._room = asyncio.Semaphore(_FRAMES_IN_FLIGHT)
        self._unseen = 0
        self._jobs: set[asyncio.Task[None]] = set()

    async def serve(self) -> None:
        tasks = [asyncio.create_task(work()) for work in (self._listen, self._show, self._autosaver.run)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with suppress(WebSocketDisconnect):
                if WebSocketState.DISCONNECTED not in (self._socket.client_state, self._socket.application_state):
                    done.pop().result()
        finally:
            for task in [*tasks, *self._jobs]:
                task.cancel()
            self._tab.stop_work()
            await asyncio.gather(*tasks, return_exceptions=True)
            await asyncio.to_thread(self._bench.close)
            release_memory_soon()

    async def _listen(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if message.get("text") != _SEEN:
                self._autosaver.begin_command()
                reply = await asyncio.to_thread(self._reply_to, message.get("text"))
                self._autosaver.end_command(reply["id"] if isinstance(reply["id"], int) else None)
                await self._answer(reply)
                self._news.report_change()
            elif self._unseen:
                self._unseen -= 1
                self._room.release()

    def _reply_to(self, text: str | None) -> Json:
        reply: Json = {"type": "reply", "id": None}

        def dispatch() -> object:
            fields = _fields(text)
            if isinstance(number := fields.pop("id", None), int):
                reply["id"] = number
            return self._tab.dispatch(fields.pop("type", None), fields)

        rule_files = self._tab.rule_files
        bytes_before = self._bench.scene.now.storage.nbytes
        reply |= _attempted(dispatch)
        if set(self._tab.rule_files) != set(rule_files):
            reply["ruleFiles"] = self._tab.rule_files
        scene, state = status(self._bench)
        if bytes_before - scene.now.storage.nbytes > _BYTES_WORTH_RELEASING:
            release_memory_soon()
        return reply | {"status": state}

    async def _answer(self, reply: Json) -> None:
        """Send a reply, or start the job that it holds. A job's reply has no status, which would be out of date."""
        job = reply.get("answer")
        if not callable(job):
            return await self._socket.send_json(reply)
        late: Json = {"type": "reply", "id": reply["id"]}
        if len(self._jobs) >= _MOST_JOBS:
            return await self._socket.send_json(late | _messages_json(Message("too much is being worked on already")))

        async def run() -> None:
            done: Future[Json] = Future()  # a daemon thread, so that no job holds up the server's exit
            done.set_running_or_notify_cancel()
            threading.Thread(target=_run_job, args=(job, done), daemon=True).start()
            result = await asyncio.wrap_future(done)
            with suppress(WebSocketDisconnect, RuntimeError):
                await self._socket.send_json(late | result)

        self._jobs.add(task := asyncio.create_task(run()))
        return task.add_done_callback(self._jobs.discard)

    async def _show(self) -> None:
        """Send frames. Each is made only when the page has room, so a slow page gets fewer, and no old ones."""
        while True:
            await self._room.acquire()
            await self._wait_for_news()
            data = await asyncio.to_thread(self._frame)
            while self._news.failures:
                await self._socket.send_json({"type": "failure"} | _messages_json(self._news.failures.pop()))
            self._unseen += 1
            await self._socket.send_bytes(data)

    async def _wait_for_news(self) -> None:
        while not self._news.unshown.is_set():
            try:
                async with asyncio.timeout(_SECONDS_BETWEEN_REPORTS):
                    await self._news.unshown.wait()
            except TimeoutError:
                if progress := self._bench.progress:
                    reached, goal = decimals(progress)
                    await self._socket.send_json({"type": "progress", "reached": reached, "goal": goal})
        self._news.unshown.clear()

    def _frame(self) -> bytes:
        done = self._autosaver.done
        scene, state = status(self._bench)
        header = {"status": state, "done": done} | self._record.of(scene, not (state["playing"] or state["goal"]))
        try:
            return frame(scene.now, self._tab.window, self._tab.volume_in_view(scene), header)
        except (LifeError, MemoryError) as error:
            self._news.failures.append(cause_of(error))
            return frame(Arrangement.from_cells([]), None, None, header)


def _messages_json(error: str | None, notes: Sequence[str] = ()) -> Json:
    error, notes = error and worded_for_lab(error), [*map(worded_for_lab, notes)]
    russian = {with_short_numbers(text): with_short_numbers(in_russian(text)) for text in (error, *notes) if text}
    english = {"notes": [*map(with_short_numbers, notes)]} | ({"error": with_short_numbers(error)} if error else {})
    return english | {"russian": russian}


def _attempted(work: Callable[[], object]) -> Json:
    with notes_collected() as notes:
        try:
            return {"answer": work()} | _messages_json(None, notes)
        except (LifeError, MemoryError) as error:
            return _messages_json(cause_of(error), notes) | {"kind": type(error).__name__}


def _run_job(job: Callable[[], object], done: Future[Json]) -> None:
    """Run a background job. Even a bug in it gets a reply, or the page would wait for ever."""
    result = _messages_json(FAULT)
    try:
        result = _attempted(job)
    finally:
        done.set_result(result)


def _fields(text: str | None) -> Json:
    if text is None:
        raise LifeError("a message is JSON text, not binary")
    if len(text) > MAX_MESSAGE_BYTES:
        raise LifeError("a message can be at most {}", format_bytes(MAX_MESSAGE_BYTES))
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        raise LifeError("the message is not JSON") from None
    if not isinstance(fields, dict) or "self" in fields:
        raise LifeError("a message is an object with a type and that command's fields")
    return fields
