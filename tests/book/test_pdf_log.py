import pytest

from tools import pdf


@pytest.mark.parametrize(
    "line",
    [
        "LaTeX Warning: Reference `ex-one' on page 3 undefined on input line 9.",
        "LaTeX Warning: Hyper reference `ex-one' on page 3 undefined on input line 9.",
        "Missing character: There is no θ (U+03B8) in font cmr10!",
        r"Overfull \hbox (85.2pt too wide) in paragraph at lines 1--2",
        r"Overfull \vbox (40.0pt too high) has occurred while \output is active []",
    ],
)
def test_a_defect_fails_the_pdf(line):
    assert pdf.defects(f"(./book.aux)\n{line}\n") == [line]


def test_a_hair_over_the_margin_does_not():
    assert pdf.defects(r"Overfull \hbox (1.5pt too wide) in paragraph") == []


def test_without_tex_the_packages_are_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match="latexmk texlive-xetex"):
        pdf.main()
