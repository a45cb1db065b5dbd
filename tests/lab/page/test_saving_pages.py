"""Save writes a page that plays by itself."""

from contextlib import contextmanager

import lifeplus as lp
from tests.render.player.driving import Player


@contextmanager
def saved_and_opened(tab, folder):
    tab.click("save")
    with tab.page.expect_download() as download:
        tab.page.click("#formats >> text=plays by itself")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    with tab.page.context.new_page() as page:
        page.goto(path.as_uri())
        yield Player(page)


def test_a_page_goes_on_from_the_generation_on_the_screen(tab, tmp_path):
    tab.from_library("glider")
    tab.click("step")
    tab.expect(generation=1)
    with saved_and_opened(tab, tmp_path) as player:
        player.expect(**{"generation": 1, "speed-text": "10 a second"})
        player.click("step")
        assert player.pattern() == lp.load("glider").advanced(2)


def test_a_page_goes_on_with_the_active_game(tab, tmp_path):
    tab.show("game")
    tab.click("gameInVolume", "showSheets")
    tab.click_square("Aa1")
    tab.expect(generation=1)
    game = lp.Game()
    with saved_and_opened(tab, tmp_path) as player:
        player.expect(ending=" Black to move · move 2 of 40")
        player.mouse.click(*player.place_of("Dd4"))
        for square in "Aa1", "Dd4":
            game.play(next(move for move in game.moves() if move[1:] == square))
        assert player.pattern() == game.pattern
        player.click("reset")
        assert player.pattern() == game.start


def test_the_lab_says_in_russian_why_a_page_cannot_play_a_rule(lab):
    with lab.client() as client:
        client.ask("open_text", text="x = 2, y = 1, rule = R2,C0,M1,S2..4,B3..3,NM\n2o!")
        (message,) = client.ask("page")["russian"].values()
    assert message.startswith("страница не может")
    assert "range" not in message
