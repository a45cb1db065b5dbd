"""Makes every picture in docs/pictures, with the command and with the lab.

    python -m bench.pictures [NAME...]     all the pictures, or those whose paths contain a NAME

The lab's screenshots need Chromium.
"""

import io
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from bench.labs import Lab
from lifeplus.cli import invoke
from lifeplus.logic import machine

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = DOCS / "pictures"


def not_gate(a: int) -> str:
    """The gate's RLE, quoted as one argument."""
    return shlex.quote(machine("not-gate").pattern(a=a).to_text())


GUN_AND_EATER = (
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o12$"
    "34b2o$34bobo$36bo$36b2o!"
)
PULSAR_SOUP = "soup:lesson:18,symmetry=D4_+1@B3/S23"
LESSONS = {
    "blinker.png": "blinker --view strip --frames 3 --explain --pixels 560",
    "glider.png": "glider --view strip --frames 5 --pixels 720",
    "crash.png": "glider --size 8x8 --edge absorb --view strip --frames 4 --step 4",
    "not-0.gif": f"{not_gate(a=0)} -g 300 --fps 15 --pixels 440",
    "not-1.gif": f"{not_gate(a=1)} -g 300 --fps 15 --pixels 440",
    **{f"order-{order}.png": f"Bb2 -g 1 -r D3:B1/S-/N{order} --size 3x3x3 --pixels 220" for order in (1, 2, 3)},
    "reflection.png": "'Ab2 Cb2' --view sheets --explain",
    "colours.png": "duo-chain-2 --view strip:sheets --frames 3 --pixels 520",
    "fractal.png": "fractal-twins -g 47 --pixels 400",
    "soup.png": f"{PULSAR_SOUP} --view strip --frames 2 --step 517 --pixels 760",
    "find.gif": "3xq4_66-996 -r 4555 --fps 3 --pixels 240",
}
FIGURES = {
    **{f"tutorial/{name}": f"{arguments} --theme light" for name, arguments in LESSONS.items()},
    "gun.gif": f"{GUN_AND_EATER} -g 120 --fps 15 --pixels 420",
    "ships/gun.png": "soup:survey:7152,size=7x7x7,density=0.4,symmetry=mixed@D3:B5,8,10/S8/N123 -g 24 --pixels 480",
}
"""The arguments of `lifeplus render` for each picture."""


def ship_figures() -> dict[str, str]:
    """The arguments for each ship that has a picture in the table of 3D ships."""
    page = (DOCS / "reference/ships-3d.md").read_text("utf-8")
    rows = re.findall(r"(ships/\d+\.png)\) `(\S+)` \| `(\S+)`", page)
    return {name: f"{apgcode} -r {rule} --pixels 128" for name, apgcode, rule in rows}


def render(name: str, arguments: str) -> None:
    status = invoke(["render", *shlex.split(arguments), "-o", str(PICTURES / name)])
    if status:
        sys.exit(status)


def go_to(page: Page, generation: int) -> None:
    page.click("#go-to")
    page.fill("#answer", str(generation))
    page.keyboard.press("Enter")
    expect(page.locator("#generation")).to_have_text(f"{generation:,}")
    page.focus("#stage")


def show_labelled_ash(page: Page) -> None:
    page.click("[data-action=identify]")
    expect(page.locator("#panel")).to_contain_text("What it leaves")
    go_to(page, 517)
    page.keyboard.press("f")
    page.keyboard.press("l")


def show_game_record(page: Page) -> None:
    page.click("[aria-controls=game]")
    for generation in range(1, 8):
        page.click("[data-action=step]")
        expect(page.locator("#generation")).to_have_text(str(generation))


SCREENSHOTS = {
    "lab-2d.png": (PULSAR_SOUP, "dark", show_labelled_ash),
    "lab-3d.png": ("duo-chains", "light", show_game_record),
}
"""For each screenshot, the source that the lab opens, the theme, and what is done there."""


def take_screenshot(name: str, source: str, theme: str, prepare: Callable[[Page], None]) -> None:
    with Lab("lab", source) as lab, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page = browser.new_page(
            viewport={"width": 1280, "height": 760}, locale="en-GB", color_scheme=theme, reduced_motion="reduce"
        )
        page.goto(lab.url)
        page.wait_for_selector("body[data-ready]")
        prepare(page)
        page.mouse.move(0, 0)
        page.wait_for_timeout(3000)  # The labels and the last frame arrive later, and the page gives no signal.
        screenshot = Image.open(io.BytesIO(page.screenshot()))
    screenshot.convert("RGB").quantize(dither=Image.Dither.NONE).save(PICTURES / name, optimize=True)


def main(wanted: list[str]) -> None:
    expect.set_options(timeout=60_000)
    figures = FIGURES | ship_figures()
    for name in *figures, *SCREENSHOTS:
        if wanted and not any(part in name for part in wanted):
            continue
        if name in figures:
            render(name, figures[name])
        else:
            take_screenshot(name, *SCREENSHOTS[name])
        print(f"{name}: {(PICTURES / name).stat().st_size:,} bytes")


if __name__ == "__main__":
    main(sys.argv[1:])
