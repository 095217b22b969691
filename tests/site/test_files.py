"""What can be seen in the site's files, without a browser."""

import gzip
import json
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.site.visits import PAGES
from tools import pages, repository, standalone
from tools.plain_markdown import Converter


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def anchors(path):
    return {"", *(tag["id"] for tag in parsed(path).select("[id]"))}


@pytest.mark.parametrize("name", [*PAGES, "genindex.html", "search.html"])
def test_no_internal_link_is_broken(site, name):
    page, broken = site / name, []
    for tag in parsed(page).select("[href], [src]"):
        link = urlsplit(tag.get("href", tag.get("src")))
        if link.scheme:
            continue
        target = (page.parent / unquote(link.path)).resolve() if link.path else page
        if not (target.is_file() and target.is_relative_to(site)) or (
            link.fragment and unquote(link.fragment) not in anchors(target)
        ):
            broken.append(link.geturl())
    assert broken == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_small_and_its_pictures_are_described(site, name):
    assert len(gzip.compress((site / name).read_bytes())) < 500_000
    for image in parsed(site / name).select(".bd-article img"):
        assert len(image["alt"].split()) > 5, image["src"]


@pytest.mark.parametrize("page", pages.chapters(), ids=lambda page: page.stem)
def test_a_chapter_can_be_downloaded_and_launched_where_possible(site, page):
    html, home = parsed(site / f"book/{page.stem}.html"), repository.find()
    download = site / "book" / html.select_one(".btn-download-source-button")["href"]
    notebook = standalone.export(page, home, solutions=True)
    stored = json.loads(download.read_text("utf-8"))["cells"]
    assert ["".join(c["source"]) for c in stored] == [c.source for c in notebook.cells]
    launchers = [link["href"] for link in html.select(".dropdown-launch-buttons a")]
    assert launchers == (
        [home.binder(page.name), home.colab(page.name)] if home else []
    )


@pytest.mark.parametrize("page", pages.chapters(), ids=lambda page: page.stem)
def test_a_notebook_numbers_things_as_the_site_does(site, page):
    html = parsed(site / f"book/{page.stem}.html")
    names = Converter(pages.read(page), pages.chapter_number(page), answers=True).names
    numbered = html.select(".caption-number, .eqno")
    assert len(numbered) > 10
    for tag in numbered:
        label = tag.find_parent(id=True)["id"].removeprefix("equation-")
        if label in names or not tag.find_parent(class_="solution"):
            assert names[label] == tag.get_text().strip(" #")
