"""Figures and answers on the page are true."""

from playwright.sync_api import expect


def test_marks_are_not_counted_and_a_dead_pattern_can_be_identified(tab):
    tab.from_library("diehard")
    tab.send("world", rule="LifeHistory")
    tab.send("go_to", generation="130")
    tab.expect(generation=130, population=0)
    tab.from_library("diehard")
    tab.send("go_to", generation="130")
    tab.expect(generation=130)
    tab.page.focus("#stage")
    tab.press("q")
    tab.expect_text("#identity", "dies out at generation 130")


def test_names_lead_to_objects_only_until_a_collision_replaces_them(tab):
    tab.open_text("2o18b2o$obo17b2o$2bo$2b2o!")
    tab.press("q")
    links = tab.page.locator("#identity dl button")
    expect(links).to_have_count(2)
    tab.page.locator("#identity .card button").first.click()
    expect(links).to_have_count(0)
    tab.open_text("2o5bo$2o6bo$6b3o!")
    tab.press("q")
    tab.expect_text("#identity", "already settled")


def test_outputs_are_question_marks_until_they_settle(tab):
    tab.from_library("not-gate")
    output = tab.page.locator("#readings button:disabled")
    expect(output).to_have_text("?")
    tab.expect_text("#signals", "= ?")
    expect(tab.page.locator("#unsettled")).to_be_visible()
    tab.page.click("#settle")
    expect(output).to_have_text("1")
    expect(tab.page.locator("#unsettled")).to_be_hidden()
