"""The server gives back the memory of closed tabs."""

import asyncio
import gc
import time
import weakref
from unittest.mock import AsyncMock

import psutil

from lifeplus.lab.server.session import Session


def test_a_closed_tab_gives_its_memory_back(lab):
    server = psutil.Process(lab.process.pid)
    with lab.client() as client:
        client.ask("world", size="2048x2048")
        client.ask("invert", state=1)
        for x in range(100):
            client.ask("draw", cells=[(x, 0)], state=0)
        client.ask("erase")
        while client.receive().get("done") != client.last_id:  # an autosave takes memory of its own
            pass
        held = server.memory_info().rss
    deadline = time.monotonic() + 30
    while server.memory_info().rss > held - 35e6:  # its history holds 52 MB
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_session_is_freed_without_the_garbage_collector():
    async def served():
        socket = AsyncMock(receive=AsyncMock(return_value={"type": "websocket.disconnect"}))
        session = Session(socket, None)
        await session.serve()
        return weakref.ref(session)

    gc.disable()
    try:
        assert asyncio.run(served())() is None
    finally:
        gc.enable()
