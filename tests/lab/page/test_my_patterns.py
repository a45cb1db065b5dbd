"""Each drawing has one save, which holds it as it was last seen."""

import json

import pytest
from playwright.sync_api import expect

import lifeplus as lp
from tests.lab.page.conftest import tabs_of
from tests.lab.page.tabs import SWITCHABLE_NETWORK
from tests.support.games import points_of

LINE = {(x, 0) for x in range(4)}
DEAF_TO_AUTOSAVES = """() => {
  const parse = JSON.parse;
  JSON.parse = (text) => (text.startsWith('{"type": "autosave"') ? {} : parse(text));
}"""
STALLED_DATABASE = "() => { IDBObjectStore.prototype.get = () => ({}); }"


def test_my_patterns_lists_each_drawing_once_to_name_open_export_and_delete(drawn, open_tab):
    drawn.reload()
    drawn.from_library("block")
    drawn.drag((5, 5), (6, 5))
    drawn.expect(population=6)
    drawn.catch_up()
    tab = open_tab(context=drawn.page.context)
    tab.show("mine")
    cards = tab.page.locator("#saves li")
    expect(cards.locator("img")).to_have_count(2)
    line = cards.filter(has_text="population 4")
    line.get_by_label("Rename").click()
    tab.answer("<b>A line</b>")
    expect(line).to_contain_text("<b>A line</b>")
    with tab.page.expect_download() as download:
        line.get_by_label("Export").click()
    assert points_of(lp.parse(json.loads(download.value.path().read_text())["start"])) == LINE
    line.locator("button").first.click()
    tab.expect(population=4)
    expect(line.locator("[aria-pressed=true]")).to_contain_text("A line")
    expect(cards).to_have_count(2)
    cards.filter(has_text="population 6").get_by_label("Delete").click()
    expect(cards).to_have_count(1)
    tab.page.click("#toasts button:text-is('Undo')")
    expect(cards).to_have_count(2)


def named(tab, name):
    tab.catch_up()
    tab.show("mine")
    tab.page.locator("#saves li:has([aria-pressed=true])").get_by_label("Rename").click()
    tab.answer(name)
    tab.expect(title=name)


def expect_saves(tab, **populations):
    tab.catch_up()
    for name, population in populations.items():
        expect(tab.page.locator(f"#saves li:has(strong:text-is('{name}'))")).to_contain_text(f"population {population}")


@pytest.mark.slow
def test_no_way_from_one_drawing_to_another_writes_over_either(drawn):
    named(drawn, "A")
    drawn.click("erase")
    drawn.drag((0, 2), (6, 2))
    drawn.expect(population=7)
    named(drawn, "B")
    for action in "undo", "undo", "redo", "redo":
        drawn.click(action)
        expect_saves(drawn, A=4, B=7)
    drawn.page.click("#saves strong:text-is('A')")
    drawn.expect(population=4, title="A")
    drawn.reload()
    drawn.show("mine")
    drawn.click("fill")
    drawn.press("Control+z")
    for key in "Control+a", "Delete":
        drawn.press(key)
    drawn.expect(population=0)
    expect_saves(drawn, A=4, B=7)


def test_an_edit_that_came_to_nothing_is_no_drawing(new_tab):
    new_tab.from_library("block")
    new_tab.module("net/connection", "void (await m.send('draw', {cells: [[50, 50]], state: 0}))")
    new_tab.page.wait_for_function("() => !JSON.parse(sessionStorage.lifeplus).journal.length")
    assert new_tab.module("net/database", "(await m.write([]), await m.allSaves())") == []


@pytest.mark.slow
def test_an_exported_drawing_keeps_its_name_in_another_browser(drawn, open_tab):
    named(drawn, 'A "line"')
    expect_saves(drawn, **{'A "line"': 4})
    with drawn.page.expect_download() as download:
        drawn.page.get_by_label("Export").click()
    other = open_tab()
    other.page.set_input_files("#file", download.value.path())
    other.expect(population=4, title='A "line"')
    other.show("mine")
    expect_saves(other, **{'A "line"': 4})


def expect_only(tab, **populations):
    tab.show("mine")
    expect_saves(tab, **populations)
    expect(tab.page.locator("#saves li")).to_have_count(len(populations))


@pytest.fixture
def two(drawn):
    """A, and B on the board."""
    named(drawn, "A")
    drawn.click("erase")
    drawn.drag((0, 2), (6, 2))
    drawn.expect(population=7)
    named(drawn, "B")
    return drawn


@pytest.mark.slow
def test_a_reload_before_the_server_has_saved_doubles_nothing(two):
    two.page.evaluate(DEAF_TO_AUTOSAVES)
    two.page.click("#saves strong:text-is('A')")
    two.expect(population=4)
    two.drag((0, 3))
    two.reload()
    two.expect(population=5, title="A")
    expect_only(two, A=5, B=7)


@pytest.mark.slow
def test_a_tab_that_closes_before_the_database_is_written_loses_nothing(two, open_tab):
    two.page.evaluate(STALLED_DATABASE)
    two.drag((0, 3))
    two.click("erase")
    two.page.wait_for_function("() => !JSON.parse(sessionStorage.lifeplus).isEdited")
    two.page.goto("about:blank")
    expect_only(open_tab(context=two.page.context), A=4, B=8)


@pytest.mark.slow
def test_two_tabs_that_change_one_drawing_each_keep_theirs(two, open_tab):
    other = open_tab(context=two.page.context)
    other.show("mine")
    other.page.click("#saves strong:text-is('B')")
    other.expect(population=7, title="B")
    other.module("net/connection", "void (await m.send('draw', {cells: [[0, 4], [1, 4]], state: 1}))")
    expect_only(other, A=4, B=9)
    for x in 0, 1, 2:
        two.drag((x, 5))
    expect(two.page.locator("#saves li")).to_contain_text(["population 10", "population 9", "population 4"])
    expect(two.page.locator("#saves li")).to_have_count(3)


@pytest.mark.slow
def test_undoing_a_deletion_does_not_bring_back_an_older_state(two):
    two.page.locator("#saves li:has([aria-pressed=true])").get_by_label("Delete").click()
    expect_only(two, A=4)
    two.drag((0, 3))
    expect_only(two, A=4, B=8)
    two.page.click("#toasts button:text-is('Undo')")
    assert two.module("net/database", "(await m.allSaves())[0].document") == two.module(
        "net/autosave", "m.save.document"
    )


@pytest.mark.slow
def test_a_drawing_opens_with_its_own_view_and_opponent(two):
    two.module("state", "m.adjust({level: 2})")
    two.page.click("#saves strong:text-is('A')")
    two.expect(title="A")
    assert two.module("state", "m.settings.level") == 0
    two.page.click("#saves strong:text-is('B')")
    two.expect(title="B")
    assert two.module("state", "m.settings.level") == 2


@pytest.fixture(scope="module")
def storage_with_unsent_edits(browser, lab):
    """The browser's storage after a tab has drawn A and B, lost its server, edited B five times, and closed."""
    errors = []
    with tabs_of(browser, lab, errors) as open_tab:
        tab = open_tab(script=SWITCHABLE_NETWORK)
        for name, width in ("A", 4), ("B", 7):
            tab.click("erase")
            tab.drag((0, 0), (width - 1, 0))
            tab.expect(population=width)
            named(tab, name)
        tab.cut_off()
        tab.click("undo")
        tab.expect_text("#toasts", "cannot be undone")
        for x in range(5):
            tab.drag((x, 3))
        tab.page.goto("about:blank")
        assert not errors
        return tab.page.context.storage_state(indexed_db=True)


@pytest.fixture
def unsent(open_tab, storage_with_unsent_edits):
    """A new tab that lists B, with five edits that no server has seen, and then A."""
    tab = open_tab(storage_state=storage_with_unsent_edits)
    tab.show("mine")
    expect(tab.page.locator("#saves strong")).to_have_text(["B", "A"])
    return tab


def with_saves(tab, statements):
    """Run them with the two saves at hand, and wait for what they bring."""
    tab.page.evaluate(
        f"""async () => {{
          const {{ openSave }} = await import("/js/panels/saves.js");
          const {{ send }} = await import("/js/net/connection.js");
          const {{ linkTo }} = await import("/js/net/links.js");
          const {{ openLink }} = await import("/js/import-export.js");
          const [B, A] = await (await import("/js/net/database.js")).allSaves();
          const link = await linkTo({{ document: A.document }});
          const drop = (text) => {{
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "dropped"));
            document.dispatchEvent(new DragEvent("drop", {{ dataTransfer }}));
          }};
          {statements}
        }}"""
    )
    tab.catch_up()


@pytest.mark.slow
def test_unsent_edits_go_to_their_own_drawing_whatever_is_opened_next(unsent):
    with_saves(unsent, "await openSave(B); await openSave(A);")
    unsent.expect(title="A", population=4)
    expect_only(unsent, A=4, B=12)


@pytest.mark.slow
def test_what_was_asked_for_last_stays_open(unsent):
    for length, first in enumerate(["openSave(B)", "openLink(link)", "drop('3o!')", "drop(A.document)"], 20):
        with_saves(unsent, f"await Promise.all([{first}, send('open_text', {{ text: '{length}o!' }})]);")
        unsent.expect(population=length)


@pytest.mark.slow
def test_of_two_saves_asked_for_at_once_the_second_opens_and_the_first_keeps_its_edits(unsent):
    with_saves(unsent, "await Promise.all([openSave(B), openSave(A)]);")
    unsent.expect(title="A", population=4)
    unsent.page.click("#saves strong:text-is('B')")
    expect_only(unsent, A=4, B=12)


@pytest.mark.slow
def test_an_export_that_has_to_open_its_save_never_holds_another_drawing(unsent):
    downloads = []
    unsent.page.on("download", lambda download: downloads.append(download))
    export = "document.querySelector('#saves [aria-label=Export]').click();"
    with_saves(unsent, f"{export} await send('open_text', {{ text: '9o!' }});")
    unsent.expect(population=9)
    with unsent.page.expect_download() as download:
        with_saves(unsent, export)
    assert downloads == [download.value]
    assert lp.parse(json.loads(download.value.path().read_text())["start"]).population == 12
