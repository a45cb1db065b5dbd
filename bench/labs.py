"""A real lab in a process of its own, and a client for it. The tests use these too."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import ClientConnection, connect

from bench.measuring import LIFEPLUS


class Lab:
    def __init__(self, *arguments: object, port: int = 0, **options: object) -> None:
        command = [*LIFEPLUS, *map(str, arguments), "--no-browser", "--port", str(port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        self.url = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.port = int(re.search(r":(\d+)/", self.url)[1])

    def __enter__(self) -> "Lab":
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.terminate()

    @contextmanager
    def client(self, query: str = "", **options: object) -> Iterator["Client"]:
        address = f"ws://127.0.0.1:{self.port}/socket{query}"
        with connect(address, max_size=None, max_queue=None, proxy=None, open_timeout=30, **options) as socket:
            yield Client(socket)


class Client:
    """It speaks as the page does, and keeps the latest of each thing that it is told."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.ids = socket, count(1)
        self.acknowledges = True
        self.frames, self.frame, self.picture, self.document = 0, {}, b"", None

    def receive(self) -> dict:
        message = self.socket.recv(timeout=60)
        if isinstance(message, str):
            fields = json.loads(message)
            self.document = fields.get("document", self.document)
            return fields
        end = 4 + int.from_bytes(message[:4], "little")
        self.frames, self.frame, self.picture = self.frames + 1, json.loads(message[4:end]), message[end:]
        if self.acknowledges:
            self.socket.send('{"type":"seen"}')
        return {"type": "frame"}

    def exchange(self, message: str | bytes) -> dict:
        self.socket.send(message)
        while (reply := self.receive())["type"] != "reply":
            pass
        return reply

    def ask(self, type: str, **fields: object) -> dict:
        self.last_id = next(self.ids)
        return self.exchange(json.dumps({"type": type, "id": self.last_id, **fields}))

    def wait_for(self, test=lambda status: True) -> dict:
        """The status of the first frame since the last command that passes the test."""
        while self.frame.get("done", 0) < self.last_id or not test(self.frame["status"]):
            self.receive()
        return self.frame["status"]
