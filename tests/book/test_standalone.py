"""Downloads and handouts, and the links that depend on the repository's address."""

import re
from unittest import mock

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from tools import kernel, pages, repository, standalone
from tools.repository import Repository

each_chapter = pytest.mark.parametrize("page", pages.chapters(), ids=lambda p: p.stem)
LINDLEY = pages.BOOK / "05-lindley.ipynb"
FORK = Repository("owner/book", "HEAD")


def text_of(notebook, kind="markdown"):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)


@pytest.mark.parametrize("page", pages.notebooks(), ids=lambda page: page.stem)
def test_a_download_is_plain_markdown_with_all_the_code(page):
    notebook = standalone.export(page, None, solutions=True)
    nbformat.validate(notebook)
    assert not re.search(r":::|```\{|\}`|\$\$ \(|\]\((?!http)", text_of(notebook))
    assert text_of(notebook, "code") == text_of(pages.read(page), "code")


@each_chapter
def test_a_handout_has_every_exercise_and_no_solution(page):
    whole = text_of(standalone.export(page, None, solutions=True))
    handout = standalone.export(page, None, solutions=False)
    exercises = re.findall(r"\*\*Exercise \d.*?(?=\*\*Solution to)", whole, re.S)
    solutions = re.findall(r"\*\*Solution to(.*?)(?=\*\*Exercise \d|\Z)", whole, re.S)
    assert len(exercises) == text_of(handout, "code").count("# Your answer") >= 6
    assert all(exercise.strip() in text_of(handout) for exercise in exercises)
    lines = [line for text in solutions for line in text.splitlines() if len(line) > 99]
    assert [line for line in lines if line in text_of(handout)] == []
    assert not re.search(r"\*\*(Right\.|No\.|Solution to)", text_of(handout))
    assert not any(cell.get("outputs") for cell in handout.cells)


@each_chapter
def test_a_handout_runs(page, tmp_path):
    handout = kernel.run(standalone.export(page, FORK, solutions=False), tmp_path)
    outputs = [out for cell in handout.cells for out in cell.get("outputs", [])]
    widget = "application/vnd.jupyter.widget-view+json"
    assert sum(widget in out.get("data", {}) for out in outputs) >= 2
    assert [out for out in outputs if out.get("name") == "stderr"] == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("missing", [True, False])
def test_the_first_cell_installs_from_the_repository_only_if_needed(missing):
    source = standalone.export(LINDLEY, FORK, solutions=True).cells[0].source
    shell = mock.Mock()
    with mock.patch("importlib.util.find_spec", return_value=None if missing else True):
        exec(
            TransformerManager().transform_cell(source), {"get_ipython": lambda: shell}
        )
    wanted = (
        "bayesian-reference-criterion[notebooks] @ git+https://github.com/owner/book"
    )
    calls = [mock.call("pip", f'install --quiet "{wanted}"')] if missing else []
    assert shell.run_line_magic.call_args_list == calls


def test_without_an_address_a_notebook_names_none():
    notebook = standalone.export(LINDLEY, None, solutions=True)
    assert "http" not in nbformat.writes(notebook)


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/owner/book",
        "https://github.com/owner/book.git",
        " https://www.github.com/owner/book/ ",
        "git@github.com:owner/book.git",
        "github.com/owner/book",
    ],
)
def test_an_address_may_be_pasted_in_any_usual_form(address):
    assert repository.from_address(address, "HEAD") == FORK


@pytest.mark.parametrize(
    "address", ["https://gitlab.com/owner/book", "https://github.com/owner", 'a/b"c']
)
def test_another_address_is_refused(address):
    with pytest.raises(ValueError, match=r"repository\.url"):
        repository.from_address(address, "HEAD")


def test_a_workflow_links_to_its_own_repository_and_commit(monkeypatch):
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://github.com")
    monkeypatch.setenv("GITHUB_REPOSITORY", "fork/book")
    monkeypatch.setenv("GITHUB_SHA", "abc123")
    home = repository.find()
    assert home.pip_source == "git+https://github.com/fork/book@abc123"
    assert home.binder("x.ipynb").endswith(
        "/fork/book/abc123?urlpath=lab/tree/book/x.ipynb"
    )
    workflow = (pages.ROOT / ".github/workflows/pages.yml").read_text("utf-8")
    branch = re.search(r"HEAD:refs/heads/(\S+)", workflow)[1]
    assert home.colab("x.ipynb").endswith(f"/github/fork/book/blob/{branch}/x.ipynb")
