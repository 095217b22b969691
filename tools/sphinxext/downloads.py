"""A notebook to download from each page, with Binder and Colab where they can work."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools import pages, repository, standalone


def _add_launch_buttons(
    app: Sphinx, name: str, _template: str, context: dict[str, Any], _tree: object
) -> None:
    home = repository.find()
    if not home or context.get("page_source_suffix") != ".ipynb":
        return
    notebook = Path(app.env.doc2path(name)).name
    services = [
        ("Binder", "logo_binder.svg", home.binder(notebook)),
        ("Colab", "logo_colab.png", home.colab(notebook)),
    ]
    buttons = [
        {
            "type": "link",
            "text": service,
            "tooltip": f"Run on {service}",
            "icon": f"_static/images/{logo}",
            "url": url,
        }
        for service, logo, url in services
    ]
    group = {"type": "group", "tooltip": "Run this page", "icon": "fas fa-rocket"}
    context["header_buttons"].insert(
        0, group | {"buttons": buttons, "label": "launch-buttons"}
    )


def _write_notebooks(app: Sphinx, error: Exception | None) -> None:
    """Replace the copied sources, which the theme's download buttons point at."""
    if error or app.builder.format != "html":
        return
    for name in app.env.found_docs:
        page = Path(app.env.doc2path(name))
        if page.suffix == ".ipynb":
            notebook = standalone.export(page, repository.find(), solutions=True)
            pages.write(notebook, Path(app.outdir, "_sources", f"{name}.ipynb"))


def setup(app: Sphinx) -> None:
    # A change of this setting makes Sphinx write every page again.
    app.add_config_value("brc_repository", repr(repository.find()), "html")
    app.connect("html-page-context", _add_launch_buttons, priority=600)
    app.connect("build-finished", _write_notebooks)
