"""What the program and its workers do first."""

import atexit
import gc
import os
import zipfile

import django
from isal import isal_zlib

from explorer.home import home_folder, prepare_home

GC_THRESHOLD = 20_000


def start_up() -> None:
    """Imports make very many objects that are never freed. Searching them for garbage took a fifth of a short run."""
    gc.set_threshold(GC_THRESHOLD)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin when NumPy is imported
    atexit.register(gc.freeze)
    zipfile.crc32 = isal_zlib.crc32  # type: ignore[attr-defined]  # a third of the time, which a large pack notices
    prepare_home(home_folder())
    django.setup()
