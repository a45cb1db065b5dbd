"""A tab of the system's Firefox or WebKit, driven through WebDriver. Playwright drives only its own builds of them."""

import base64
import io
import json
import os
import re
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count

from PIL import Image
from websockets.sync.client import connect

from tests.support.programs import program

PATIENCE = 40
KEYS = {"Control": "\ue009", "Enter": "\ue007", "Delete": "\ue017"}
FIREFOX_PREFERENCES = {
    "ui.prefersReducedMotion": 1,
    "intl.accept_languages": "en",
    "network.proxy.type": 0,
    "network.dns.disabled": True,
}


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(profile):
    (profile / "user.js").write_text(
        "".join(f"user_pref({name!r}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items())
    )
    command = [program("firefox-esr", "firefox"), "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with _running(*command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        with connect(f"{address}/session", max_size=None, proxy=None, open_timeout=PATIENCE) as connection:
            yield FirefoxTab(connection)


@contextmanager
def webkit(profile):
    """WebKit's own small browser has no headless mode, so it gets a virtual screen."""
    driver, xvfb = program("WebKitWebDriver"), program("Xvfb")
    (profile / "gtk-3.0").mkdir()
    (profile / "gtk-3.0" / "settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")  # reduced motion
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with _running(xvfb, "-displayfd", "1", "-screen", "0", "1400x1000x24", stdout=subprocess.PIPE) as screen:
        environment = {
            "PATH": os.environ["PATH"],
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "HOME": str(profile),
            "XDG_CONFIG_HOME": str(profile),
        }
        with _running(driver, f"--port={port}", env=environment), closing(WebKitTab(port)) as tab:
            yield tab


class _Tab:
    """What a person does. Each browser gives `go`, `json_of`, `perform`, `screenshot` and `errors`."""

    def evaluate(self, expression):
        """Its value must be plain data."""
        return json.loads(self.json_of(f"(async () => JSON.stringify(({expression}) ?? null))()"))

    def wait_for(self, condition):
        assert self.evaluate(
            f"""await new Promise(function look(done, _, end = Date.now() + {PATIENCE}000) {{
              const holds = Boolean({condition});
              holds || Date.now() > end ? done(holds) : setTimeout(look, 20, done, _, end);
            }})"""
        ), condition

    def press(self, *keys):
        """Press the keys together."""
        values = [KEYS.get(key, key) for key in keys]
        down = [{"type": "keyDown", "value": key} for key in values]
        up = [{"type": "keyUp", "value": key} for key in reversed(values)]
        self.perform([{"type": "key", "id": "keyboard", "actions": down + up}])

    def drag(self, *places):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self.perform([{"type": "pointer", "id": "mouse", "actions": actions}])

    def click(self, element):
        """`element` is a JavaScript expression."""
        self.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def pixels_of(self, colour):
        """Count the pixels of the window that have that colour."""
        picture = Image.open(io.BytesIO(base64.b64decode(self.screenshot()))).convert("RGB")
        return sum(pixels for pixels, other in picture.getcolors(1 << 24) if other == tuple(colour))


class FirefoxTab(_Tab):
    """It speaks WebDriver BiDi."""

    def __init__(self, connection):
        self.connection, self.ids, self.errors = connection, count(1), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.connection.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.connection.recv(timeout=2 * PATIENCE)))["type"] == "event":
            entry = message["params"]
            if entry["type"] == "javascript" and entry["level"] == "error":
                self.errors.append(entry["text"])
        assert message["type"] == "success", message
        return message["result"]

    def go(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def json_of(self, promise):
        answer = self.call("script.evaluate", expression=promise, target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]["value"]

    def perform(self, actions):
        self.call("input.performActions", context=self.context, actions=actions)

    def screenshot(self):
        return self.call("browsingContext.captureScreenshot", context=self.context)["data"]


class WebKitTab(_Tab):
    """It speaks the older WebDriver, which reports no script errors. So each page is asked to collect its own."""

    def __init__(self, port):
        self.port, self.path, self.earlier_errors = port, "/session", []
        end = time.monotonic() + PATIENCE
        while True:
            try:
                started = self.call("", capabilities={"alwaysMatch": {"timeouts": {"script": 2000 * PATIENCE}}})
                break
            except ConnectionRefusedError:
                assert time.monotonic() < end, "the driver did not start"
                time.sleep(0.05)
        self.path += f"/{started['sessionId']}"
        self.call("/window/rect", width=1280, height=860)

    def call(self, command, method="POST", **params):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=3 * PATIENCE)) as connection:
            connection.request(method, self.path + command, json.dumps(params) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def close(self):
        self.call("", "DELETE")

    @property
    def errors(self):
        return self.earlier_errors + self.evaluate("window.errors ?? []")

    def go(self, url):
        self.earlier_errors = self.errors
        self.call("/url", url=url)
        self.evaluate("window.errors = []")
        for event in "error", "unhandledrejection":
            self.evaluate(f"addEventListener('{event}', (event) => errors.push(String(event.message ?? event.reason)))")

    def json_of(self, promise):
        return self.call("/execute/sync", script=f"return {promise}", args=[])

    def perform(self, actions):
        self.call("/actions", actions=actions)

    def screenshot(self):
        return self.call("/screenshot", "GET")
