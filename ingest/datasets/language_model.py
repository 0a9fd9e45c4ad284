"""The fastText model file. Whoever starts a dataset finds and stores it, and workers take it from storage."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from django.conf import settings

from ingest import storage
from ingest.errors import InputError
from ingest.formats.language.fasttext_format import MAGIC, is_whole
from ingest.models import Dataset
from ingest.sources.source import Source

DEFAULT_URL = "https://dl.fbaipublicfiles.com/fasttext/supervised-models/lid.176.ftz"
DEFAULT_DIGEST = "8f3472cfe8738a7b6099e8e999c3cbfae0dcd15696aac7d7738a8039db603e83"

_MAX_BYTES = 2**31
_PATIENCE_SECONDS = 10


class LanguageModel(NamedTuple):
    path: Path
    digest: str


def choose_detector(dataset: Dataset, asked: str, format: str, notify: Callable[[str], object]) -> dict[str, str]:
    """The fields to give the dataset, which may be new. It may download the model, so no lock may be held."""
    if dataset.detector:
        if asked not in ("", dataset.detector):
            raise InputError(f"{dataset} uses {dataset.detector}, and keeps it for all its shards.")
        return {}
    if (format or dataset.format) == Dataset.Format.WAT:
        return {}
    if asked != Dataset.Detector.CLD2:
        try:
            store_model(model := find_model())
            return {"detector": Dataset.Detector.FASTTEXT, "model_digest": model.digest}
        except InputError as error:
            if asked or settings.ATLAS_LANGUAGE_MODEL:
                raise InputError(f"The language model is not available: {error}") from None
            notify(f"{error} {dataset} will use the CLD2 detector instead of fastText.")
    return {"detector": Dataset.Detector.CLD2}


def find_model() -> LanguageModel:
    source = Source.named(settings.ATLAS_LANGUAGE_MODEL or DEFAULT_URL)
    path = Path(source.location) if source.is_local else _downloaded(source)
    with Source(str(path)).open() as file:
        _check_magic(source, file.read(len(MAGIC)))
        with mmap(file.fileno(), 0, access=ACCESS_READ) as body:
            _check_whole(source, body)
            return LanguageModel(path, hashlib.sha256(body).hexdigest())


def store_model(model: LanguageModel) -> None:
    if storage.missing([name := _stored_name(model.digest)]):
        with tempfile.TemporaryDirectory() as folder:
            # Two processes may be at this, and a third must never see half a file.
            storage.move_in(Path(shutil.copy(model.path, folder)), partial := f"{name}.{uuid4().hex}")
            storage.filesystem().mv(storage.address(partial), storage.address(name))


def stored_model(digest: str) -> Path | None:
    """A local file that holds the model, if storage does."""
    if storage.missing([name := _stored_name(digest)]):
        return None
    if storage.is_local():
        return Path(storage.address(name))
    if not (path := settings.ATLAS_HOME / "models" / digest).exists():
        _keep(storage.read(name), path)
    return Path(path)


def _stored_name(digest: str) -> str:
    return f"models/{digest}"


def _downloaded(source: Source) -> Path:
    path: Path = settings.ATLAS_HOME / "models" / hashlib.sha256(source.url.encode()).hexdigest()[:16]
    if not path.exists():
        body = source.read(_MAX_BYTES, _PATIENCE_SECONDS)
        _check_magic(source, body)
        _check_whole(source, body)
        if not settings.ATLAS_LANGUAGE_MODEL and hashlib.sha256(body).hexdigest() != DEFAULT_DIGEST:
            raise InputError(f"{source.name} does not have its published checksum.")
        _keep(body, path)
    return path


def _keep(body: bytes, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(f".{uuid4().hex}")
    partial.write_bytes(body)
    partial.replace(path)


def _check_magic(source: Source, start: bytes) -> None:
    if not start.startswith(MAGIC):
        raise InputError(f"{source.name} is not a fastText model.")


def _check_whole(source: Source, body: bytes | mmap) -> None:
    if not is_whole(body):
        raise InputError(f"{source.name} is cut or corrupt. Download it again.")
