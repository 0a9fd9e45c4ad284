"""A chart with its caption, as a page or a file shows it. It holds no address."""

from dataclasses import dataclass

from studies.charts.declaration import AnyChart, Drawing
from studies.charts.vega import Spec, interactive_spec
from studies.pages.caption import Caption, make_caption
from studies.tables.selection import Selection


@dataclass(frozen=True)
class DrawnChart:
    name: str
    drawing: Drawing
    caption: Caption

    @property
    def spec(self) -> Spec:
        return interactive_spec(self.drawing)


def draw_chart(chart: AnyChart, selection: Selection) -> DrawnChart:
    drawing = chart.draw(selection)
    return DrawnChart(chart.name, drawing, make_caption(drawing, selection))
