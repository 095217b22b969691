"""What this book adds to Jupyter Book."""

from typing import Any

from sphinx.application import Sphinx

from tools.sphinxext import assets, downloads, execution, markup, paper, questions


def setup(app: Sphinx) -> dict[str, Any]:
    for part in (assets, downloads, execution, markup, paper, questions):
        part.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
