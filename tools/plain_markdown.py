"""The book's MyST as plain Markdown, for Colab and editors that know no directives."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase

from pybtex.database import parse_file

from tools import pages
from tools.pages import Notebook

_OPENING = re.compile(r"(:{3,}|`{3,})\{([\w:-]+)\}\s*(.*)")
_OPTION = re.compile(r":([\w-]+):\s*(.*)")
_ROLE = re.compile(r"\{([\w:]+)\}`([^`]*)`")
_LABELLED_EQUATION = re.compile(r"\$\$ \(([\w-]+)\)")
_SECTION_TARGET = re.compile(r"^\(([\w-]+)\)=\n+#+ (.*)", re.MULTILINE)


@dataclass
class Directive:
    name: str
    title: str
    options: dict[str, str] = field(default_factory=dict)
    body: list["str | Directive"] = field(default_factory=list)


def parse(lines: Iterator[str], closing: str | None = None) -> list[str | Directive]:
    """Lines and directives, up to the fence that closes the enclosing directive."""
    blocks: list[str | Directive] = []
    for line in lines:
        if line.rstrip() == closing:
            break
        if opening := _OPENING.fullmatch(line.rstrip()):
            fence, name, title = opening.groups()
            found = Directive(name, title, body=parse(lines, fence))
            while found.body and (option := _OPTION.fullmatch(str(found.body[0]))):
                found.options[option[1]] = option[2]
                del found.body[0]
            blocks.append(found)
        else:
            blocks.append(line)
    return blocks


def directives(source: str) -> list[Directive]:
    return [b for b in parse(iter(source.splitlines())) if isinstance(b, Directive)]


class Converter:
    """Converts one page's cells, with the numbers that the site gives to its labels."""

    def __init__(self, notebook: Notebook, chapter: int | None, answers: bool) -> None:
        self.answers = answers
        self.questions = 0
        self.names: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for kind, label in _labels(notebook):
            counts[kind] += 1
            number = f"{chapter}.{counts[kind]}" if chapter else f"{counts[kind]}"
            self.names[label] = f"{kind} {number}" if kind else f"({number})"
        for cell in notebook.cells:
            self.names |= dict(_SECTION_TARGET.findall(cell.source))
        library = parse_file(pages.BOOK / "references.bib")
        for key, entry in library.entries.items():
            authors = [person.rich_last_names[0] for person in entry.persons["author"]]
            year = entry.fields["year"]
            self.names[key] = f"{' and '.join(map(str, authors))} ({year})"

    def convert(self, source: str) -> str:
        text = self._blocks(parse(iter(source.splitlines())))
        text = _SECTION_TARGET.sub(lambda match: match[0].partition("\n")[2], text)
        text = _ROLE.sub(self._role, text)
        return re.sub(r"\n{3,}", "\n\n", text).strip()

    def _role(self, match: re.Match[str]) -> str:
        if match[1] == "term" or " <" in match[2]:
            return match[2].partition(" <")[0]
        if match[1] in ("func", "class", "mod", "meth"):
            return f"`{match[2].lstrip('~')}`"
        return self.names[match[2]]

    def _blocks(self, blocks: list[str | Directive]) -> str:
        text = "\n".join(
            block if isinstance(block, str) else self._directive(block)
            for block in blocks
        )
        text = re.sub(r"^(.+)\n: ", r"**\1** ", text, flags=re.MULTILINE)
        return _LABELLED_EQUATION.sub(
            lambda match: f"\\tag{{{self.names[match[1]].strip('()')}}}\n$$", text
        )

    def _directive(self, found: Directive) -> str:
        if found.name == "index":
            return ""
        if found.name == "solution-start":
            return f"**Solution to {self.names[found.title]}.**"
        if found.name == "solution-end":
            return ""
        if "question" in found.options.get("class", ""):
            return self._question(found)
        heading = found.title or found.name.removeprefix("prf:").capitalize()
        if "label" in found.options:
            name = self.names[found.options["label"]]
            heading = f"{name} ({found.title})" if found.title else name
        stop = "" if heading.endswith(("can", "?", ".")) else "."
        return f"**{heading}{stop}**\n\n{self._blocks(found.body)}"

    def _question(self, found: Directive) -> str:
        self.questions += 1
        prompt = self._blocks([b for b in found.body if isinstance(b, str)])
        options = [b for b in found.body if isinstance(b, Directive)]
        parts = [f"**Question {self.questions}.** {prompt.strip()}"]
        lettered = list(zip(ascii_lowercase, options, strict=False))
        parts += [f"({letter}) {option.title}" for letter, option in lettered]
        if self.answers:
            parts.append("<details><summary>Answer</summary>")
            parts += [f"({letter}) {self._blocks(o.body)}" for letter, o in lettered]
            parts.append("</details>")
        return "\n\n".join(parts)


def _labels(notebook: Notebook) -> Iterator[tuple[str, str]]:
    """The kind and label of all that is numbered, in order. An equation has no kind."""
    for cell in notebook.cells:
        if "name" in pages.figure(cell):
            yield "Figure", pages.figure(cell)["name"]
        if cell.cell_type == "markdown":
            yield from (
                ("", label) for label in _LABELLED_EQUATION.findall(cell.source)
            )
            for found in directives(cell.source):
                if (
                    found.name.startswith(("exercise", "prf:"))
                    and "proof" not in found.name
                ):
                    kind = found.name.removeprefix("prf:").capitalize()
                    yield kind, found.options.setdefault("label", found.title)
