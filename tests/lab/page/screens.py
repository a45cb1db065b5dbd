"""The screens on which every page must be whole, and the check that it is."""

from pathlib import Path

UPRIGHT, SIDEWAYS, DESKTOP = SCREENS = (390, 844), (844, 390), (1280, 800)

LAYOUT_FAULTS = f"() => ({Path(__file__).with_name('layout_faults.js').read_text('utf-8')})()"


def resize(page, screen):
    page.set_viewport_size({"width": screen[0], "height": screen[1]})


def layout_faults(page):
    """List the text that is cut off or lies on other text, the bars that cover a board, and any sideways scrolling."""
    return page.evaluate(LAYOUT_FAULTS)
