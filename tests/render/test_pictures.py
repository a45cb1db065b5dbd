"""Pictures, animations and plots."""

import io
import re

import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifeplus as lp

ALIVE = (94, 226, 178)


def frames(name):
    with Image.open(name) as picture:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(picture)]


def live(pixels):
    return (pixels == ALIVE).all(axis=-1)


def test_a_picture_shows_the_cells_of_the_generation_asked_for(command):
    assert command("render", "glider", "-g", 1, "-o", "a.png", "--pixels", 100).status == 0
    (pixels,) = frames("a.png")
    assert live(pixels)[30:80:20, 30:80:20].astype(int).tolist() == [[1, 0, 1], [0, 1, 1], [0, 1, 0]]


@pytest.mark.parametrize(("source", "count"), [("pulsar", 3), ("glider", 4), ("3o$bo!", 2), ("single", 10)])
def test_an_animation_is_one_whole_period(command, source, count):
    command("render", source, "-o", "loop.gif")
    loop = frames("loop.gif")
    assert len({frame.tobytes() for frame in loop}) == len(loop) == count
    with Image.open("loop.gif") as picture:
        assert picture.info["loop"] == 0


def test_a_set_number_of_frames_and_a_game_that_dies(command):
    command("render", "acorn", "-o", "a.gif", "--frames", 7, "--step", 10)
    command("render", "o2bo!", "-o", "b.gif")
    assert (len(frames("a.gif")), [live(frame).any() for frame in frames("b.gif")]) == (7, [True, False])


@pytest.mark.parametrize("view", ["cubes", "sheets", "projections"])
def test_each_view_of_a_volume_shows_both_colours(command, view):
    command("render", "duo-chains", "--view", view, "-o", "a.png")
    brightness = frames("a.png")[0].mean(axis=2)
    assert min((brightness > 200).sum(), (brightness < 50).sum()) > 500


def test_a_fractal_fills_its_picture_and_its_hollows_are_shaded(command):
    command("render", "single", "--size", "129x129x129", "-g", 31, "-o", "a.png")
    green = frames("a.png")[0][..., 1]
    rows = np.flatnonzero((green > 60).sum(axis=1) > 8)
    assert np.ptp(rows) > 0.88 * len(green)
    patches = green[200:440, 200:440].reshape(12, 20, 12, 20).mean(axis=(1, 3))
    assert patches.min() < 0.65 * patches.max()


def test_a_plot_rises_with_a_guns_population(command):
    command("render", "gosper-glider-gun", "--view", "plot", "-o", "a.png")
    rows, columns = np.nonzero(frames("a.png")[0][..., 1].astype(int) - frames("a.png")[0][..., 0] > 80)
    assert np.corrcoef(columns, -rows)[0, 1] > 0.95


def test_each_colour_of_a_plot_has_its_own_marker_and_a_key(tmp_path):
    lp.load("quadlife-crossroads").render(tmp_path / "a.svg", view="plot", frames=40)
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert len(set(re.findall('<polygon points="([^"]*)"', svg))) == 4
    assert all(f">{colour}<" in svg for colour in ("white", "black", "red", "blue"))


def test_an_astronomical_pattern_and_a_hexagonal_one(command):
    for source, generations in ("gosper-glider-gun", "10^25"), ("hex-oscillator", 0):
        assert command("render", source, "-g", generations, "-o", "a.png").status == 0
        (pixels,) = frames("a.png")
        assert 300 < (pixels[..., 1] > 100).sum() < pixels.size / 9


def test_notebooks_get_pictures():
    for shown in lp.load("glider"), lp.Universe(lp.load("single")), lp.parse("b!"):
        assert Image.open(io.BytesIO(shown._repr_png_())).width > 100


def test_outgrowing_memory_is_no_mistake(command):
    assert command("render", "r-pentomino", "-r", "B1/S1", "-g", 200, "--memory", "8kb", "-o", "a.png").status == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "a.jpg"], ".png, .svg, .gif or .html"),
        (["-o", "a.png", "--view", "sheets"], "for volumes"),
        (["-o", "a.png", "--frames", "5"], "needs a .gif"),
        (["-o", "a.gif", "--frames", "0"], "from 1 to 10,000 frames"),
        (["-o", "a.gif", "--fps", "99"], "0.1 to 50"),
        (["-o", "a.png", "--pixels", "99999"], "from 64 to 8192"),
    ],
)
def test_mistakes(command, arguments, cause):
    result = command("render", "glider", *arguments)
    assert (result.status, cause in result.err) == (2, True)


def milliseconds(path):
    with Image.open(path) as animation:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(animation)]


@pytest.mark.parametrize(("fps", "total"), [(30, 500), (7, 2140), (50, 300), (0.1, 150_000)])
def test_a_loop_takes_its_period_over_its_rate(command, fps, total):
    command("render", "pentadecathlon", "--fps", fps, "--pixels", 64, "-o", "p.gif")
    delays = milliseconds("p.gif")
    assert (sum(delays), len(delays), max(delays) - min(delays) <= 10) == (total, 15, True)


def test_a_pause_too_long_for_a_gif_is_cut_with_a_note(command, caplog):
    assert command("render", "2o$o!", "--frames", 100, "--fps", 0.1, "--pixels", 64, "-o", "p.gif").status == 0
    assert (milliseconds("p.gif"), "655 seconds" in caplog.text) == ([10_000, 655_350], True)


@pytest.mark.parametrize("name", ["a.gif", "a.html"])
@pytest.mark.parametrize("world", [{"rule": "HighLife"}, {"size": "12x12", "edge": "reflect", "colours": 2}])
def test_the_library_takes_a_world_as_the_command_does(command, tmp_path, name, world):
    flags = [f"--{key}={value}" for key, value in world.items()]
    assert command("render", "glider", "-g", 3, *flags, "-o", tmp_path / name).status == 0
    lp.load("glider").render(tmp_path / f"own-{name}", generations=3, **world)
    assert (tmp_path / f"own-{name}").read_bytes() == (tmp_path / name).read_bytes()
