"""The URLs of things within a dataset."""

from collections.abc import Mapping
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from ingest.formats.hosts.urls import is_ip_address, site_of_name
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.languages.filters import PairFilters
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.site_scripts import SITE_SCRIPTS
from studies.tables.declaration import Subject
from studies.tables.parameters import Parameters, join_list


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
    return _page_of(build, subject, values) if _has_page(build, subject) else None


def _page_of(build: OpenBuild, subject: Subject, values: Mapping[str, str]) -> str:
    kind, *identity = subject
    match kind:
        case "language" | "pair":
            return address(build, kind, *identity, values=own_values(values, PairFilters))
        case "suffixes":
            ends = {"focus": identity[0]} if len(identity) == 1 else {"source": identity[0], "target": identity[1]}
            return address(build, kind, values=own_values(values, PairFilters) | ends)
        case "domain":
            return address(build, "domain", *identity)
        case "hosts-of-type" | "domains-of-type":
            return address(build, "table", kind.partition("-")[0], values={"type": identity[0], "sort": "-pages"})
        case "library":
            return address(build, "library", values={"library": identity[0]})
        case "file":
            return address(
                build, "file-search", values=own_values(values, PageChoice) | {"having": join_list(identity)}
            )
        case "script-host":
            return address(build, "trust", values={"host": identity[0]})
        case "sites":
            filters = dict(zip(identity[::2], identity[1::2], strict=True))
            return address(build, "sites", values=own_values(values, PageChoice) | filters)
        case "together":
            return address(build, "table", f"{identity[0]}-pages", values={"having": join_list(identity[1:])})
    raise ValueError(kind)


def _has_page(build: OpenBuild, subject: Subject) -> bool:
    match subject:
        case ("script-host", host):
            return bool(site_of_name(host)) or is_ip_address(host)
        case ("domain", _):
            return build.has(HAS_PAGES)
        case ("sites" | "together", *_):
            return SITE_SCRIPTS.is_in(build)
    return True
