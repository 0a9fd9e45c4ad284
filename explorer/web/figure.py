"""A chart on a page, with its menu."""

from dataclasses import dataclass, replace

from django.utils.html import format_html

from explorer.exports.citation import Citation, cite
from explorer.exports.images import IMAGE_FORMATS, footer
from explorer.web.addresses import absolute, address, has_page, own_values, subject_address
from explorer.web.listing import Link
from explorer.web.table_files import TableFiles, table_files
from explorer.web.visits import Visit
from studies.charts.declaration import AnyChart, Drawing
from studies.charts.vega import Spec, interactive_spec
from studies.tables.selection import Selection

_EMBED_TEXT_HEIGHT = 230
_EMBED_SOURCE_HEIGHT = 70  # for each further dataset that the caption describes


@dataclass(frozen=True)
class Sharing:
    embed_url: str
    embed_code: str
    citation: Citation
    is_public: bool


@dataclass(frozen=True)
class Figure:
    name: str
    drawing: Drawing
    spec: Spec
    footer: list[str]
    page_url: str
    table_url: str
    svg_url: str
    preview_url: str
    files: TableFiles
    images: list[Link]
    sharing: Sharing | None  # none for a build that cannot be pinned


def make_figure(visit: Visit, chart: AnyChart, selection: Selection) -> Figure:
    index, values = visit.index, selection.given
    drawing = chart.draw(selection)
    table_values = own_values(values, chart.table.parameters)
    images = {kind: address(index, "image", chart.name, kind, values=values) for kind in IMAGE_FORMATS}
    return Figure(
        name=chart.name,
        drawing=drawing,
        spec=interactive_spec(_with_links(drawing, visit)),
        footer=footer(selection),
        page_url=absolute(visit.request, address(index, "chart", chart.name, values=values)),
        table_url=address(index, "table", chart.table.name, values=table_values),
        svg_url=images["svg"],
        preview_url=absolute(visit.request, images["png"]),
        files=table_files(visit, selection, table_values),
        images=[Link(kind.upper(), url) for kind, url in images.items()],
        sharing=_sharing(visit, chart, selection, drawing) if selection.basis.can_be_pinned() else None,
    )


def _sharing(visit: Visit, chart: AnyChart, selection: Selection, drawing: Drawing) -> Sharing:
    index, pinned = selection.index, selection.given | selection.basis.pins()
    embed_url = address(index, "embed", chart.name, values=pinned)
    code = format_html(
        '<iframe src="{}" title="{}" width="100%" height="{}" style="border: 0" loading="lazy"></iframe>',
        absolute(visit.request, embed_url),
        drawing.title,
        drawing.height + _EMBED_TEXT_HEIGHT + _EMBED_SOURCE_HEIGHT * (len(selection.basis.indexes()) - 1),
    )
    page_url = absolute(visit.request, address(index, "chart", chart.name, values=pinned))
    citation = cite(selection.basis, chart.name, drawing.title, page_url)
    # The code is shown as text, so it must lose its mark as safe HTML.
    return Sharing(embed_url, code.strip(), citation, selection.basis.is_public())


def _with_links(drawing: Drawing, visit: Visit) -> Drawing:
    data = {
        name: [
            row | {"link": subject_address(visit.index, row["subject"], visit.values)}
            if row.get("subject") and has_page(visit.index, row["subject"])
            else row
            for row in rows
        ]
        for name, rows in drawing.data.items()
    }
    return replace(drawing, data=data)
