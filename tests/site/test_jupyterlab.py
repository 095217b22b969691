"""A chapter in JupyterLab, against a real kernel."""

import os
import re
import secrets
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tools import pages


@pytest.fixture
def lab(tmp_path):
    """The address of chapter 5 on a private server, which touches no user's files."""
    pages.write(pages.read(pages.BOOK / "05-lindley.ipynb"), tmp_path / "book/5.ipynb")
    token = secrets.token_hex()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    private = {name: str(tmp_path / name) for name in folders}
    command = [
        *[sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"],
        *["--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.news_url=None"],
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(
        command,
        cwd=tmp_path / "book",
        env=os.environ | private | {"JUPYTER_TOKEN": token},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            found = (re.search(r"http://127.0.0.1:\d+", line) for line in server.stderr)
            yield f"{next(filter(None, found))[0]}/lab/tree/5.ipynb?token={token}"
        finally:
            server.terminate()
            server.communicate()


def test_theorems_show_and_a_slider_asks_the_kernel(browser, lab):
    # Tall, because JupyterLab draws only the cells that are in view.
    page = browser.new_page(viewport={"width": 1200, "height": 7000})
    page.set_default_timeout(120_000)
    page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
    page.goto(lab)
    page.locator("#jp-main-statusbar").get_by_text("Idle").wait_for()
    page.locator(".myst-proof", has_text="Fix any").wait_for()
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    sentence = page.locator(".brc-explorer output").first
    expect(sentence).to_contain_text("once n exceeds 41.", timeout=120_000)
    page.locator(".noUi-handle").first.press("Home")
    expect(sentence).to_contain_text("A result with p = 0.0001", timeout=60_000)
    page.evaluate(
        "const book = jupyterapp.shell.currentWidget.content;"
        "void book.scrollToItem(book.widgets.length - 1)"
    )
    page.locator(".myst-exercise", has_text="Challenge").first.wait_for()
    page.close()
