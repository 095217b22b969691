"""The site opened from file://, with a keyboard."""

import pytest
from playwright.sync_api import expect

from tests.site.checks import check_page
from tests.site.visits import PAGES


@pytest.mark.parametrize("path", PAGES)
def test_page(desktop, path):
    check_page(desktop, path)


def test_the_top_of_the_site_leads_to_the_front_page(desktop):
    desktop.page.goto(f"{desktop.root}/index.html")
    expect(desktop.page.locator(".bd-article h1")).to_contain_text("Testing Hypotheses")


def test_a_slider_answers_the_keyboard(desktop):
    explorer = desktop.open("book/05-lindley.html").locator(".brc-explorer").first
    slider = explorer.get_by_role("slider", name="p-value")
    slider.press("ArrowLeft")
    expect(slider).to_have_attribute("aria-valuetext", "0.02")
    expect(explorer.locator("output")).to_contain_text("p = 0.02")
    assert desktop.page.url.endswith("05-lindley.html")


def test_a_question_marks_itself_by_keyboard(desktop):
    question = desktop.open("book/05-lindley.html").locator(".question").first
    feedback = question.locator(".feedback:visible")
    expect(feedback).to_have_count(0)
    question.get_by_role("radio").first.press("Space")
    expect(feedback).to_contain_text("No.")
    desktop.page.keyboard.press("ArrowDown")
    expect(feedback).to_contain_text("Right.")


def test_a_solution_unfolds_by_keyboard(desktop):
    solution = desktop.open("book/05-lindley.html").locator(".solution").first
    height = solution.bounding_box()["height"]
    solution.locator(".toggle-button").press("Enter")
    expect(solution.locator(".cell_output")).to_be_visible()
    assert solution.bounding_box()["height"] > 2 * height


def test_the_search_finds_lindley(desktop):
    page = desktop.open("search.html?q=Lindley")
    expect(page.locator('#search-results a[href*="05-lindley"]').first).to_be_visible()


def test_the_index_lists_the_paradox(desktop):
    page = desktop.open("genindex.html")
    expect(
        page.get_by_role("link", name="Jeffreys–Lindley paradox").first
    ).to_be_visible()


def test_without_javascript_an_explorer_is_a_picture(browser, site):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto((site / "book/05-lindley.html").as_uri())
    figure = page.locator("#fig-lindley-explorer")
    expect(figure.locator(".brc-explorer")).to_be_hidden()
    expect(figure.locator("img")).to_be_visible()
