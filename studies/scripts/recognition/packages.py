"""Read package names and versions from the lower-case paths of package CDNs."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from studies.scripts.recognition.file_names import LABEL
from studies.scripts.recognition.rules import PACKAGE_NAME


class Package(NamedTuple):
    name: str
    version: str | None


_NPM = rf"({PACKAGE_NAME})(?:@([^/,]*))?(?=[/,]|$)"
_NPM_AT_ROOT = re.compile(rf"^/{_NPM}", re.ASCII)
_CDNJS = re.compile(rf"^/ajax/libs/({PACKAGE_NAME})/([^/]+)/", re.ASCII)
_CDNJS_AT_ROOT = re.compile(rf"^/({PACKAGE_NAME})/(\d[^/]*)/", re.ASCII)
_EXACT_OR_SERIES = re.compile(rf"v?(\d+(?:\.\d+){{0,3}}(?:-[a-z0-9.]+|{LABEL})?)", re.ASCII)
_MAIN_FILE = re.compile(rf"/(?:npm/)?{PACKAGE_NAME}(?:@[^/]+)?(?:(?:/.+)?/\+esm)?", re.ASCII)
_MODULE = re.compile(r".*/(?:[^/]+@[^/]*|[^/.]+)|/[^/]+")

PACKAGE_CDNS = {
    "unpkg.com": _NPM_AT_ROOT,
    "npmcdn.com": _NPM_AT_ROOT,
    "esm.run": _NPM_AT_ROOT,
    "cdn.skypack.dev": re.compile(rf"^/(?!pin/){_NPM}", re.ASCII),
    "esm.sh": re.compile(rf"^/(?:v\d+/|stable/)?+(?!gh/|jsr/|pr/)\*?{_NPM}", re.ASCII),
    "jspm.io": re.compile(rf"^/npm:{_NPM}", re.ASCII),
    "jspm.dev": re.compile(rf"^/(?:npm:)?+{_NPM}", re.ASCII),
    "jsdelivr.net": re.compile(rf"(?:^/|^/combine/|,)npm/{_NPM}", re.ASCII),
    "cdnjs.cloudflare.com": _CDNJS,
    "cdn.bootcdn.net": _CDNJS,
    "ajax.googleapis.com": _CDNJS,
    "cdn.bootcss.com": _CDNJS_AT_ROOT,
    "cdn.staticfile.org": _CDNJS_AT_ROOT,
    "cdn.staticfile.net": _CDNJS_AT_ROOT,
    "lib.baomitu.com": _CDNJS_AT_ROOT,
}
_MODULE_CDNS = frozenset({"esm.sh", "esm.run", "cdn.skypack.dev", "jspm.dev"})

# These serve libraries too, in layouts of their own, so the file name says which.
FILE_CDNS = frozenset(
    {"code.jquery.com", "ajax.aspnetcdn.com", "ajax.microsoft.com", "bootstrapcdn.com", "oss.maxcdn.com"}
    | {"cdn.jquerytools.org", "cdn.datatables.net", "d3js.org", "cdn.mathjax.org", "cdn.ckeditor.com", "cdn.plyr.io"}
    | {"yandex.st", "yastatic.net", "libs.baidu.com", "apps.bdimg.com", "lib.sinaapp.com", "api.mapbox.com"}
    | {"c0.wp.com", "s0.wp.com", "s1.wp.com", "s2.wp.com"}
)


def is_bare_script(cdn: str, path: str) -> bool:
    """Whether a path with no extension gives a script, as /react@18.2.0 does. Most CDNs serve folders of images too."""
    return bool((_MODULE if cdn in _MODULE_CDNS else _MAIN_FILE).fullmatch(path) and packages_in(cdn, path))


def packages_in(cdn: str, path: str) -> list[Package]:
    """The packages that a path on one of PACKAGE_CDNS serves; jsDelivr can combine several."""
    packages = []
    for name, wanted in PACKAGE_CDNS[cdn].findall(unquote(path).lower()):
        version = _EXACT_OR_SERIES.fullmatch(wanted)
        packages.append(Package(name, version[1] if version else None))
    return packages
