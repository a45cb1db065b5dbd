"""A player on a page, driven as a person would."""

import io
from base64 import b64decode

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lifeplus import Pattern, formats
from lifeplus.render.player import Players
from tests.lab.page.pointing import FIND_PLACE

HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">'


def page_of_many(patterns):
    players = Players()
    return "".join([HEAD, *map(players.playable, patterns), players.ending()])


def parsed(text):
    return Pattern.of(formats.parse(text))


class Player:
    def __init__(self, page, number=0):
        self.page, self.mouse, self.press = page, page.mouse, page.keyboard.press
        self.element = page.locator("lifeplus-player").nth(number)
        self.find = self.element.locator

    def call(self, expression):
        return self.element.evaluate(f"async (player) => {expression}")

    def pattern(self):
        return parsed(self.call("player.rle()"))

    def click(self, *actions):
        for action in actions:
            self.find(f"[data-action={action}]").click()

    def expect(self, **texts):
        for name, text in texts.items():
            expect(self.find(f"#{name}" + " > span" * (name == "ending"))).to_have_text(str(text))

    def expect_message(self, text):
        expect(self.find("#toasts")).to_contain_text(text)

    def expect_playing(self, playing=True):
        expect(self.find("[data-action=play]")).to_have_attribute("aria-label", "Pause" if playing else "Play")

    def wait_for(self, condition):
        self.page.wait_for_function(f"(player) => {condition}", arg=self.element.element_handle())

    def wait_frames(self, count=3):
        self.page.evaluate(
            f"async () => {{ for (let k = 0; k < {count}; k++) await new Promise(requestAnimationFrame) }}"
        )

    def place_of(self, name):
        """Find a cell or a square by what the player shows under the pointer."""
        self.wait_frames()
        canvas = self.find("#flat:visible, #sheets canvas:visible")
        return canvas.evaluate(FIND_PLACE, name if isinstance(name, str) else "x {}  y {}".format(*name))

    def drag(self, *places):
        self.mouse.move(*places[0])
        self.mouse.down()
        for place in places[1:]:
            self.mouse.move(*place)
        self.mouse.up()

    def pixels(self, selector="#flat"):
        """Return a canvas's pixels, indexed [y, x, channel]."""
        self.wait_frames()
        _, data = self.find(selector).evaluate("(canvas) => canvas.toDataURL()").split(",")
        return np.array(Image.open(io.BytesIO(b64decode(data))).convert("RGB"))
