"""Pieces of Common Crawl's files from its mirror, which takes more requests. It is experimental, and never waited for.

Whoever reads from it checks the bytes against something that came from Common Crawl itself.
"""

import re
import time
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.utils import timezone

from ingest.errors import InputError, MissingFileError, TemporaryError
from ingest.models import CrawlPace, MirroredFile
from ingest.models.network import Trouble
from ingest.network.answers import SetbackError
from ingest.network.patience import Patience
from ingest.network.politeness import keep_interval
from ingest.network.transfer import Transfer

STALL_SECONDS = 4

_LEAST_BYTES_A_SECOND = 50_000  # after that time, or it only trickles
_REST = 60  # after a failure, in units of ATLAS_COOL_DOWN_SECONDS
_LONGEST_REST_SECONDS = 600
_MEMORY = timedelta(hours=1)
_LACKED_IN_VAIN = 3  # with so many files of a collection lacking, and none served, it is asked for no more
_COLLECTION = re.compile(r".*?CC-MAIN-[\d-]+|")  # a crawl's archives, or its columnar index


def has(path: str, patience: Patience) -> bool:
    """Whether it serves this file now."""
    if not _is_worth_asking(path):
        return False
    return bool(_address_of(path) or read(path, 0, 1, patience))


def read(path: str, start: int, length: int, patience: Patience, size: int | None = None) -> bytes | None:
    """None if they must come from Common Crawl. `size` is that of the whole file, if it is known."""
    if _is_worth_asking(path):
        with suppress(InputError):
            return fetch(path, start, length, patience, size)
    return None


def fetch(path: str, start: int, length: int, patience: Patience, size: int | None = None) -> bytes:
    """It is asked whatever it answered before. A failure says why, and the fleet remembers it."""
    try:
        if signed := _address_of(path):
            with suppress(InputError):  # it may have expired
                return _ask(signed, start, length, patience, size)[0]
        data, address = _ask(_url_of(path), start, length, patience, size)
    except (MissingFileError, TemporaryError):
        distrust(path)
        raise InputError(f"The mirror does not have {path}.") from None
    except SetbackError as setback:
        _rest(setback.retry_after)
        raise InputError(f"The mirror does not serve it: {setback.trouble.with_status(setback.status)}.") from None
    except InputError:
        _rest(None)
        raise
    _remember(path, address)
    return data


def distrust(path: str) -> bool:
    """From now on the file counts as lacking. Returns whether it had been served."""
    was_served = bool(_address_of(path))
    if settings.ATLAS_CC_MIRROR:
        _remember(path, "")
    return was_served


def _ask(url: str, start: int, length: int, patience: Patience, size: int | None) -> tuple[bytes, str]:
    """The bytes, and the address that gave them."""
    addresses: list[str] = []

    def go_to(address: str) -> None:
        keep_interval(address, patience)
        addresses.append(address)

    transfer, data = Transfer(url, "The file on the mirror", is_anonymous=True), bytearray()
    transfer.position, transfer.stop, transfer.size = start, start + length, size
    go_to(url)
    with transfer.ask(STALL_SECONDS, go_to) as answer:
        if answer.status == HTTPStatus.OK:
            raise InputError("The mirror sends a whole file where a piece is asked for.")
        began = time.monotonic()
        for chunk in transfer.receive(answer):
            data += chunk
            patience.note_data(len(chunk))
            if time.monotonic() - began > STALL_SECONDS + len(data) / _LEAST_BYTES_A_SECOND:
                raise SetbackError(Trouble.STALLED)
    if len(data) < length:
        raise MissingFileError("The mirror has a shorter file.")
    return bytes(data), addresses[-1]


def _is_worth_asking(path: str) -> bool:
    if not settings.ATLAS_CC_MIRROR or CrawlPace.objects.filter(resting_until__gt=timezone.now()).exists():
        return False
    known = MirroredFile.objects.filter(collection=_collection_of(path), asked_at__gt=timezone.now() - _MEMORY)
    lacked = known.filter(address="")
    if lacked.filter(url=_url_of(path)).exists():
        return False
    return known.exclude(address="").exists() or lacked.count() < _LACKED_IN_VAIN


def _address_of(path: str) -> str:
    known = MirroredFile.objects.filter(url=_url_of(path), asked_at__gt=timezone.now() - _MEMORY).first()
    return known.address if known else ""


def _remember(path: str, address: str) -> None:
    MirroredFile.objects.filter(asked_at__lte=timezone.now() - _MEMORY).delete()
    row = MirroredFile(_url_of(path), _collection_of(path), address, timezone.now())
    columns = ["address", "asked_at"]  # two readers may want the same file at once
    MirroredFile.objects.bulk_create([row], update_conflicts=True, update_fields=columns, unique_fields=["pk"])


def _rest(asked_for: float | None) -> None:
    seconds = min(asked_for or _REST * settings.ATLAS_COOL_DOWN_SECONDS, _LONGEST_REST_SECONDS)
    CrawlPace.objects.filter(pk=CrawlPace.MIRROR).update(resting_until=timezone.now() + timedelta(seconds=seconds))


def _url_of(path: str) -> str:
    return f"{settings.ATLAS_CC_MIRROR}/{path}"


def _collection_of(path: str) -> str:
    return _url_of(_COLLECTION.findall(path)[0])
