"""Chromium, and the built site, with every outside request refused."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.site.visits import SITE, Visitor, serve


@pytest.fixture(scope="session")
def site():
    if not (SITE / "index.html").exists():
        pytest.fail("there is no site to test: run `make book` first", pytrace=False)
    return SITE


# Not for the whole session: Playwright's event loop would clash with a kernel's.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need Chromium, and there is none on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu"]
        )


@pytest.fixture(scope="module")
def desktop(browser, site):
    """A reader with the site on a memory stick."""
    return Visitor(browser, site.as_uri(), viewport={"width": 1280, "height": 900})


@pytest.fixture(scope="module")
def phone(browser, site):
    """A reader with a phone in its dark theme, and the site under a sub-path."""
    with serve(site.parent) as address:
        yield Visitor(
            browser,
            f"{address}/{site.name}",
            viewport={"width": 390, "height": 800},
            has_touch=True,
            color_scheme="dark",
        )
