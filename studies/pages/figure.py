"""A chart on a page, with its menu."""

from dataclasses import dataclass, replace
from math import ceil

from django.template.loader import render_to_string
from django.urls import reverse

from studies.charts.declaration import AnyChart, Drawing
from studies.charts.vega import IMAGE_FORMATS
from studies.pages.addresses import absolute, address, own_values, subject_address
from studies.pages.caption import Caption
from studies.pages.citation import Citation, cite
from studies.pages.drawn_chart import DrawnChart, draw_chart
from studies.pages.file_names import file_name
from studies.pages.table_files import TableFiles, table_files
from studies.pages.visits import Visit
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

_EMBED_FRAME_HEIGHT = 100  # pixels for a title of up to two lines, a credit and the margins
_LINE_HEIGHT = 21
_LINE_CHARACTERS = (85, 42)  # of a caption, in an article's column and on a phone


@dataclass(frozen=True)
class Sharing:
    page_url: str
    embed_url: str
    embed_code: str
    file_code: str  # the same for the chart's own file
    citation: Citation
    is_public: bool


@dataclass(frozen=True)
class Figure(DrawnChart):
    page_url: str
    table_url: str
    methods_url: str
    preview_url: str
    files: TableFiles
    images: dict[str, str]  # their URLs, by extension
    sharing: Sharing | None  # none for a build that cannot be pinned


def make_figure(visit: Visit, chart: AnyChart, selection: Selection) -> Figure:
    build, values = visit.build, selection.given
    drawn = draw_chart(chart, selection)
    drawing, caption = drawn.drawing, drawn.caption
    table_values = own_values(values, chart.table.parameters)
    images = {kind: address(build, "image", chart.name, kind, values=values) for kind in IMAGE_FORMATS}
    images["html"] = address(build, "chart-file", chart.name, values=values)
    return Figure(
        name=chart.name,
        drawing=_with_links(drawing, visit),
        caption=caption,
        page_url=absolute(visit.request, address(build, "chart", chart.name, values=values)),
        table_url=address(build, "table", chart.table.name, values=table_values),
        methods_url=f"{reverse('methods')}#{chart.table.name}",
        # A card on another site shows it under our name, and too small to read whose title it is.
        preview_url=absolute(visit.request, address(build, "image", chart.name, "png", values=values | {"title": ""})),
        files=table_files(visit, selection, table_values),
        images=images,
        sharing=_sharing(visit, chart, selection, drawing, caption) if selection.basis.can_be_pinned() else None,
    )


def _sharing(visit: Visit, chart: AnyChart, selection: Selection, drawing: Drawing, caption: Caption) -> Sharing:
    build, pinned = selection.build, selection.given | selection.basis.pins()
    embed_url = address(build, "embed", chart.name, values=pinned)
    page_url = absolute(visit.request, address(build, "chart", chart.name, values=pinned))
    return Sharing(
        page_url,
        embed_url,
        _embed_code(absolute(visit.request, embed_url), drawing, caption),
        _embed_code(file_name(build.name, chart.name, selection.given, "html"), drawing, caption),
        cite(selection.basis, chart.name, drawing.full_title, page_url),
        selection.basis.is_public(),
    )


def _embed_code(url: str, drawing: Drawing, caption: Caption) -> str:
    """Its script makes the frame as tall as the chart. Where a publisher strips scripts, the stated height stays."""
    texts = [sentences(caption.lead, caption.left_out), drawing.warning, caption.source]
    texts += [drawing.readers_title, drawing.subheading]
    text_height, on_a_phone = (
        _EMBED_FRAME_HEIGHT + _LINE_HEIGHT * sum(ceil(len(text) / line) for text in texts) for line in _LINE_CHARACTERS
    )
    more_on_a_phone = f"clamp(0px, 600px - 100vw, {on_a_phone - text_height}px)"
    chart_height = f"min({drawing.height}px, 100vw)" if drawing.is_square else f"{drawing.height}px"
    context = {
        "url": url,
        "title": drawing.full_title,
        "height": drawing.height + text_height,
        "styled_height": f"calc({chart_height} + {text_height}px + {more_on_a_phone})",
    }
    # The code is shown as text, so it must lose its mark as safe HTML.
    return render_to_string("parts/embed_code.html", context).strip()


def _with_links(drawing: Drawing, visit: Visit) -> Drawing:
    data = {
        name: [
            row | {"link": subject_address(visit.build, row["subject"], visit.values)} if row.get("subject") else row
            for row in rows
        ]
        for name, rows in drawing.data.items()
    }
    return replace(drawing, data=data)
