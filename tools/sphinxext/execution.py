"""When and how the build runs the notebooks."""

import hashlib
import os
import sys
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

import brc
from brc.viz.style import STATIC_VARIABLE


def _fingerprint() -> str:
    """Sphinx reruns only edited pages, unless a setting such as this one changes."""
    digest = hashlib.sha256()
    for folder in (Path(brc.__file__).parent, Path(__file__).parent):
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".csv", ".toml", ".json"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _share_out(app: Sphinx, _env: BuildEnvironment, names: list[str]) -> None:
    # Sphinx gives each worker a run of neighbours, and the slow pages are neighbours.
    names[:] = [name for i in range(app.parallel) for name in names[i :: app.parallel]]


def _declare_numbering_safe(app: Sphinx) -> None:
    # It does not say so itself, but it only numbers pages that have all been read.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True


def setup(app: Sphinx) -> None:
    os.environ[STATIC_VARIABLE] = "1"
    app.add_config_value("brc_fingerprint", _fingerprint(), "env")
    # Jupyter Book has no option for this. Sphinx forks, which is safe on Linux only.
    app.parallel = min(4, os.cpu_count() or 1) if sys.platform == "linux" else 1
    app.connect("env-before-read-docs", _share_out)
    app.connect("builder-inited", _declare_numbering_safe)
