"""The reader of whole pages that a worker keeps, with the language detector of the shard's dataset."""

from functools import lru_cache
from pathlib import Path

from ingest.datasets.language_model import find_model, store_model, stored_model
from ingest.errors import InputError, MustWaitError, OutOfPatienceError, TemporaryError
from ingest.formats.readers.archive import ArchiveKind
from ingest.formats.readers.full_pages import PageReader
from ingest.models import Dataset, Shard

_MODEL_WAIT_SECONDS = 10


def reader_for(shard: Shard, kind: ArchiveKind | None) -> PageReader:
    if kind:
        try:
            shard.dataset.adopt_format(kind)
        except InputError as error:
            raise InputError(f"{shard.source} does not fit: {error}") from None
    if kind != ArchiveKind.FULL or shard.dataset.detector != Dataset.Detector.FASTTEXT:
        return _reader(Dataset.Detector.CLD2, "")
    return _reader(Dataset.Detector.FASTTEXT, str(stored_model(shard.dataset.model_digest) or _own_model(shard)))


def _own_model(shard: Shard) -> Path:
    """Format 1 stored only the digest of a dataset's model. The first worker that has the model stores it."""
    try:
        model = find_model()
    except OutOfPatienceError:
        raise MustWaitError("waiting for the server of the language model", _MODEL_WAIT_SECONDS) from None
    except InputError:  # its message names a local path
        raise TemporaryError("the worker cannot get the language model") from None
    if model.digest != shard.dataset.model_digest:
        raise InputError(f"{shard.source} was not read: the worker's language model is not the dataset's.")
    store_model(model)
    return model.path


@lru_cache(maxsize=1)
def _reader(detector: str, model_path: str) -> PageReader:
    """Kept from shard to shard. It starts its parser on first use, which ends when its pipe closes."""
    return PageReader(detector, model_path)
