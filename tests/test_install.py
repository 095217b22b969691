"""The README's example runs outside the checkout, beside only NumPy and SciPy."""

import re
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

import pytest

from tools.pages import ROOT

README = (ROOT / "README.md").read_text("utf-8")
EXAMPLE, OUTPUT = re.search(
    r"```python\n(.*?)```\s+```text\n(.*?)```", README, re.S
).groups()


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(*arguments, cwd):
    return run(sys.executable, "-m", "pip", *arguments, cwd=cwd)


def wheel(folder):
    pip("wheel", "--no-deps", "--no-build-isolation", ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_address(folder):
    """A repository of the files as they stand, committed or not."""
    git = ["git", f"--git-dir={folder / 'book.git'}", f"--work-tree={ROOT}"]
    run("git", "init", "--bare", "book.git", cwd=folder)
    run(*git, "add", "brc", "pyproject.toml", "README.md", cwd=ROOT)
    author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run(*git, *author, "commit", "--message=test", cwd=ROOT)
    return f"git+{(folder / 'book.git').as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_address])
def test_the_readme_example(source, tmp_path):
    library = tmp_path / "library"
    options = ["--no-deps", "--no-build-isolation", "--target", library]
    pip("install", *options, source(tmp_path), cwd=tmp_path)
    metadata = next(library.glob("*.dist-info/METADATA")).read_text("utf-8")
    assert re.findall(r"Requires-Dist: (\w+)[^;\n]*\n", metadata) == ["numpy", "scipy"]
    for name in ("numpy", "scipy"):
        tops = {file.parts[0] for file in distribution(name).files} - {".."}
        for top in tops:
            (library / top).symlink_to(Path(sysconfig.get_path("platlib"), top))
    # -S leaves out every installed package, so Python sees this folder alone.
    assert run(sys.executable, "-S", "-c", EXAMPLE, cwd=library) == OUTPUT
