"""A drawing as a Vega spec. Text from the data only ever goes in as values, never as expressions."""

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

from studies.charts.declaration import Drawing
from studies.tables.formatting import sentences

Spec = dict[str, Any]

IMAGE_FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

_SPECS = Path(__file__).with_name("specs")
_IMAGE_WIDTH = 800
_TITLE_CHARACTERS = 75
_TITLE_WIDTH = 82  # in small letters
_NOTE_CHARACTERS = 125


def interactive_spec(drawing: Drawing) -> Spec:
    spec, theme = _load(drawing.spec), _load("theme")
    for scale in spec.get("scales", []):
        if scale["name"] in drawing.log_scales:
            scale["type"] = "log"
    if drawing.data.get("key") == []:  # Vega gives an empty legend an infinite size
        del spec["legends"]
    given = [{"name": name, "value": value} for name, value in drawing.signals.items()]
    return spec | {
        "description": drawing.full_title,
        "config": theme["config"],
        "signals": [*theme["signals"], *given, *spec.get("signals", [])],
        "data": [{"name": name, "values": rows} for name, rows in drawing.data.items()] + spec.get("data", []),
    }


def image_spec(drawing: Drawing, footer: Sequence[str]) -> Spec:
    """The chart with its title above and its source below, so that it stands alone."""
    spec = interactive_spec(drawing)
    note = sentences(drawing.note, drawing.warning, "There is nothing to draw." if drawing.is_empty else "")
    content = {part: spec.pop(part, []) for part in ("axes", "legends", "marks")}
    framed = {
        "type": "group",
        "encode": {"update": {"width": {"signal": "width"}, "height": {"signal": "height"}}},
        "title": {
            "text": _wrap(footer),
            "orient": "bottom",
            "fontSize": 11,
            "fontWeight": "normal",
            "color": {"signal": "muted"},
        },
        **({} if drawing.is_empty else content),
    }
    return spec | {
        "width": _IMAGE_WIDTH,
        "padding": 20,
        "background": "white",
        "autosize": {"type": "pad" if spec["autosize"]["type"] == "pad" else "fit-x"},  # a heat map takes its width
        "title": {"text": _wrap_heading(drawing), "subtitle": _wrap([drawing.subheading, note])},
        "marks": [framed],
    }


def _wrap_heading(drawing: Drawing) -> list[str]:
    """A reader's title may be in capitals or in Chinese, and a line that is too wide would squeeze the chart."""

    def width(letter: str) -> float:
        if letter in "MW@%—" or east_asian_width(letter) in ("W", "F"):
            return 2
        return 1.5 if letter.isupper() or letter in "mw" else 1

    for characters in range(_TITLE_CHARACTERS, 0, -1):
        lines = textwrap.wrap(drawing.heading, characters)
        if all(sum(map(width, line)) <= _TITLE_WIDTH for line in lines):
            break
    return lines


def _wrap(paragraphs: Sequence[str]) -> list[str]:
    return [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, _NOTE_CHARACTERS)]


def _load(name: str) -> Spec:
    spec: Spec = json.loads((_SPECS / f"{name}.json").read_bytes())
    return spec
