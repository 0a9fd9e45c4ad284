from collections.abc import Callable
from typing import Any

import vl_convert

from studies.charts.declaration import Chart
from studies.charts.vega import Spec, image_spec
from studies.crawl.description import describe_source
from studies.tables.selection import Selection

_OFFLINE: dict[str, Any] = {"allowed_base_urls": []}

# By extension: the media type, and what renders it.
IMAGE_FORMATS: dict[str, tuple[str, Callable[[Spec], bytes]]] = {
    "svg": ("image/svg+xml", lambda spec: vl_convert.vega_to_svg(spec, **_OFFLINE).encode()),
    "png": ("image/png", lambda spec: vl_convert.vega_to_png(spec, scale=2, **_OFFLINE)),
    "pdf": ("application/pdf", lambda spec: vl_convert.vega_to_pdf(spec, **_OFFLINE)),
}


def footer(selection: Selection) -> list[str]:
    """What must go wherever a chart goes."""
    return [*selection.parameters.caveats(), describe_source(selection.index)]


def render_image(chart: Chart, selection: Selection, extension: str) -> bytes:
    _, render = IMAGE_FORMATS[extension]
    return render(image_spec(chart.draw(selection), footer(selection)))
