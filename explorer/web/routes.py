"""The two kinds of URL within a dataset: pages and files."""

from collections.abc import Iterable

from django.urls import URLPattern, path

from explorer.web.page import explaining_absence
from explorer.web.visits import View, as_text, dataset_view
from studies.registry import CHARTS, TABLES


def one_of(group: str, names: Iterable[str]) -> str:
    return f"(?P<{group}>{'|'.join(names)})"


TABLE, CHART = one_of("table", TABLES), one_of("chart", CHARTS)


def page_route(route: str, view: View, name: str, methods: tuple[str, ...] = ("GET", "HEAD")) -> URLPattern:
    return path(route, dataset_view(explaining_absence(view), methods=methods), name=name)


def file_view(view: View) -> View:
    return dataset_view(view, as_text, is_file=True)
