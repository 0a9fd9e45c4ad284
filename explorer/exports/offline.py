"""A page as one file that holds its own styles and scripts, and may ask no server for anything."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.humanize.templatetags import humanize
from django.template import Context, Engine

import frontend
from explorer.exports.vega_bundle import bundle
from studies.tables.basis import Basis

POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; font-src data:"
CHART_STYLES = ("fonts.css", "theme.css", "figures.css")
CHART_MODULES = ("marks.js", "overflow.js", "charts.js")

_FRONTEND = Path(frontend.__file__).parent
_STATIC = _FRONTEND / "static" / "atlas"
_TAGS = {name: f"frontend.templatetags.{name}" for name in ("buttons", "figures")} | {"humanize": humanize.__name__}


def offline_page(template: str, context: Mapping[str, object], styles: Sequence[str], modules: Sequence[str]) -> bytes:
    """`template` extends offline.html. Only a page that draws charts gets Vega, which is most of its size."""
    held = {
        "is_offline": True,
        "policy": POLICY,
        "styles": [_with_fonts(name) for name in styles],
        "modules": [_static_text(name) for name in modules],
        "vega": bundle().decode() if "charts.js" in modules else "",
    }
    return _engine().get_template(template).render(Context({**context, **held})).encode()


def public_address(basis: Basis, page: str = "", values: Mapping[str, str] | None = None) -> str:
    """Of a dataset's page with these very figures. Empty where it would be a dead link for the file's readers."""
    if not (basis.is_public() and basis.can_be_pinned() and settings.ATLAS_PUBLIC_URL):
        return ""
    query = urlencode({**(values or {}), **basis.pins()}, safe=",@")
    return f"{settings.ATLAS_PUBLIC_URL}/d/{basis.build.name}/{page}?{query}"


@cache
def _engine() -> Engine:
    """Its own, since a script has no installed apps."""
    return Engine([str(_FRONTEND / "templates")], libraries=_TAGS)


@cache
def _static_text(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


@cache
def _with_fonts(style: str) -> str:
    def held(path: re.Match[str]) -> str:
        return f"data:font/woff2;base64,{b64encode((_STATIC / path[0]).read_bytes()).decode()}"

    return re.sub(r"fonts/[\w-]+\.woff2", held, _static_text(style))
