"""Labels for a legend or a column. They keep their ends, which is where titles mostly differ."""

from collections.abc import Sequence

from ingest.formats.dataset_names import mention
from studies.series.basis import Point

_LEGEND_CHARACTERS = 34  # that Vega draws whole
_END_CHARACTERS = 12


def short_labels(points: Sequence[Point]) -> list[str]:
    """If that leaves two alike, the datasets' names tell them apart."""
    labels = [_without_middle(point.heading, _LEGEND_CHARACTERS) for point in points]
    if len(set(labels)) == len({point.label for point in points}):
        return labels
    is_versioned = len({point.build.name for point in points}) < len(points)
    return [mention(point.build.name, point.build.version if is_versioned else None) for point in points]


def _without_middle(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    start, end = text[: room - _END_CHARACTERS - 1], text[-_END_CHARACTERS:]
    return f"{start.rpartition(' ')[0] or start}…{end[max(0, end.find(' ')) :]}"
