"""The figures and the map of periods, in the page."""

from playwright.sync_api import expect


def test_an_oscillator_has_its_figures_and_a_map(tab):
    tab.from_library("pulsar")
    tab.press("q")
    expect(tab.page.locator("#identity")).to_contain_text("Heat42.67Volatility0.73")
    expect(tab.page.locator("#identity figcaption span")).to_have_text(["1", "3"])
    tab.page.wait_for_function("() => document.querySelector('#identity img').naturalWidth > 0")
