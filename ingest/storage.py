"""Stored files, on a local disk or S3. All but a few small ones are written once, under a new name."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO, Protocol
from uuid import uuid4
from weakref import WeakValueDictionary

from django.conf import settings
from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem

_BUSY = {429, 500, 502, 503, 504}


class Mounted(Protocol):
    """Files that this process reads as if they were a stored folder."""

    @property
    def names(self) -> Collection[str]: ...

    def path_of(self, name: str) -> Path: ...


_mounted: WeakValueDictionary[str, Mounted] = WeakValueDictionary()


def mount(files: Mounted) -> str:
    """The name of their folder, for as long as the caller keeps them."""
    _mounted[folder := f"mounted-{uuid4()}"] = files
    return folder


def _mount_of(name: str) -> tuple[Mounted | None, str]:
    folder, _, rest = name.partition("/")
    return _mounted.get(folder), rest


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
    mounted, rest = _mount_of(name)
    if mounted:
        return str(mounted.path_of(rest))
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


@contextmanager
def writing(name: str) -> Iterator[IO[bytes]]:
    """A reader gets all of the file, or all of the one that it replaces."""
    if not is_local():
        with filesystem().open(address(name), "wb") as file:
            yield file
        return
    (target := Path(address(name))).parent.mkdir(parents=True, exist_ok=True)
    with (partial := target.with_name(f"{target.name}.partial")).open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    partial.replace(target)


def write(name: str, content: bytes) -> None:
    with writing(name) as file:
        file.write(content)


def reading(name: str) -> IO[bytes]:
    file: IO[bytes] = Path(address(name)).open("rb") if _mount_of(name)[0] else filesystem().open(address(name))  # noqa: SIM115
    return file


def read(name: str) -> bytes:
    if _mount_of(name)[0]:
        return Path(address(name)).read_bytes()
    content: bytes = filesystem().cat_file(address(name))
    return content


def missing(names: Sequence[str]) -> list[str]:
    """Those that are not stored. It lists their folders, which on S3 takes far fewer requests than asking for each."""
    folders = {name.rpartition("/")[0] for name in names}
    stored = {f"{folder}/{name}" for folder in folders for name in names_in(folder)}
    return [name for name in names if name not in stored]


def names_in(folder: str) -> list[str]:
    mounted, start = _mount_of(f"{folder}/")
    if mounted:
        return sorted({name.removeprefix(start).partition("/")[0] for name in mounted.names if name.startswith(start)})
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
