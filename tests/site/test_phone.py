"""The site served from a sub-path, 390 px wide, in the dark theme, by touch."""

import pytest
from playwright.sync_api import expect

from tests.site.checks import check_page
from tests.site.visits import PAGES


@pytest.mark.parametrize("path", [*PAGES, "genindex.html"])
def test_page(phone, path):
    check_page(phone, path)
    assert phone.page.evaluate("document.documentElement.dataset.theme") == "dark"


def test_the_menu_opens(phone):
    page = phone.open("book/index.html")
    page.locator(".primary-toggle:visible").tap()
    page.locator("dialog[open]").get_by_role("link", name="Lindley").tap()
    expect(page.locator(".bd-article h1")).to_contain_text("Lindley")


def test_a_finger_drags_the_slider_and_not_the_page(phone):
    page = phone.open("book/05-lindley.html")
    slider = page.get_by_role("slider", name="p-value")
    slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
    box, scrolled = slider.bounding_box(), page.evaluate("scrollY")
    x, y = box["x"] + box["width"] - 8, box["y"] + box["height"] / 2
    screen = page.context.new_cdp_session(page)
    for step in range(11):
        kind = "touchMove" if step else "touchStart"
        finger = {"x": x - step * (box["width"] - 16) / 10, "y": y - 4 * step}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(slider).to_have_attribute("aria-valuetext", "0.0001")
    assert page.evaluate("scrollY") == scrolled
