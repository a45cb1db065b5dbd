"""The lab's main jobs, in Firefox."""

import base64
import io

import pytest
from PIL import Image

from tests.lab.page.firefox import firefox


@pytest.mark.slow
def test_drawing_playing_the_clipboard_a_link_and_a_volume(lab, tmp_path):
    with firefox(tmp_path) as tab:
        tab.go(lab.url)
        tab.click("[data-action=erase]")
        tab.expect(population=0)
        stage = tab.evaluate("document.querySelector('#flat').getBoundingClientRect()")
        ends = tab.evaluate(
            "await import('/js/views/camera.js').then((m) => [0n, 2n].map((x) => m.camera.pixelOf([x, 0n])))"
        )
        tab.drag(*((stage["x"] + x + 3, stage["y"] + y + 3) for x, y in ends))
        tab.expect(population=3)
        tab.press("Enter")
        tab.wait_for("document.querySelector('#ending').textContent.includes('Period 2')")

        tab.press("Control", "c")
        tab.wait_for("document.querySelector('#toasts').textContent.includes('Copied')")
        tab.press("Control", "v")
        tab.expect(population=6)

        tab.click("[data-action=link]")
        tab.wait_for("document.querySelector('#toasts').textContent.includes('The link is on')")
        tab.click("#shelves [data-name=duo-chains] button")
        tab.expect(population=4)
        tab.press(" ")
        tab.expect(generation=1)
        tab.click("[data-action=showSheets]")
        shot = tab.call("browsingContext.captureScreenshot", context=tab.context)["data"]
        colours = {
            colour: count
            for count, colour in Image.open(io.BytesIO(base64.b64decode(shot))).convert("RGB").getcolors(1 << 24)
        }
        black = tab.evaluate("await import('/js/views/palette.js').then((m) => m.channels('black'))")
        assert colours[tuple(black[:3])] > 2000

        tab.press("Control", "v")
        tab.expect(population=6)
        tab.go(lab.url)
        tab.expect(population=6)
        assert not tab.errors
