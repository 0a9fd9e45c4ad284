"""Whether one file is at fault: it is, if it keeps failing at one place just after its server served another."""

import hashlib

from ingest.models import RefusedFile
from ingest.models.network import Trouble
from ingest.network.outages import doubled

_FAILURES_BEFORE_CHECKING = 5  # a check costs a busy server one more request
_WAITS = 30, 900  # the first and the longest
_STRIKES = 4  # some minutes
_STRIKES_WHEN_BUSY = 20  # some hours, since a cache may serve one file and not the next


class Suspicion:
    def __init__(self, url: str) -> None:
        digest = hashlib.sha256(url.encode()).hexdigest()
        self._file = RefusedFile.objects.filter(pk=digest).first() or RefusedFile(digest)

    @property
    def trouble(self) -> str:
        return self._file.trouble

    @property
    def strikes(self) -> int:
        return self._file.strikes

    @property
    def is_worth_checking(self) -> bool:
        return self._file.failures >= _FAILURES_BEFORE_CHECKING

    @property
    def is_proven(self) -> bool:
        return self.strikes >= (_STRIKES_WHEN_BUSY if self.trouble == Trouble.BUSY else _STRIKES)

    @property
    def seconds_to_wait(self) -> float:
        return doubled(_WAITS, self.strikes)

    def note_failure(self, position: int, trouble: Trouble, server_was_well: bool) -> None:
        file = self._file
        is_same_place = file.position == position
        file.failures = file.failures + 1 if is_same_place else 1
        file.strikes = file.strikes + 1 if is_same_place and server_was_well else 0
        file.position, file.trouble = position, trouble
        columns = ["position", "trouble", "failures", "strikes"]  # two datasets may want the same file at once
        RefusedFile.objects.bulk_create([file], update_conflicts=True, update_fields=columns, unique_fields=["pk"])

    def note_arrival(self, start: int, stop: int) -> None:
        if self._file.failures and (start <= self._file.position < stop or self._file.position < 0):
            self.drop()

    def drop(self) -> None:
        RefusedFile.objects.filter(pk=self._file.pk).delete()
        self._file = RefusedFile(self._file.pk)
