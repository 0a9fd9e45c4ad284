"""Vega for the browser, from vl-convert, so that the repository holds no copy and needs no Node."""

import subprocess
import sys
from functools import cache
from importlib.metadata import version

from django.conf import settings
from filelock import FileLock


def bundle() -> bytes:
    """It is kept in the home, or in memory by a script that has none."""
    if not (home := settings.ATLAS_HOME).is_dir():
        return _bundled_once()
    file = home / f"vega-{version('vl-convert-python')}.js"
    with FileLock(home / "vega.lock"):
        if not file.exists():
            partial = file.with_suffix(".partial")
            partial.write_bytes(_bundled())
            partial.replace(file)
    return bytes(file.read_bytes())


def _bundled() -> bytes:
    """Bundling takes seconds and holds the interpreter's lock, which would stall every request."""
    script = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
    return subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, check=True).stdout


_bundled_once = cache(_bundled)
