"""The player's page, in Chromium."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import lifeplus as lp
from bench import baseline
from bench.measuring import Row, agree, best_of
from lifeplus.render.player import page as page_of

GENERATIONS = 500
STEPPING = """async (generations) => {
  const player = document.querySelector("lifeplus-player"), started = performance.now();
  await player.step(generations);
  const result = [(performance.now() - started) / 1000, player.population];
  await player.step(-generations);
  return result;
}"""
WATCHING = """async ([start, seconds]) => {
  const player = document.querySelector("lifeplus-player"), frames = [];
  start === "play" ? player.play() : player.step(1e12);
  await new Promise((warm) => setTimeout(warm, 500));
  do frames.push([await new Promise(requestAnimationFrame), player.generation]);
  while (frames.at(-1)[0] - frames[0][0] < 1000 * seconds);
  player.pause();
  const changes = frames.filter(([, generation], k) => k && generation !== frames[k - 1][1]).length;
  const longest = Math.max(...frames.slice(1).map(([time], k) => time - frames[k][0]));
  return [(1000 * changes) / (frames.at(-1)[0] - frames[0][0]), longest];
}"""


def rows() -> Iterator[Row]:
    yield Row("The page of a glider", "", len(page_of(lp.load("glider")).encode()) / 1000, "KB", at_most=200)
    if not (chromium := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        yield Row("The player", "Chromium is not installed", None, "")
        return
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")

        def opened(pattern: lp.Pattern) -> Page:
            pattern.render(path := Path(folder, "page.html"))
            tab.goto(path.as_uri())
            return tab

        torus = _soup(2048, "Life:T2048,2048")
        yield _stepping(opened(torus), torus)
        for name, world in ("torus", "Life:T512,512"), ("plane", "Life"):
            rate, longest = opened(_soup(512, world)).evaluate(WATCHING, ["play", 4])
            work = f"A 512x512 soup on the {name}, in a window of 1280x800"
            yield Row(work, f"the longest frame is {longest:.0f} ms", round(rate), "new frames a second", 60)
        _, longest = opened(_soup(4096, "Life")).evaluate(WATCHING, ["jump", 3])
        yield Row("The longest frame while a 4096x4096 soup runs flat out", "", longest, "ms")


def _soup(side: int, world: str) -> lp.Pattern:
    return lp.Pattern.random((side, side), seed=1).advanced(0, world)


def _stepping(tab: Page, soup: lp.Pattern) -> Row:
    cells, population = soup.space.board.volume, soup.advanced(GENERATIONS).population
    work = "Life on a 2048x2048 torus"

    def ours() -> float:
        seconds, own = tab.evaluate(STEPPING, GENERATIONS)
        agree(work, own, population)
        return seconds / GENERATIONS

    our_time, their_time = best_of(4, ours, lambda: cells / baseline.rate((2048, 2048), 3))
    measured = f"{cells / our_time / 1e9:.1f}e9 cells a second; NumPy {cells / their_time / 1e9:.1f}e9"
    return Row(work, measured, their_time / our_time, "times NumPy", 1)
