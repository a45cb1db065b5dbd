"""Files, links, and losing nothing."""

import base64
import json
import zlib

import pytest
from playwright.sync_api import expect

import lifeplus as lp
from bench.labs import Lab
from tests.support.games import GLIDER, points_of

LINE = {(x, 0) for x in range(4)}


def draw_line(tab):
    tab.click("erase")
    tab.drag((0, 0), (3, 0))


def test_a_file_opens_by_dialog_and_its_words_stay_text(tab, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    (tmp_path / "a.rle").write_text(f"#N {markup}\n#C <b>Привет</b>\n{GLIDER}", "utf-16")
    tab.click("open")
    tab.page.set_input_files("#file", tmp_path / "a.rle")
    tab.expect(title=markup, population=5)
    tab.expect_text("#pattern-comments", "<b>Привет</b>")
    tab.open_text("#N glider\n#C mine\n2o$2o!")
    tab.expect_text("#pattern-comments", "mine")


def test_a_file_opens_by_dropping_and_junk_leaves_the_board(tab):
    drop = """(text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "dropped.rle"));
      document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    tab.page.evaluate(drop, GLIDER)
    tab.expect(title="dropped.rle")
    tab.page.evaluate(drop, "Dear reader")
    tab.expect_text("#toasts", "Line 1")
    assert tab.pattern() == lp.parse(GLIDER)


def test_a_pasted_post_opens_and_a_saved_file_holds_it(tab):
    tab.paste(f"Look:\n```\n#N Mine\nx = 3, y = 3, rule = B36/S23:T9,9\n{GLIDER}\n```")
    tab.expect(title="Mine")
    tab.press("Space")
    tab.expect(generation=1)
    tab.press("Control+s")
    with tab.page.expect_download() as download:
        tab.page.click("#formats button")
    saved = lp.load(download.value.path())
    assert (download.value.suggested_filename, str(saved.world), saved.generation) == ("Mine.rle", "B36/S23:T9,9", 1)
    assert saved == tab.pattern()


def test_a_link_holds_the_whole_state(tab, open_tab):
    tab.from_library("duo-chains")
    tab.click("step", "showDiagonal")
    tab.expect(generation=1)
    tab.click("link")
    tab.expect_text("#toasts", "clipboard")
    other = open_tab(tab.clipboard())
    other.expect(title="Duo chains", generation=1, world=tab.page.text_content("#world"))
    assert other.pattern() == tab.pattern()
    expect(other.page.locator("[data-action=showDiagonal]")).to_have_attribute("aria-pressed", "true")


def test_a_version_1_link_opens_and_one_that_cannot_says_why(tab, lab):
    def link(version=1, size=0):
        state = json.dumps({"document": json.dumps({"version": 1, "start": GLIDER}), "view": {"speed": 5}})
        packed = base64.urlsafe_b64encode(zlib.compress(state.ljust(size).encode()))
        return f"{lab.url}#v{version}={packed.decode().rstrip('=')}"

    tab.page.goto(link(size=32 << 20))  # Only the fragment changes, so the page is not loaded again.
    tab.expect(population=5)
    for address, cause in (link(size=(32 << 20) + 1), "32 MB"), (link(version=2), "newer"), (link()[:-9], "damaged"):
        tab.page.goto(address)
        tab.expect_text("#toasts", cause)
    assert tab.pattern() == lp.parse(GLIDER)


@pytest.mark.slow
def test_a_large_pattern_is_offered_as_a_file_and_survives_a_reload(new_tab, tmp_path):
    soup = lp.Pattern.random((2800, 2800), seed=1)  # more than session storage holds
    soup.save(tmp_path / "soup.rle")
    new_tab.page.set_input_files("#file", tmp_path / "soup.rle")
    new_tab.expect(title="soup.rle")
    new_tab.click("link")
    new_tab.expect_text("#toasts", "Save a file")
    new_tab.page.wait_for_function("() => sessionStorage.lifeplus.length < 99")
    new_tab.reload()
    new_tab.expect(population=f"{soup.population:,}")


@pytest.mark.slow
def test_full_storage_is_reported_for_as_long_as_it_loses_something(new_tab, lab):
    quota = {"origin": lab.url.rstrip("/"), "quotaSize": 1}
    devtools = new_tab.page.context.new_cdp_session(new_tab.page)
    devtools.send("Storage.overrideQuotaForOrigin", quota)
    draw_line(new_tab)
    new_tab.page.wait_for_function("() => /4o!/.test(sessionStorage.lifeplus)")
    expect(new_tab.page.locator("#unsaved")).to_be_visible()  # closing the tab would lose the drawing
    new_tab.page.evaluate("""() => {
      for (let size = 1 << 22, key = 0; size; key++)
        try { sessionStorage.setItem(key, "x".repeat(size)); } catch { size >>= 1; }
    }""")
    new_tab.click("fill")
    new_tab.catch_up()
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": quota["origin"]})
    expect(new_tab.page.locator("#unsaved")).to_be_visible()
    new_tab.page.evaluate("sessionStorage.clear()")
    new_tab.click("undo")
    expect(new_tab.page.locator("#unsaved")).to_be_hidden()


@pytest.mark.slow
def test_a_reload_loses_nothing_and_tabs_keep_apart(new_tab, open_tab):
    draw_line(new_tab)
    new_tab.reload()
    other = open_tab(context=new_tab.page.context)
    other.expect(population=36)
    other.expect_text("#toasts", "from earlier")
    other.from_library("glider")
    for one in new_tab, other:
        one.reload()
    assert (points_of(new_tab.pattern()), other.pattern()) == (LINE, lp.load("glider"))


@pytest.mark.slow
def test_a_killed_server_loses_nothing_drawn_before_or_meanwhile(open_tab):
    with Lab() as first:
        tab = open_tab(first.url)
        draw_line(tab)
        tab.expect(population=4)
        first.process.kill()
    expect(tab.page.locator("#offline")).to_be_visible()
    tab.drag((0, 5), (1, 5))
    with Lab(port=first.port):
        tab.expect(population=6)
        expect(tab.page.locator("#offline")).to_be_hidden()
        assert points_of(tab.pattern()) == LINE | {(0, 5), (1, 5)}
