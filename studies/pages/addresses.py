"""The URLs of things within a dataset."""

from collections.abc import Mapping
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from studies.builds.reader import OpenBuild
from studies.pages.declaration import all_pages
from studies.tables.declaration import Subject
from studies.tables.parameters import Parameters


def address(build: OpenBuild, route: str, *arguments: object, values: Mapping[str, object] | None = None) -> str:
    """A reader who pinned a build stays on it."""
    pin = {"v": build.version} if build.pinned else {}
    query = urlencode(
        {name: value for name, value in {**(values or {}), **pin}.items() if value not in ("", None)}, safe=",@"
    )
    return reverse(route, args=[build.name, *arguments]) + (f"?{query}" if query else "")


def absolute(request: HttpRequest, path: str) -> str:
    return settings.ATLAS_PUBLIC_URL + path if settings.ATLAS_PUBLIC_URL else request.build_absolute_uri(path)


def own_values(values: Mapping[str, str], parameters: type[Parameters]) -> dict[str, str]:
    names = parameters.form_fields()
    return {name: value for name, value in values.items() if name in names}


def subject_address(build: OpenBuild, subject: Subject, values: Mapping[str, str]) -> str | None:
    """None if it has no page in this build."""
    kind, *identity = subject
    target = next(pages.targets[kind] for pages in all_pages() if kind in pages.targets)
    return target(build, values, *identity)
