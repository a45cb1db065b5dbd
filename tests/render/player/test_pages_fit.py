"""Saved pages, the gallery and the reports are whole on every screen, and the gallery can be understood."""

import pytest
from playwright.sync_api import expect

import lifeplus as lp
from lifeplus import gallery
from lifeplus.catalogue import entries
from tests.lab.page.screens import SCREENS, SIDEWAYS, UPRIGHT, layout_faults, resize
from tests.render.player.driving import Player

ON_SHOW = "glider", "4-bit-adder", "boscos-bug", "sandpile"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A gallery of a few patterns, and all the scenarios."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gallery, "entries", lambda: [entry for entry in entries() if entry.name in ON_SHOW])
        gallery.write_gallery(folder := tmp_path_factory.mktemp("site"))
    return folder


def expect_whole(page):
    for screen in SCREENS:
        resize(page, screen)
        assert not layout_faults(page), (page.url, screen)


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["ru-RU", "en-GB"])
def test_the_gallery_is_whole_and_its_controls_are_in_view(open_page, site, locale):
    player = open_page(site / "index.html", locale=locale)
    for name in "index", "boscos-bug", "fractal-tetrahedron", "4-bit-adder":
        player.page.goto((site / f"{name}.html").as_uri())
        expect_whole(player.page)
    for screen in UPRIGHT, SIDEWAYS:
        resize(player.page, screen)
        expect(player.find("footer")).to_be_in_viewport(ratio=0.99)


def test_a_machines_page_has_a_title_labels_and_a_useful_speed(open_page, site):
    record_texts = """window.written = new Set();
        CanvasRenderingContext2D.prototype.fillText = (text) => written.add(text)"""
    player = open_page(site / "4-bit-adder.html", record_texts)
    player.expect(title="4-bit adder")
    player.wait_frames()
    assert {"a = 6", "b = 7", "sum0", "sum4"} <= set(player.page.evaluate("[...written]"))
    expect(player.find("#speed-text")).to_have_text("4,000 a second")


def test_the_gallery_keeps_a_language_on_a_reload_and_on_back(open_page, site):
    player = open_page(site / "index.html", locale="en-GB")
    player.page.click("[href='glider.html']")
    player.click("language")
    player.page.reload()
    player.expect(title="Глайдер")
    player.page.go_back()
    expect(player.page).to_have_title("Галерея «Жизни»")
    player.page.get_by_role("link", name="EN", exact=True).click()
    expect(player.page).to_have_title("A gallery of Life")


@pytest.mark.parametrize(
    "report",
    [
        lambda: lp.survey("B3/S23", "B34/S23", 4, seed="a" * 60, workers=1),
        lambda: lp.census(soups=20, seed="a" * 60, workers=1),
    ],
    ids=["survey", "census"],
)
def test_a_report_is_whole_and_so_is_a_player_that_it_opens(open_page, report):
    page = open_page(report().as_html(), locale="ru-RU").page
    expect_whole(page)
    resize(page, UPRIGHT)
    player = Player(page)
    player.find("#unfold").click()
    expect_whole(page)
    resize(page, UPRIGHT)
    expect(player.find("#fold")).to_be_in_viewport(ratio=1)


def test_escape_stops_a_long_jump(open_page):
    player = open_page(lp.load("gosper-glider-gun"))
    player.find("#go-to").click()
    player.find("#answer").fill("10^9")
    player.press("Enter")
    expect(player.find("#jump")).to_be_visible()
    player.press("Escape")
    expect(player.find("#jump")).to_be_hidden()
