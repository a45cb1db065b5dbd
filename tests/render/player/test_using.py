"""The player, as a person and a page's own script use it."""

import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL.ImageColor import getrgb
from playwright.sync_api import expect

import lifeplus as lp
from lifeplus.catalogue import SCENARIOS, entries
from lifeplus.gallery import write_gallery
from lifeplus.lab.workbench.active_game import MAX_MOVES
from lifeplus.render.palette import DARK, LIGHT
from lifeplus.render.player import notebook_html, page
from lifeplus.render.player.pages import script
from tests.lab.page.screens import layout_faults
from tests.render.player.driving import HEAD, Player
from tests.support.games import cells_of, points_of
from tests.support.marks import first_are_quick

GLIDER = lp.load("glider")
HOSTILE = """</script><script>window.hit = 1</script><img src=x onerror='window.hit = 1'> "&amp; <!-- $a$ Ж"""
COUNT_FRAMES = """
window.frames_ = 0;
const original = requestAnimationFrame;
window.quietFrame = () => new Promise(original);
window.requestAnimationFrame = (callback) => (window.frames_++, original(callback));
"""


def among_text(patterns, style="", attributes=""):
    """Copy the elements of saved pages into another page, as the manual says."""
    elements = (re.search("<lifeplus-player .*?</lifeplus-player>", page(pattern))[0] for pattern in patterns)
    players = "".join(f"<p>Words</p>{element.replace('autoplay alone', attributes)}" for element in elements)
    return f"{HEAD}<style>{style}</style><button id=own>Own</button>{players}<script>{script()}</script>"


def share_of(pixels, colour):
    return (pixels == getrgb(colour)).all(axis=-1).mean()


def test_buttons_and_keys(open_page):
    player = open_page(GLIDER)
    player.expect(title="Glider", world="Life B3/S23 · unbounded plane", generation=0, population=5)
    player.expect_playing(False)
    for key in "Space", "Space", "Space", "b":
        player.press(key)
    assert player.pattern() == GLIDER.advanced(2)
    player.click("step", "step", "back")
    player.expect(generation=3)
    player.press("+")
    player.expect(**{"speed-text": "15 a second"})
    player.press("Enter")
    player.wait_for("player.generation > 5")
    player.click("play")
    player.expect_playing(False)
    player.press("g")
    player.find("#answer").fill("10^3")
    player.press("Enter")
    player.expect(generation="1,000")
    player.click("copyRle")
    player.expect_message("Copied")
    copied = lp.parse(player.page.evaluate("navigator.clipboard.readText()"))
    assert (copied, copied.generation, copied.name) == (GLIDER.advanced(1000), 1000, "glider")
    player.click("reset")
    assert player.pattern() == GLIDER
    assert "whole number" in player.call("{ try { player.step(0.5) } catch (error) { return error.message } }")


@pytest.mark.parametrize("rule", ["Life", "LifeHistory"])
def test_it_starts_by_itself_unless_motion_is_reduced_and_pauses_at_extinction(open_page, rule):
    player = open_page(lp.parse(f"x = 3, y = 3, rule = {rule}\no$bo$2bo!"), reduced_motion="no-preference")
    player.expect(ending="Extinct at generation 2", generation=2, population=0)
    player.expect_playing(False)
    player = open_page(GLIDER)
    player.wait_frames(20)
    assert player.call("player.generation") == 0


def test_drawing_going_back_over_it_undo_and_reset(open_page):
    player = open_page(GLIDER)
    line = lp.Pattern.from_cells([(x, -6) for x in range(3)])
    player.click("draw")
    player.drag(player.place_of((0, -6)), player.place_of((2, -6)))
    assert player.pattern() == GLIDER | line
    player.call("player.step(3)")
    player.mouse.click(*player.place_of((-9, 0)))
    dotted = (GLIDER | line).advanced(3) | lp.Pattern.from_cells([(-9, 0)])
    for action, pattern in [
        ("step", dotted.advanced(1)),
        ("back", dotted),
        ("back", (GLIDER | line).advanced(2)),
        ("undo", dotted),
        ("reset", GLIDER | line),
        ("reset", GLIDER),
        ("undo", GLIDER | line),
    ]:
        player.click(action)
        assert player.pattern() == pattern, action
    for key in "Delete", "Shift+ArrowRight", "x":
        player.press(key)
    player.expect(population=1)


def test_drawing_at_an_odd_generation_of_a_rule_that_strobes(open_page):
    start = GLIDER.advanced(1, "B013/S2")
    player = open_page(start)
    player.click("draw")
    player.mouse.click(*player.place_of((-9, 0)))
    player.call("player.step(3)")
    assert player.pattern() == (start | lp.Pattern.from_cells([(-9, 0)])).advanced(3)


def test_the_picture_is_the_cells_near_and_far(open_page):
    soup = lp.Pattern.random((400, 280), 0.3, seed=2).shifted(-77, -31)
    player = open_page(soup)
    player.expect(scale="1 px a cell")
    alive = (player.pixels() == getrgb(LIGHT.alive)).all(axis=-1)
    assert lp.Pattern.from_array(alive).normalized() == soup.normalized()
    player.click("zoomOut", "zoomOut")
    down, across = np.nonzero((player.pixels() != getrgb(LIGHT.field)).any(axis=-1))
    assert (np.ptp(across), np.ptp(down)) == (pytest.approx(100, abs=2), pytest.approx(70, abs=2))
    player.drag((400, 300), (300, 300))
    assert np.nonzero((player.pixels() != getrgb(LIGHT.field)).any(axis=-1))[1].min() == across.min() - 100
    player.click("fit")
    player.expect(scale="1 px a cell")


def test_hexagons_are_drawn_from_an_element_that_has_no_skew(open_page):
    """An earlier release wrote such elements, and a notebook may hold them beside this release's script."""
    html = page(lp.load("hex-oscillator"))
    old, count = re.subn(r'"skew":[\d.]+,', "", html)
    assert count == 1
    assert np.array_equal(open_page(old).pixels(), open_page(html).pixels())


def test_a_ship_is_followed_until_the_user_takes_the_view(open_page):
    player = open_page(GLIDER)
    player.call("player.step(4000)")
    assert share_of(player.pixels(), LIGHT.alive) > 0
    player.drag((400, 300), (390, 300))
    player.call("player.step(4000)")
    assert share_of(player.pixels(), LIGHT.alive) == 0


def test_a_phone_in_russian_and_the_dark_theme(open_page):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    player = open_page(GLIDER, locale="ru-RU", color_scheme="dark", **phone)
    player.expect(title="Глайдер")
    assert share_of(player.pixels(), DARK.field) > 0.5
    for button in player.find("button:visible").all():
        box = button.bounding_box()
        assert 0 <= box["x"] <= 360 - box["width"]
        assert 0 <= box["y"] <= 640 - box["height"]
        assert min(box["width"], box["height"]) >= 36
    player.find("[data-action=draw]").tap()
    player.page.touchscreen.tap(*player.place_of((-4, -4)))
    player.expect(population=6)
    touches = player.page.context.new_cdp_session(player.page)
    for kind, spread in ("touchStart", 20), ("touchMove", 30), ("touchMove", 40), ("touchEnd", None):
        points = [{"x": 180 + side * spread, "y": 150, "id": side + 1} for side in (-1, 1) if spread]
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    player.expect(scale="28 пикс. на клетку", population=6)
    player.page.emulate_media(color_scheme="light")
    assert share_of(player.pixels(), LIGHT.field) > 0.5
    player.click("language")
    player.expect(title="Glider")


def test_a_volume_has_cubes_and_sheets_to_draw_in(open_page):
    start = lp.load("single")
    player = open_page(start)
    before = player.pixels("#cubes canvas")
    player.mouse.click(*player.place_of("Dd4"))
    player.expect(population=2)
    assert (player.pixels("#cubes canvas") != before).any()
    player.click("step")
    assert player.pattern() == lp.parse("Bb2 Dd4").advanced(1, start.world)


@pytest.mark.parametrize("start", first_are_quick(["white: b2 c2 b3 c3 black: f6 g6 f7 g7", "duo-chains"]))
def test_two_people_play_the_active_game_to_its_end(open_page, start):
    game, random = lp.Game(lp.load(start) if "-" in start else lp.parse(start), max_moves=MAX_MOVES), Random(1)
    player = open_page(game.start)
    player.click("activeGame")
    player.expect(ending=f" White to move · move 1 of {MAX_MOVES}")
    places = {square: player.place_of(square) for square in (move[1:] for move in random.sample(game.moves(), 5))}
    for square in [*places] * MAX_MOVES:
        if game.turn:
            game.play(next(move for move in game.moves() if move[1:] == square))
            player.mouse.click(*places[square])
    assert cells_of(player.pattern()) == cells_of(game.pattern)
    player.expect(ending="A draw" if game.winner == "draw" else f"{game.winner.title()} wins")
    player.call("player.play()")
    player.expect_message("only by moves")
    player.click("back")
    game.undo()
    expect(player.find("#ending")).to_contain_text(f"{game.turn.title()} to move")
    player.click("leaveGame", "step")
    assert player.pattern() == game.pattern.advanced(1)


@pytest.mark.parametrize("width", first_are_quick([320, 375]))
def test_on_a_phone_a_game_has_sheets_that_nothing_covers(open_page, width):
    player = open_page(lp.load("duo-chains"), viewport={"width": width, "height": 640}, locale="ru-RU")
    assert not layout_faults(player.page)
    player.click("activeGame")
    assert player.place_of("Bc2")[0] - player.place_of("Bb2")[0] >= 21
    expect(player.find("#ending")).to_be_visible()
    assert not layout_faults(player.page)
    player.click("leaveGame")
    expect(player.find("#speed")).to_be_visible()


def test_the_keys_go_on_working_when_the_button_that_was_pressed_goes_away(open_page):
    player = open_page(lp.parse("white: b2 c2 b3 c3 black: f6 g6 f7 g7"))
    player.find("[data-action=activeGame]").press("Enter")
    expect(player.find("#stage")).to_be_focused()
    player.press("Shift+ArrowLeft")
    player.press("x")
    player.expect(generation=1)
    player.find("[data-action=leaveGame]").press("Enter")
    expect(player.find("#stage")).to_be_focused()
    player.press("Space")
    player.expect(generation=2)


def test_each_key_is_listed_beside_what_it_does_here(open_page):
    player = open_page(GLIDER)
    player.click("keys")
    key, words = player.find("dt:has-text('Delete')"), player.find("dt:has-text('Delete') + dd")
    expect(words).to_have_text("Clear the board")
    assert key.bounding_box()["y"] == words.bounding_box()["y"]


def test_names_and_comments_stay_text(open_page):
    pattern = replace(GLIDER, name=HOSTILE, author=HOSTILE, comments=(HOSTILE, "\udc80"))
    for html in page(pattern), HEAD + notebook_html(pattern):
        player = open_page(html)
        player.expect(title=HOSTILE)
        player.click("aboutPattern")
        assert player.find("#reading").text_content().count(HOSTILE) == 3
        assert player.pattern().name == HOSTILE
        assert player.page.evaluate("window.hit") is None


def test_twenty_keep_apart_from_each_other_and_from_the_page(open_page):
    patterns = [lp.load(name) for name in ("glider", "duo-chains", "acorn", "single")] * 5
    style = "body { font: 40px serif; letter-spacing: 9px } button, p, canvas, div { color: red !important }"
    first = open_page(among_text(patterns, style))
    second, third = Player(first.page, 1), Player(first.page, 2)
    third.element.scroll_into_view_if_needed()
    third.click("step", "language")
    third.press("Space")
    steps = "Promise.all([...document.querySelectorAll('lifeplus-player')].map((player, k) => player.step(k % 4)))"
    first.page.evaluate(steps)
    for k, pattern in enumerate(patterns):
        assert Player(first.page, k).pattern() == pattern.advanced(k % 4 + 2 * (k == 2))
    assert [player.find("#title").text_content() for player in (first, second, third)] == [
        "Glider",
        "Duo chains",
        "Жёлудь",
    ]
    look = """(one) => ["color", "fontSize", "letterSpacing"].map((name) => getComputedStyle(one)[name])"""
    assert first.find("#title").evaluate(look) == ["rgb(28, 34, 41)", "14px", "normal"]
    assert first.page.evaluate("[document.styleSheets.length, document.documentElement.attributes.length]") == [1, 1]


def test_twenty_volumes_in_sight_all_have_cubes(open_page):
    style = "lifeplus-player { width: 300px; height: 420px; display: inline-block } p { display: none }"
    first = open_page(
        among_text([lp.load("cube").advanced(0, size="9x9x9")] * 20, style), viewport={"width": 1600, "height": 1800}
    )
    for number in 0, 19:
        assert len(np.unique(Player(first.page, number).pixels("#cubes canvas")[..., 1])) > 5


def test_one_out_of_sight_rests_and_the_wheel_scrolls_until_it_is_clicked(open_page):
    html = among_text([lp.load("pulsar")], "body { height: 5000px }", "autoplay")
    player = open_page(html, COUNT_FRAMES, reduced_motion="no-preference")
    player.wait_for("player.generation > 0")
    scale = player.find("#scale").text_content()
    player.mouse.move(400, 300)
    player.mouse.wheel(0, 2000)
    player.wait_for("scrollY === 2000")
    rests = """{
      for (let k = 0; k < 5; k++) await quietFrame();
      const before = [frames_, player.generation];
      for (let k = 0; k < 20; k++) await quietFrame();
      return [frames_ - before[0], player.generation - before[1]];
    }"""
    assert player.call(rests) == [0, 0]
    generation = player.call("(scrollTo(0, 0), player.generation)")
    player.wait_for(f"player.generation > {generation}")
    player.expect(scale=scale)
    player.mouse.click(400, 300)
    player.mouse.wheel(0, 300)
    expect(player.find("#scale")).not_to_have_text(scale)
    assert player.page.evaluate("scrollY") == 0


def test_a_notebooks_output_plays_follows_its_theme_and_is_a_picture_without_scripts(open_page):
    html = f"{HEAD}<body data-jp-theme-light=false>{GLIDER._repr_html_()}{lp.load('acorn')._repr_html_()}"
    player = open_page(html, "addEventListener('keydown', (event) => event.preventDefault())")  # as Jupyter takes keys
    player.find("[data-action=step]").press("Enter")
    assert player.pattern() == GLIDER.advanced(1)
    expect(player.find("img")).to_be_hidden()
    assert share_of(player.pixels(), DARK.field) > 0.5
    player.call("void (document.body.dataset.jpThemeLight = 'true')")
    assert share_of(player.pixels(), LIGHT.field) > 0.5
    player.call("void document.body.append(player)")  # as JupyterLab does with cells that scroll by
    Player(player.page, 1).click("step")
    assert Player(player.page, 1).pattern() == GLIDER.advanced(2)
    expect(open_page(html, java_script_enabled=False).find("img")).to_be_visible()


def test_a_browser_that_cannot_run_it_says_so_and_keeps_the_picture(open_page):
    player = open_page(HEAD + GLIDER._repr_html_(), "delete window.WebAssembly")
    expect(player.find(".player")).to_contain_text("The player cannot start here")
    expect(player.find("img")).to_be_visible()


def test_a_find_in_a_report_opens_and_plays(open_page):
    found = lp.census(soups=20, seed="a", workers=1)
    first = open_page(found.as_html())
    number = first.page.locator("lifeplus-player").evaluate_all(
        "(all) => all.findIndex((one) => one.querySelector('[alt=glider]'))"
    )
    glider, sample = Player(first.page, number), Player(first.page, number + 1)
    glider.find("img").click()
    glider.expect(title="glider", population=5)
    glider.press("Space")
    glider.expect(generation=1)
    assert lp.Pattern.of(glider.pattern()).apgcode() == "xq4_153"
    glider.press("Escape")
    expect(glider.find("#stage")).to_be_hidden()
    sample.find("#unfold").click()
    assert points_of(sample.pattern()) == points_of(lp.load(found.samples["xq4_153"][0]))
    sample.find("#fold").click()
    expect(sample.find("#stage")).to_be_hidden()


@pytest.mark.slow
def test_the_gallery(open_page, tmp_path):
    folder, names = tmp_path / "new" / "site", {item.name for item in (*entries(), *SCENARIOS)}
    assert write_gallery(folder) == len(names)
    linked = set(re.findall(r'(?:href|src)="([\w.-]+)', "".join(path.read_text() for path in folder.glob("*.html"))))
    assert linked - {"data"} == {path.name for path in folder.iterdir()} >= {f"{name}.html" for name in names}
    still = {path.stem for path in folder.glob("*.html") if "<lifeplus-player" not in path.read_text()}
    assert still == {"index", *(entry.name for entry in entries() if entry.world.rule.reach > 1)}
    player = open_page(folder / "index.html", locale="ru-RU")
    assert player.page.locator("h2").first.inner_text() == "Ружья"
    player.page.click("#spaceship + ul [href='glider.html']")
    player.click("step")
    assert player.pattern() == GLIDER.advanced(1)
    expect(player.page).to_have_title("Глайдер")
    player.click("language")
    expect(player.page).to_have_title("Glider")
    player.page.get_by_text("← The gallery").click()
    expect(player.page.locator("h2").first).to_have_text("Guns", use_inner_text=True)
    player.page.click("#spaceship + ul [href*='/glider.html']")
    player.expect(title="Glider")
    player.page.go_back()
    player.page.get_by_role("link", name="RU", exact=True).click()
    expect(player.page).to_have_title("Галерея «Жизни»")
