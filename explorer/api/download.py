"""A pack from a URL. `ingest.network.download` keeps its turns and troubles in the database, and here there is none."""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from ingest.errors import InputError
from ingest.formats.pack_files import check_size
from ingest.network.answers import SetbackError
from ingest.network.servers import HTTP
from ingest.network.transfer import Transfer
from ingest.sources.source import Source
from studies.packs.reader import PackedBuild, open_pack
from studies.tables.checkpoints import current_asker

_STALL_SECONDS = 30
_WAITS = (0.5, 2)  # in seconds, between tries that bring nothing


def open_download(url: str) -> PackedBuild:
    transfer = Transfer(url, name := _name_of(url))
    with TemporaryDirectory(prefix="crawl-atlas-") as folder:
        with (path := Path(folder) / "pack").open("wb") as file:
            _download(transfer, file)
        return open_pack(path, name)  # which keeps the file open, so it needs no name any more


def _name_of(url: str) -> str:
    """Messages give nothing else of it, since any other part may be a secret."""
    with suppress(InputError):  # whose message repeats the URL
        if url.startswith(HTTP):
            return Source.named(url).name
    raise InputError("That is not a valid http or https URL.")


def _download(transfer: Transfer, file: IO[bytes]) -> None:
    waits = iter(_WAITS)
    while True:
        before = transfer.position
        try:
            return _receive(transfer, file)
        except SetbackError as setback:
            if transfer.position > before:
                waits = iter(_WAITS)
            elif (seconds := next(waits, None)) is None:
                cause = f"answered {setback.status}" if setback.status else f"failed: {setback.trouble.label}"
                raise InputError(f"{transfer.name} could not be downloaded. Its server {cause}.") from None
            else:
                time.sleep(seconds)


def _receive(transfer: Transfer, file: IO[bytes]) -> None:
    current_asker.get().checkpoint()
    with transfer.ask(_STALL_SECONDS, lambda url: None) as answer:
        for chunk in transfer.receive(answer):
            current_asker.get().checkpoint()
            check_size(transfer.name, size := transfer.size or transfer.position)
            if size - file.tell() > shutil.disk_usage(file.name).free:
                raise InputError(f"The temporary folder has no room for {transfer.name}. Set TMPDIR to another.")
            file.write(chunk)
            if transfer.position == len(chunk) and not chunk.startswith(b"PK"[: len(chunk)]):
                return  # it is no pack, and its start is enough to say so
