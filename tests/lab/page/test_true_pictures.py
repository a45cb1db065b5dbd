"""Each view's picture shows exactly the cells that exist, and the pointer names the cell that is drawn under it."""

import re

import numpy as np
import pytest

from tests.support.marks import first_are_quick

_CELLS_IN_THE_PICTURE = """async (canvas) => {
  const { stateColour } = await import("/js/views/palette.js");
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const [box, names, alive] = [canvas.getBoundingClientRect(), new Set(), stateColour(1).match(/\\d+/g).map(Number)];
  const isAlive = (at) => data[4 * at + 3] === 255 && alive.every((own, k) => Math.abs(data[4 * at + k] - own) < 24);
  const inner = []; // a pixel on a cell's outline may belong to either side
  for (let at = 0; at < data.length / 4; at++)
    if (isAlive(at) && [1, -1, width, -width].every((way) => isAlive(at + way))) inner.push(at);
  for (const at of inner.filter((_, k) => (k * 0.618034) % 1 < 600 / inner.length)) {
    const [clientX, clientY] = [box.left + (at % width) + 0.5, box.top + Math.floor(at / width) + 0.5];
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
    names.add(document.querySelector("#pointer").textContent);
  }
  return [...names];
}"""
_OPAQUE_PIXELS_OF_CUBES = """async ([size, cells, uniforms]) => {
  const { imageOfCubes } = await import("/js/views/cube-painter.js");
  const values = new Uint8Array(size[0] * size[1] * size[2]);
  for (const [x, y, z] of cells) values[(z * size[1] + y) * size[0] + x] = 1;
  const pen = new OffscreenCanvas(...uniforms.screen).getContext("2d");
  pen.drawImage(imageOfCubes({ size, values }, new Uint8ClampedArray(1024).fill(255), uniforms), 0, 0);
  return [...pen.getImageData(0, 0, ...uniforms.screen).data.filter((_, at) => at % 4 === 3)].map((a) => a === 255);
}"""
_MIDDLES_OF_A_PROJECTION = """(canvas, [across, down]) => {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const opacity = (x, y) => data[4 * (Math.floor(y) * width + Math.floor(x)) + 3];
  const [first, last] = [data.findIndex(Boolean), data.findLastIndex(Boolean)].map((at) => Math.floor(at / 4));
  const [left, top, side] = [first % width, Math.floor(first / width), ((last % width) - (first % width)) / across];
  const row = (y) => Array.from({ length: across }, (_, x) => opacity(left + (x + 0.5) * side, top + (y + 0.5) * side));
  return Array.from({ length: down }, (_, y) => row(y));
}"""


def open_scattered(tab, rule, sides, count):
    """Open a board with that many cells at random places, and return their coordinates."""
    points = np.random.default_rng(1).integers(0, sides, (count, len(sides))) - np.array(sides) // 2
    tab.send("erase")
    tab.send("world", rule=rule)
    tab.send("draw", cells=points.tolist(), state=1)
    tab.press("f")
    return set(map(tuple, points.tolist()))


def cells_shown(tab, canvas):
    tab.catch_up()
    names = tab.page.locator(canvas).evaluate(_CELLS_IN_THE_PICTURE)
    return {tuple(map(int, re.findall(r"[xyz] (-?\d+)", name))) for name in names}


@pytest.mark.parametrize("rule", first_are_quick(["B3/S23", "B2/S34H:T31,12", "B2/S34H", "B3/S23:P31,12"], 2))
def test_the_2d_view_at_every_scale(tab, rule):
    cells = open_scattered(tab, rule, (12, 12), 14)
    for _ in range(3):
        assert cells_shown(tab, "#flat") == cells
        tab.press("[")


@pytest.mark.parametrize("view", ["showSheets", "showDiagonal"])
def test_the_sheets(tab, view):
    tab.module("state", "m.adjust({volumeView: 'sheets'})")
    cells = open_scattered(tab, "D3:B1/S-:P27,5,2", (27, 5, 2), 25)
    tab.click(view)
    assert cells_shown(tab, "#sheets canvas") == cells


def test_the_projections(tab):
    tab.module("state", "m.adjust({volumeView: 'projections'})")
    sides, volume = (9, 7, 5), np.zeros((9, 7, 5), bool)
    for cell in open_scattered(tab, "D3:B1/S-:P9,7,5", sides, 14):
        volume[tuple(np.array(cell) + np.array(sides) // 2)] = True
    tab.catch_up()
    for look, seen in {"front": volume.any(2).T, "side": volume.any(0), "top": volume.any(1).T[::-1]}.items():
        opacities = tab.page.locator(f"[data-look={look}] canvas").evaluate(_MIDDLES_OF_A_PROJECTION, seen.shape[::-1])
        assert ((np.array(opacities) > 90) == seen).all(), look


def pixels_that_see(cells, margin, eye, rays):
    """Whether each ray meets any of the cubes, each grown by the margin. Every ray is tried on every cube."""
    ends = [(cells + reach - eye) / rays[:, None] for reach in (-margin, 1 + margin)]
    return (np.minimum(*ends).max(2) <= np.maximum(*ends).min(2)).any(1)


@pytest.mark.parametrize("seed", range(4))
def test_the_cubes_from_any_side_and_with_any_cut(tab, seed):
    random, side, pixels, focus = np.random.default_rng(seed), 45, 128, 4.0
    cells = random.integers(3, side - 3, (40, 3))
    cells = np.concatenate([cells, np.clip(cells[:30], 13, 29)])
    cut, end = cells.min(0) + seed * np.array([0, 0, 5]), cells.max(0) + 1 - 3 * (seed % 2) * np.array([1, 2, 3])
    turn, inset = np.linalg.qr(random.normal(size=(3, 3)))[0], 0.17 * (seed == 2)
    uniforms = {"low": [0] * 3, "high": [side] * 3, "cut": cut.tolist(), "end": end.tolist(), "focus": [focus]}
    uniforms |= {"turn": turn.ravel().tolist(), "inset": [inset], "screen": [pixels] * 2}
    drawn = np.array(tab.page.evaluate(_OPAQUE_PIXELS_OF_CUBES, [[side] * 3, cells.tolist(), uniforms]))

    down, right = (np.indices((pixels, pixels)).reshape(2, -1) + 0.5 - pixels / 2) * 2 / pixels / focus
    rays, eye = np.column_stack([right, down, np.ones_like(right)]) @ turn, side / 2 - 2 * side * 3**0.5 * turn[2]
    shown = cells[((cells >= cut) & (cells < end)).all(1)]
    surely, maybe = (pixels_that_see(shown, margin - inset, eye, rays) for margin in (-0.01, 0.01))
    assert (surely.sum() > 30, (surely & ~drawn).sum(), (drawn & ~maybe).sum()) == (True, 0, 0)
