"""What this book adds to Jupyter Book."""

from typing import Any

from sphinx.application import Sphinx

from tools.sphinxext import assets, execution, questions


def setup(app: Sphinx) -> dict[str, Any]:
    for part in (assets, execution, questions):
        part.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
