"""A pack's files are stored before its dataset has a row, so a note in storage says whose they are."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ingest import storage
from ingest.models import Dataset

_NOTES = "arriving"
_NOTE = re.compile(r"(?P<began>[0-9]+)_(?P<key>[0-9a-f-]{36})")
_ABANDONED_SECONDS = 24 * 3600  # by a process that was killed


@contextmanager
def arriving(place: Dataset) -> Iterator[None]:
    """Its folder goes at the end, unless a dataset has taken its key."""
    for note in filter(None, map(_NOTE.fullmatch, storage.names_in(_NOTES))):
        if int(note["began"]) < time.time() - _ABANDONED_SECONDS:
            _clear_up(note[0], Dataset(key=note["key"]))
    own = f"{int(time.time())}_{place.key}"
    storage.write(f"{_NOTES}/{own}", b"")
    try:
        yield
    finally:
        _clear_up(own, place)


def _clear_up(note: str, place: Dataset) -> None:
    if not Dataset.objects.filter(key=place.key).exists():
        storage.remove(place.folder)
    storage.remove(f"{_NOTES}/{note}")
