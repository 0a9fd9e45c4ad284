"""A chart as a file. It needs no request and no database, so a URL, a command and a script get the same bytes."""

from collections.abc import Callable

from explorer.exports import rendering
from explorer.exports.offline import CHART_MODULES, CHART_STYLES, offline_page, public_address
from ingest.errors import InputError
from studies.charts.declaration import AnyChart
from studies.charts.vega import IMAGE_FORMATS, Spec, image_spec
from studies.pages.citation import footer
from studies.pages.drawn_chart import draw_chart
from studies.tables.formatting import listed
from studies.tables.selection import Selection

CHART_FORMATS = IMAGE_FORMATS | {"html": "text/html; charset=utf-8"}  # their media types

Render = Callable[[Spec, str], bytes]


def chart_bytes(chart: AnyChart, selection: Selection, extension: str, render: Render = rendering.render) -> bytes:
    """`selection` is from `chart.select`. An image is made in this process, unless `render` hands it to another."""
    if extension not in CHART_FORMATS:
        raise InputError(f"A chart cannot be written as “{extension}”. Its formats are {listed(list(CHART_FORMATS))}.")
    if extension in IMAGE_FORMATS:
        return render(image_spec(chart.draw(selection), footer(selection)), extension)
    context = {
        "figure": draw_chart(chart, selection),
        "link": public_address(selection.basis, f"{chart.name}/", selection.given),
    }
    return offline_page("chart_file.html", context, CHART_STYLES, ["frame.js", *CHART_MODULES])
