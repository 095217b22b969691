"""The two checks on the numbers in a page's text. Neither runs a cell.

Sources: a result must be printed by one of the page's cells, or be an input of one.
Seal: the digits must be those that stood there when the page was last refreshed. This
guards what has no source (an exponent, an equation's number), and catches a slip that
happens to land on another printed value.
"""

import ast
import difflib
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path

from tools import pages
from tools.numerals import numerals, results
from tools.pages import Cell, Notebook

SEALS = pages.ROOT / "tests" / "book" / "numerals"


@cache
def _code(source: str) -> tuple[frozenset[Decimal], tuple[str, ...]]:
    """The numbers typed in some code, and its strings, less their format codes."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FormattedValue):
            node.format_spec = None
    constants = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant)]
    typed = {Decimal(repr(c)) for c in constants if type(c) in (int, float)}
    return frozenset(typed), tuple(c for c in constants if isinstance(c, str))


@cache
def _values(text: str) -> frozenset[Decimal]:
    values = {numeral.value for numeral in numerals(text)}
    # A text may give the size of a negative result: "falls short by 0.07".
    return frozenset(values | {abs(value) for value in values})


def _printed(cell: Cell) -> frozenset[Decimal]:
    """What a cell computed and printed. Digits typed into a string are not that."""
    texts = [
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell.outputs
    ]
    shown = "\n".join(text for text in texts if not text.startswith("<Figure"))
    return _values(shown) - _values("\n".join(_code(cell.source)[1]))


def passages(notebook: Notebook) -> Iterator[tuple[int, str]]:
    """All that is written and not computed, with the index of its cell."""
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            yield index, cell.source
        elif cell.cell_type == "code":
            figure = pages.figure(cell)
            yield from ((index, figure[k]) for k in ("caption", "alt") if k in figure)
            comments = re.findall(r"(?:^|\s)# (.*)", cell.source)
            for words in (*_code(cell.source)[1], *comments):
                yield index, words


def unsourced(notebook: Notebook) -> list[str]:
    """Each result in the text that no cell prints or takes as input."""
    sources: set[Decimal] = set()
    # A figure's code is full of sizes and limits: it vouches for its neighbours only.
    nearby: dict[int, set[Decimal]] = {}
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            sources |= _printed(cell)
            typed = _code(cell.source)[0]
            if not pages.figure(cell):
                sources |= typed
            for neighbour in (index - 1, index, index + 1):
                nearby.setdefault(neighbour, set()).update(typed)
    problems = []
    for index, text in passages(notebook):
        inputs = nearby.get(index, set())
        for result in _results(text):
            size = abs(result.value)
            if result.value not in sources and size not in inputs:
                around = text[max(0, result.start - 30) : result.start + 30]
                problems.append(f"cell {index + 1}: {result.text} in {around!r}")
    return problems


_results = cache(results)


def seal(notebook: Notebook) -> str:
    """The digits of the text, a line for each passage that has any."""
    runs = (re.findall(r"\d+(?:[.,]\d+)*", text) for _, text in passages(notebook))
    return "".join(" ".join(run) + "\n" for run in runs if run)


def seal_path(page: Path) -> Path:
    return SEALS / f"{page.stem}.txt"


def broken_seal(sealed: str, notebook: Notebook) -> list[str]:
    """How the digits of the text differ from the sealed ones."""
    before, after = sealed.split(), seal(notebook).split()
    if before == after:
        return []
    matcher = difflib.SequenceMatcher(a=before, b=after, autojunk=False)
    return [
        f"[{' '.join(before[i:j])}] became [{' '.join(after[k:m])}]"
        for change, i, j, k, m in matcher.get_opcodes()
        if change != "equal"
    ]
