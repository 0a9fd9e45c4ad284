"""A Vega spec as an image. It holds the interpreter's lock for seconds, so helpers run it, and they need no Django."""

from functools import cache
from pathlib import Path
from typing import Any

import frontend

_OFFLINE: dict[str, Any] = {"allowed_base_urls": []}


def render(spec: dict[str, Any], extension: str) -> bytes:
    import vl_convert  # here, so that the site's own process never loads it

    _register_fonts()
    if extension == "svg":
        return vl_convert.vega_to_svg(spec, **_OFFLINE).encode()
    if extension == "png":
        return vl_convert.vega_to_png(spec, scale=2, **_OFFLINE)
    return vl_convert.vega_to_pdf(spec, **_OFFLINE)


@cache
def _register_fonts() -> None:
    import vl_convert

    vl_convert.register_font_directory(str(Path(frontend.__file__).parent / "static" / "atlas" / "fonts"))
