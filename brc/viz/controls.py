"""An explorer's controls. Each has a finite list of values, so a page holds all."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from brc.viz.axis import number_text


class Control:
    """A label, and the values that the reader can pick.

    `values` is a list, or a mapping from the text shown to the value passed.
    `start` is the first value unless given.
    """

    widget_class: str

    def __init__(
        self, label: str, values: Iterable[Any] | Mapping[str, Any], start: Any = None
    ) -> None:
        self.label = label
        if isinstance(values, Mapping):
            self.texts, self.values = list(values), list(values.values())
        else:
            self.values = list(values)
            self.texts = [_text(value) for value in self.values]
        if len(set(self.texts)) < max(2, len(self.texts)):
            raise ValueError(f"{label!r} needs two or more values, all different")
        self.start = 0 if start is None else self.index(start)

    def index(self, value: Any) -> int:
        if value in self.values:
            return self.values.index(value)
        # 0.3 should find the 0.30000000000000004 of a computed grid.
        if _text(value) in self.texts:
            return self.texts.index(_text(value))
        raise ValueError(f"{self.label!r} has no value {value!r}, only {self.texts}")

    def html(self) -> str:
        """A native control whose value is an index into `values`."""
        raise NotImplementedError

    def widget_options(self) -> dict[str, Any]:
        """The arguments of the ipywidgets class that `widget_class` names."""
        return {
            "description": self.label,
            "options": self.texts,
            "index": self.start,
            "style": {"description_width": "13em"},
            "layout": {"width": "100%", "max_width": "40em"},
        }


class Slider(Control):
    """A slider over a list of values: ``Slider("n", [5, 10, 20], start=10)``."""

    widget_class = "SelectionSlider"

    def html(self) -> str:
        shown = escape(self.texts[self.start])
        return (
            f"<label><span>{escape(self.label)}</span> "
            f'<b aria-hidden="true">{shown}</b>'
            f'<input type="range" min="0" max="{len(self.values) - 1}" step="1" '
            f'value="{self.start}" aria-valuetext="{shown}" autocomplete="off"></label>'
        )


class Choice(Control):
    """A menu: ``Choice("prior", {"narrow": 0.2, "wide": 5})``."""

    widget_class = "Dropdown"

    def html(self) -> str:
        options = "".join(
            f'<option value="{index}"{" selected" * (index == self.start)}>'
            f"{escape(text)}</option>"
            for index, text in enumerate(self.texts)
        )
        return (
            f"<label><span>{escape(self.label)}</span>"
            f'<select autocomplete="off">{options}</select></label>'
        )


def _text(value: Any) -> str:
    return value if isinstance(value, str) else number_text(value)
