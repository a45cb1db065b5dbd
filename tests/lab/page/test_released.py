"""Links and saves that a released page made."""

import json
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

import lifeplus as lp
from tests.support.games import points_of

FIRST = Path(__file__).parents[2] / "released" / "ca3a96e"


def test_a_link_opens_with_its_view(open_tab, lab):
    tab = open_tab(f"{lab.url}#{urlsplit((FIRST / 'link.txt').read_text().strip()).fragment}")
    tab.expect(title="Duo chains", generation=1)
    universe = lp.Universe(lp.load("duo-chains"))
    universe.step()
    assert (tab.pattern(), tab.pattern().world) == (universe.pattern, universe.world)
    expect(tab.page.locator("[data-action=showDiagonal]")).to_have_attribute("aria-pressed", "true")


def test_a_save_opens_with_the_edits_that_the_server_never_saw(open_tab):
    save = (FIRST / "browser-save.json").read_text()
    tab = open_tab(script=f"sessionStorage.lifeplus = {json.dumps(save)}")
    tab.expect(generation=1, population=9)
    assert points_of(tab.pattern()) == {(0, 1), (2, 1), (1, 2), (2, 2), (1, 3), *((x, 7) for x in range(4))}
