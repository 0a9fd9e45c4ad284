"""Reading a chart's SVG as a ruler would, and holding it against its snapshot."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.exports.rendering import render
from studies.charts.vega import image_spec
from studies.pages.citation import footer
from studies.registry import CHARTS
from tests.support.in_process import build_of

SNAPSHOTS = Path(__file__).parents[1] / "explorer" / "charts" / "snapshots"

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?")
_GEOMETRY = re.compile(r'\b(?:d|transform|x2|y2|width|height|viewBox)="[^"]*"')
_UNSEEN = re.compile(r' (?:class|role|aria-roledescription|aria-hidden|pointer-events)="[^"]*"| opacity="1"')
_GENERATED_ID = re.compile(r"(gradient_|clip)\d+")
_LEEWAY = 1  # pixels, since machines measure text a little differently


def numbers_in(text):
    return [float(number) for number in _NUMBER.findall(text)]


def position(element):
    return tuple(numbers_in(element.get("transform"))[:2])


class Picture:
    def __init__(self, dataset, chart, /, **values):
        selection = CHARTS[chart].select(build_of(dataset), {name: str(value) for name, value in values.items()})
        self._chart = chart
        self._svg = render(image_spec(CHARTS[chart].draw(selection), footer(selection)), "svg").decode()
        self._root = ElementTree.fromstring(self._svg)

    def _groups(self, name):
        return [group for group in self._root.iter() if name in group.get("class", "").split()]

    def marks(self, name="focusable"):
        return [mark for group in self._groups(name) for mark in group]

    def axis(self, number):
        """Each label's text, with its place. An axis along the bottom or the top is number 0, if there is one."""
        return {label.text: position(label) for label in self._groups("role-axis-label")[number] if label.text}

    def value_at(self, y, logarithmic=False):
        """Read off the labels of the vertical axis."""
        ticks = {float(text.strip("%").replace("k", "e3")): at[1] - 4 for text, at in self.axis(1).items()}
        values = np.log(list(ticks)) if logarithmic else list(ticks)
        value = np.polyval(np.polyfit(list(ticks.values()), values, 1), y)
        return float(np.exp(value) if logarithmic else value)

    def assert_is_as_reviewed(self):
        """ATLAS_TEST_REDRAW=1 writes the snapshot instead. Look at it before you commit it."""
        drawn, snapshot = _tidy(self._svg), SNAPSHOTS / f"{self._chart}.svg"
        if os.environ.get("ATLAS_TEST_REDRAW"):
            snapshot.write_text(drawn, encoding="utf-8")
            pytest.skip("its snapshot was drawn again")
        reviewed = snapshot.read_text(encoding="utf-8")
        assert _GEOMETRY.sub("", drawn).splitlines() == _GEOMETRY.sub("", reviewed).splitlines()
        assert _measures(drawn) == pytest.approx(_measures(reviewed), abs=_LEEWAY)


def _measures(svg):
    return numbers_in(" ".join(_GEOMETRY.findall(svg)))


def _tidy(svg):
    """An element a line, without what depends on the tests that ran before."""

    def rounded(attribute):
        return _NUMBER.sub(lambda number: f"{round(float(number[0]), 2):g}", attribute[0])

    svg = _GEOMETRY.sub(rounded, _GENERATED_ID.sub(r"\1", _UNSEEN.sub("", svg)))
    return re.sub(r"><(?!/?tspan|/text)", ">\n<", re.sub(r"(Study|\(version) \d+", r"\1 1", svg)) + "\n"
