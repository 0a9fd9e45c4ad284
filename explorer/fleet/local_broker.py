"""The broker of one machine: a folder, with a file for each message.

kombu's own transport for folders lets a worker take a file that is half written, and its SQL one doubles the time in
which a process starts. Losing the folder loses nothing, since the sweep sends again whatever the rows still need.
"""

import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import virtual
from kombu.utils import json

from explorer.fleet.celery_app import LOCAL_BROKER_FOLDER


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **_: Any) -> None:
        LOCAL_BROKER_FOLDER.mkdir(exist_ok=True)
        partial = LOCAL_BROKER_FOLDER / uuid4().hex
        try:
            partial.write_text(json.dumps(message))
            partial.rename(partial.with_name(f"{queue}-{time.time_ns()}-{partial.name}"))
        finally:
            partial.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in _messages(queue):
            with suppress(FileNotFoundError):  # the message belongs to the worker that removes it
                text = file.read_text()
                file.unlink()
                return json.loads(text)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(_messages(queue))


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1


def _messages(queue: str) -> list[Path]:
    """The oldest first."""
    return sorted(LOCAL_BROKER_FOLDER.glob(f"{queue}-*"))
