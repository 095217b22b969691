"""A table that a cell computes, for Jupyter, the site and print alike."""

from collections.abc import Iterable, Sequence


class Table:
    """Rows of formatted values under a header. Cells are Markdown, so may hold $math$.

    The first `labels` columns are set to the left, and the rest to the right.

    Examples
    --------
    >>> print(Table(["n", "root"], [[n, f"{n**0.5:.2f}"] for n in (2, 10)]))
    n   root
    2   1.41
    10  3.16
    """

    def __init__(
        self,
        header: Sequence[object],
        rows: Iterable[Sequence[object]],
        labels: int = 1,
    ) -> None:
        self.rows = [[str(cell) for cell in row] for row in (header, *rows)]
        if any(len(row) != len(header) for row in self.rows):
            raise ValueError(f"every row must have {len(header)} cells, as the header")
        self.aligns = ["<" if i < labels else ">" for i in range(len(header))]

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        formats = [f"{a}{w}" for a, w in zip(self.aligns, widths, strict=True)]
        return "\n".join("  ".join(map(format, r, formats)).rstrip() for r in self.rows)

    def _repr_markdown_(self) -> str:
        header, *body = [[cell.replace("|", r"\|") for cell in r] for r in self.rows]
        rule = [":--" if align == "<" else "--:" for align in self.aligns]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
