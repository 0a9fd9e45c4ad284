"""The two kinds of URL within a dataset: pages and files."""

from django.urls import URLPattern, path

from studies.pages.page import explaining_absence
from studies.pages.visits import View, as_text, dataset_view


def page_route(
    route: str, view: View, name: str, methods: tuple[str, ...] = ("GET", "HEAD"), *, offers_directory: bool = False
) -> URLPattern:
    """`offers_directory` is for a page whose answer a language directory would give."""
    return path(route, dataset_view(explaining_absence(view, offers_directory), methods=methods), name=name)


def file_view(view: View) -> View:
    return dataset_view(view, as_text, is_file=True)
