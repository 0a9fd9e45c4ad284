"""Stored files, on a local disk or S3. All but a few small ones are written once, under a new name."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from django.conf import settings
from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem

_BUSY = {429, 500, 502, 503, 504}


@cache
def _open(url: str) -> tuple[AbstractFileSystem, str]:
    # Other machines add files all the time, so a remembered listing would hide them.
    # Parquet readers ask for just what they need, and s3fs would add 50 MiB to each read.
    filesystem, root = url_to_fs(url, use_listings_cache=False, default_cache_type="none")
    return filesystem, root


def filesystem() -> AbstractFileSystem:
    return _open(settings.ATLAS_STORAGE_URL)[0]


def is_local() -> bool:
    return isinstance(filesystem(), LocalFileSystem)


def address(name: str) -> str:
    """Where the filesystem, or a DuckDB that has registered it, finds a stored file."""
    path = f"{_open(settings.ATLAS_STORAGE_URL)[1]}/{name}"
    return path if is_local() else str(filesystem().unstrip_protocol(path))


def move_in(local: Path, name: str) -> None:
    """Move a local file, or a folder of files, into storage."""
    if local.is_dir():
        for file in local.iterdir():
            move_in(file, f"{name}/{file.name}")
    elif is_local():
        target = Path(address(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        filesystem().mv(str(local), str(target))
        with target.open("rb") as stored:  # a row is about to promise that it survives a power cut
            os.fsync(stored.fileno())
    else:
        filesystem().put_file(str(local), address(name))
        local.unlink()


def write(name: str, content: bytes) -> None:
    """Store a small file. A reader gets all of it, or all of the one that it replaces."""
    if not is_local():
        filesystem().pipe_file(address(name), content)
        return
    (target := Path(address(name))).parent.mkdir(parents=True, exist_ok=True)
    with (partial := target.with_name(f"{target.name}.partial")).open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(target)


def read(name: str) -> bytes:
    content: bytes = filesystem().cat_file(address(name))
    return content


def missing(names: Sequence[str]) -> list[str]:
    """Those that are not stored. It lists their folders, which on S3 takes far fewer requests than asking for each."""
    folders = {name.rpartition("/")[0] for name in names}
    stored = {f"{folder}/{name}" for folder in folders for name in names_in(folder)}
    return [name for name in names if name not in stored]


def names_in(folder: str) -> list[str]:
    try:
        return [PurePosixPath(path).name for path in filesystem().ls(address(folder), detail=False)]
    except FileNotFoundError:
        return []


def is_away() -> bool:
    """Whether S3 fails to serve anybody now. A refusal of our credentials is not that."""
    if is_local():
        return False
    from botocore import exceptions  # slow to import, and most installations never need it

    try:
        names_in("models")
    except (OSError, exceptions.BotoCoreError) as error:
        if isinstance(answer := error.__cause__, exceptions.ClientError):
            return answer.response["ResponseMetadata"]["HTTPStatusCode"] in _BUSY
        return isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError)
    return False


def remove(name: str) -> None:
    with suppress(FileNotFoundError):
        filesystem().rm(address(name), recursive=True)
