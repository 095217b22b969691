"""What every chapter promises to have."""

import pytest
import yaml

from tools import pages
from tools.plain_markdown import directives

each_chapter = pytest.mark.parametrize("page", pages.chapters(), ids=lambda p: p.stem)


def blocks(page, name):
    cells = [cell for cell in pages.read(page).cells if cell.cell_type == "markdown"]
    return [d for cell in cells for d in directives(cell.source) if d.name == name]


def shown(cell):
    return "".join(out.get("data", {}).get("text/plain", "") for out in cell.outputs)


def cells_showing(page, start):
    code = [cell for cell in pages.read(page).cells if cell.cell_type == "code"]
    return [cell for cell in code if start in shown(cell)]


def test_every_page_is_in_the_contents():
    contents = yaml.safe_load((pages.ROOT / "_toc.yml").read_text("utf-8"))
    listed = [entry["file"] for part in contents["parts"] for entry in part["chapters"]]
    assert {contents["root"], *listed} == {f"book/{p.stem}" for p in pages.pages()}
    # The notebooks that stand alone take their numbers from the file names.
    assert listed[: len(pages.chapters())] == [
        f"book/{page.stem}" for page in pages.chapters()
    ]
    numbers = [pages.chapter_number(page) for page in pages.chapters()]
    assert numbers == list(range(1, len(numbers) + 1))


@each_chapter
def test_figures_have_captions_and_alt_text(page):
    figures = [pages.figure(cell) for cell in cells_showing(page, "<Figure")]
    assert len(figures) >= 5
    for figure in figures:
        assert len(figure["caption"].split()) > 8
        assert len(figure["alt"].split()) > 8


@each_chapter
def test_explorers_come_with_something_to_try(page):
    explorers = cells_showing(page, "Explorer (")
    prompts = [box for box in blocks(page, "admonition") if box.title == "Try it"]
    assert len(prompts) >= len(explorers) >= 2
    assert all("caption" in pages.figure(cell) for cell in explorers)


@each_chapter
def test_each_exercise_has_its_solution(page):
    labels = [exercise.options["label"] for exercise in blocks(page, "exercise")]
    assert len(labels) >= 6
    assert [solution.title for solution in blocks(page, "solution-start")] == labels


@each_chapter
def test_questions_have_one_right_answer_and_explain_the_others(page):
    questions = [box for box in blocks(page, "admonition") if box.title == "Question"]
    assert len(questions) >= 4
    for question in questions:
        options = [part for part in question.body if not isinstance(part, str)]
        feedback = [" ".join(option.body).split() for option in options]
        verdicts = sorted(words[0] for words in feedback)
        assert verdicts == ["**No.**"] * (len(options) - 1) + ["**Right.**"]
        assert all(len(words) > 4 for words in feedback)
