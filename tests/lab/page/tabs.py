"""A tab of the lab, driven as a person would."""

import io
import json

from PIL import Image
from playwright.sync_api import expect

import lifeplus as lp
from tests.lab.page.pointing import FIND_PLACE

_CATCH_UP = """async () => {
  const { send } = await import("/js/net/connection.js");
  for (let round = 0; round < 2; round++) {
    await send("document");
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  }
}"""
_START_AGAIN = """async (firstSettings) => {
  const { adjust, announce, lab } = await import("/js/state.js");
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  for (const field of document.querySelectorAll("#search, #formula, #ship")) {
    if (!field.value) continue;
    field.value = "";
    field.dispatchEvent(new Event("input"));
  }
  await (await import("/js/net/connection.js")).send("welcome", { play: false });
  Object.assign(lab, { tool: "draw", ink: 1, frame: null });
  adjust(firstSettings);
  (await import("/js/panels/tabs.js")).showTab("library");
  announce("opened");
  document.querySelector("#toasts").replaceChildren();
  document.activeElement.blur();
}"""
SWITCHABLE_NETWORK = """{
  const sockets = [];
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      sockets.push(this);
      if (window.isCutOff) this.close();
    }
  };
  window.cutOff = (on) => {
    window.isCutOff = on;
    if (on) for (const socket of sockets) socket.close();
  };
}"""
"""A script for `open_tab`, which `Tab.cut_off` needs. The server forgets a closed socket, as if it had restarted."""


class Tab:
    def __init__(self, page):
        self.page, self.mouse, self.press = page, page.mouse, page.keyboard.press
        self.ready()

    def ready(self):
        self.page.wait_for_selector("body[data-ready]")

    def start_again(self, settings):
        """Bring back the first pattern, settings, tool and panel. The browser's storage keeps what it has."""
        self.mouse.move(0, 0)
        self.page.evaluate(_START_AGAIN, settings)

    def cut_off(self, on=True):
        self.page.evaluate("cutOff", on)
        expect(self.page.locator("#offline")).to_be_visible(visible=on)

    def reload(self):
        self.page.reload()
        self.ready()

    def click(self, *actions):
        for action in actions:
            self.page.click(f"[data-action={action}]")

    def show(self, panel):
        if not self.page.is_visible("#panel"):
            self.click("panel")
        self.page.click(f"[aria-controls={panel}]")

    def expect(self, **texts):
        for name, text in texts.items():
            expect(self.page.locator(f"#{name}" + " > span" * (name == "ending"))).to_have_text(str(text))

    def expect_text(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def expect_playing(self, playing=True):
        expect(self.page.locator("[data-action=play]")).to_have_attribute("aria-label", "Pause" if playing else "Play")

    def from_library(self, name):
        self.show("library")
        self.page.click(f"#shelves [data-name='{name}'] button")
        self.catch_up()

    def open_text(self, text):
        """Open a pattern as the Open dialog would, at a fraction of the cost."""
        self.send("open_text", text=text)
        self.catch_up()
        self.page.focus("#stage")

    def open_by_dialog(self, text):
        self.click("open")
        self.page.fill("#text", text)
        self.page.click("#open-text")
        self.catch_up()
        self.page.focus("#stage")

    def answer(self, text):
        self.page.fill("#answer", text)
        self.press("Enter")
        self.page.focus("#stage")

    def set(self, field, text):
        self.show("rules")
        self.page.fill(f"#{field}", text)
        self.press("Enter")
        self.catch_up()
        self.page.focus("#stage")

    def module(self, path, expression):
        return self.page.evaluate(f"import('/js/{path}.js').then(async (m) => {expression})")

    def send(self, command, **fields):
        """Send a command as the page would. This sets a scene much more cheaply than clicks do."""
        self.module("net/connection", f"void await m.send('{command}', {json.dumps(fields)})")

    def catch_up(self):
        """Wait until the server has answered everything so far, and that is painted."""
        self.page.evaluate(_CATCH_UP)

    def pattern(self):
        self.catch_up()
        return lp.parse(self.module("net/connection", "atob((await m.send('export', {format: 'rle3'})).answer.data)"))

    def corner_of(self, x, y):
        """Where the top left corner of a cell is on the page."""
        canvas = self.page.locator("#flat").bounding_box()
        across, down = self.module("views/camera", f"m.camera.pixelOf([{x}n, {y}n])")
        return canvas["x"] + across, canvas["y"] + down

    def middle_of(self, x, y):
        return tuple((a + b) / 2 for a, b in zip(self.corner_of(x, y), self.corner_of(x + 1, y + 1), strict=True))

    def drag(self, *cells, button="left"):
        """One pointer move from each cell to the next."""
        first, *rest = (self.middle_of(*cell) for cell in cells)
        self.mouse.move(*first)
        self.mouse.down(button=button)
        for place in rest:
            self.mouse.move(*place)
        self.mouse.up(button=button)

    def draw_line(self):
        """Leave a row of four cells from the origin, and nothing else."""
        self.click("erase")
        self.drag((0, 0), (3, 0))
        self.expect(population=4)

    def click_square(self, name):
        self.mouse.click(*self.place_of_square(name))

    def place_of_square(self, name):
        """Find a square of the sheets by the name that the page shows under the pointer."""
        self.catch_up()
        return self.page.locator("#sheets canvas").evaluate(FIND_PLACE, name)

    def picture(self, selector="body"):
        self.catch_up()
        return Image.open(io.BytesIO(self.page.locator(selector).screenshot())).convert("RGB")

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def paste(self, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.press("Control+v")
