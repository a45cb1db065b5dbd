"""A tab of the lab, driven as a person would."""

import io

from PIL import Image
from playwright.sync_api import expect

import lifeplus as lp


class Tab:
    def __init__(self, page):
        self.page, self.mouse, self.press = page, page.mouse, page.keyboard.press
        self.ready()

    def ready(self):
        self.page.wait_for_selector("body[data-ready]")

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

    def catch_up(self):
        """Wait until the server has answered everything so far, and that is painted."""
        for _ in range(2):
            self.module("net/connection", "void (await m.send('document'))")
            self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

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

    def click_square(self, name):
        self.mouse.click(*self.place_of_square(name))

    def place_of_square(self, name):
        """Find a square of the sheets by the name that the page shows under the pointer."""
        self.catch_up()
        return self.page.evaluate(
            """(name) => {
              const canvas = document.querySelector("#sheets canvas"), box = canvas.getBoundingClientRect();
              for (let clientY = box.top; clientY < box.bottom; clientY += 7)
                for (let clientX = box.left; clientX < box.right; clientX += 7) {
                  canvas.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY}));
                  if (document.querySelector("#pointer").textContent === name) return [clientX + 2, clientY + 2];
                }
            }""",
            name,
        )

    def picture(self, selector="body"):
        self.catch_up()
        return Image.open(io.BytesIO(self.page.locator(selector).screenshot())).convert("RGB")

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def paste(self, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.press("Control+v")
