"""Vega for the browser, from vl-convert, so that the repository holds no copy and needs no Node."""

import subprocess
import sys
from importlib.metadata import version

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from filelock import FileLock

_VERSION = version("vl-convert-python")


def bundle() -> bytes:
    file = settings.ATLAS_HOME / f"vega-{_VERSION}.js"
    with FileLock(settings.ATLAS_HOME / "vega.lock"):
        if not file.exists():
            # Bundling takes seconds and holds the interpreter's lock, which would stall every request.
            script = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
            partial = file.with_suffix(".partial")
            partial.write_bytes(
                subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, check=True).stdout
            )
            partial.replace(file)
    return file.read_bytes()


@require_safe
@cache_control(public=True, max_age=24 * 3600)
def vega_bundle(request: HttpRequest) -> HttpResponse:
    return HttpResponse(bundle(), "text/javascript; charset=utf-8")
