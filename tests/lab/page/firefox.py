"""A tab of the system's Firefox, driven through WebDriver BiDi. Playwright drives only its own build."""

import json
import re
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.programs import program

KEYS = {"Control": "\ue009", "Enter": "\ue007", "Delete": "\ue017"}
PREFERENCES = {
    "ui.prefersReducedMotion": 1,
    "intl.accept_languages": "en",
    "network.proxy.type": 0,
    "network.dns.disabled": True,
}


@contextmanager
def firefox(profile):
    (profile / "user.js").write_text(
        "".join(f"user_pref({name!r}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    )
    command = [program("firefox-esr", "firefox"), "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None, open_timeout=60) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()


class FirefoxTab:
    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, count(1), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(timeout=120)))["type"] == "event":
            self.errors += [message["params"]["text"]] * (
                message["params"]["type"] == "javascript" and message["params"]["level"] == "error"
            )
        assert message["type"] == "success", message
        return message["result"]

    def go(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")
        self.wait_for("'ready' in document.body.dataset")

    def evaluate(self, expression):
        """Its value must be plain data."""
        wrapped = f"(async () => JSON.stringify(({expression}) ?? null))()"
        answer = self.call("script.evaluate", expression=wrapped, target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def wait_for(self, condition):
        self.evaluate(
            f"await new Promise(function look(done) {{ ({condition}) ? done() : setTimeout(look, 20, done) }})"
        )

    def expect(self, **texts):
        for name, text in texts.items():
            self.wait_for(f"document.querySelector('#{name}').textContent === '{text}'")

    def act(self, kind, actions):
        self.call(
            "input.performActions", context=self.context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def press(self, *keys):
        """Together."""
        values = [KEYS.get(key, key) for key in keys]
        self.act(
            "key",
            [
                *({"type": "keyDown", "value": key} for key in values),
                *({"type": "keyUp", "value": key} for key in values[::-1]),
            ],
        )

    def drag(self, *places):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        self.act("pointer", [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}])

    def click(self, selector):
        self.evaluate(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect()")
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
