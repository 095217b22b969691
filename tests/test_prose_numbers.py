"""Every number in the book's text has a source, and no digit can change unnoticed."""

import copy
import random
import re
from decimal import Decimal

import pytest
from nbformat import v4

from tools import pages, prose
from tools.numerals import numerals, results

each_page = pytest.mark.parametrize("page", pages.pages(), ids=lambda page: page.stem)


def sealed(page):
    return prose.seal_path(page).read_text("utf-8")


@each_page
def test_each_result_is_printed_by_a_cell_or_is_an_input(page):
    assert prose.unsourced(pages.read(page)) == []


@each_page
def test_digits_are_those_of_the_last_refresh(page):
    changes = prose.broken_seal(sealed(page), pages.read(page))
    assert changes == [], f"if these are meant, run: make refresh PAGE=book/{page.name}"


def test_no_seal_outlives_its_page():
    assert set(prose.SEALS.iterdir()) == set(map(prose.seal_path, pages.pages()))


def places_with_text(notebook):
    """Each holder and key of a piece of prose, a caption or an alt text."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield cell, "source"
        for part, key in [("figure", "caption"), ("image", "alt")]:
            if key in cell.metadata.get("mystnb", {}).get(part, {}):
                yield cell.metadata.mystnb[part], key


@pytest.mark.parametrize("page", pages.chapters(), ids=lambda page: page.stem)
def test_a_planted_digit_anywhere_is_caught(page):
    notebook, seal = pages.read(page), sealed(page)
    digits = [
        (holder, key, match.start())
        for holder, key in places_with_text(notebook)
        for match in re.finditer(r"\d", holder[key])
    ]
    rng = random.Random(page.name)
    for holder, key, at in rng.sample(digits, 25):
        text = holder[key]
        wrong = rng.choice([digit for digit in "0123456789" if digit != text[at]])
        holder[key] = text[:at] + wrong + text[at + 1 :]
        assert prose.broken_seal(seal, notebook), holder[key][at - 20 : at + 20]
        holder[key] = text


@pytest.mark.parametrize("page", pages.chapters(), ids=lambda page: page.stem)
def test_a_wrong_result_cannot_be_sealed(page):
    """Refreshing seals a page only if its results have sources."""
    notebook = pages.read(page)
    for holder, key in places_with_text(notebook):
        holder[key] += "\n\nSo $d = 8.76543$."
    assert len(prose.unsourced(notebook)) == len(list(places_with_text(notebook)))


def page_of(text, code="print(compute())", output="d = 7.03\n"):
    stream = v4.new_output("stream", name="stdout", text=output)
    cells = [v4.new_code_cell(code, outputs=[stream]), v4.new_markdown_cell(text)]
    return v4.new_notebook(cells=cells)


def test_text_goes_stale_when_its_cell_prints_something_new():
    notebook = page_of("We find $d = 7.03$.")
    assert prose.unsourced(notebook) == []
    changed = copy.deepcopy(notebook)
    changed.cells[0].outputs[0].text = "d = 7.04\n"
    assert len(prose.unsourced(changed)) == 1


@pytest.mark.parametrize("text", ["d is 7.3", "d is 7.030001", "it is -7.03", "70.3%"])
def test_a_near_miss_has_no_source(text):
    assert prose.unsourced(page_of(text))


def test_a_result_typed_into_a_string_has_no_source():
    assert prose.unsourced(page_of("d is 7.03", code='print("d = 7.03")'))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("104,490,000", "104490000"),
        ("$n = 1{,}000$", "1000"),
        (r"$3 \times 10^{-4}$", "0.0003"),
        ("3e-04", "0.0003"),
        ("10⁻⁶", "0.000001"),
        (r"$5\%$", "0.05"),
        ("z = −1.96", "-1.96"),
    ],
)
def test_a_number_is_read_however_it_is_written(text, value):
    assert [numeral.value for numeral in numerals(text)] == [Decimal(value)]


def test_references_are_not_results():
    assert results("In Section 2.2, eqs. 25 and 26 of 2002, $B_{01}$ is $x^2$.") == []
