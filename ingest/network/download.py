"""One file over HTTP or from S3, as a stream that survives broken connections and a busy server."""

import hashlib
from collections.abc import Generator
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urljoin

from django.utils import timezone
from django.utils.http import parse_http_date_safe

from ingest.errors import InputError
from ingest.models import Server
from ingest.models.network import Trouble
from ingest.network import outages
from ingest.network.answers import CONNECT_SECONDS, SetbackError
from ingest.network.patience import JobPatience, Patience
from ingest.network.politeness import Turn, turn_for
from ingest.network.servers import HTTP, server_name
from ingest.network.suspicion import Suspicion
from ingest.network.transfer import Transfer

_TRIES_ON_A_SILENT_SERVER = 2


class _ForbiddenError(Exception):
    pass


class Download:
    def __init__(self, url: str, name: str, patience: Patience) -> None:
        self._transfer, self._patience = Transfer(url, name), patience
        self._server = server_name(url)
        self._suspicion = Suspicion(url)
        self._expects_403 = False

    @property
    def url(self) -> str:
        return self._transfer.url

    @property
    def size(self) -> int | None:
        return self._transfer.size

    @property
    def validator(self) -> str:
        """Of this version of the file, if the server gives one. An ETag may have any length."""
        stated = (self._transfer.etag or self._transfer.last_modified).removeprefix("W/")
        return stated and hashlib.sha256(stated.encode(errors="replace")).hexdigest()

    @property
    def modified(self) -> datetime | None:
        seconds = parse_http_date_safe(self._transfer.last_modified)
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

    def chunks(self, start: int = 0, stop: int | None = None) -> Generator[bytes, None, None]:
        """A start below zero counts from the end. It gives only the size if the server cannot do that."""
        transfer = self._transfer
        transfer.position, transfer.stop = start, stop
        while not (yield from self._try()):
            pass
        if isinstance(self._patience, JobPatience):  # a list may come from a cache while no archive does
            Server.objects.filter(name=self._server).exclude(served_url=transfer.url).update(served_url=transfer.url)

    def is_forbidden(self) -> bool:
        """Asks for one byte. A 403 is then no setback, since the caller will find out whether it is a block."""
        self._expects_403 = True
        try:
            b"".join(self.chunks(0, 1))
        except _ForbiddenError:
            return True
        return False

    def _try(self) -> Generator[bytes, None, bool]:
        """Returns whether all that is wanted has come."""
        server_was_well = self._suspicion.is_worth_checking and self._serves_another_file()
        with turn_for(self._transfer.url, self._patience) as turn:
            before = self._transfer.position
            try:
                yield from self._request(turn)
                return True
            except SetbackError as error:
                if error.is_block and self._expects_403:
                    raise _ForbiddenError from None
                setback, is_stuck = error, self._transfer.position == before
                if is_stuck and server_was_well and setback.trouble != Trouble.BUSY:
                    outages.forget_trouble(self._server)  # other files need not wait for this one
                elif is_stuck or setback.trouble == Trouble.STALLED:  # after a mere cut, it goes on at once
                    self._note_setback(setback, turn)
        if is_stuck:
            self._judge_file(setback, server_was_well)
        return False

    def _request(self, turn: Turn) -> Generator[bytes, None, None]:
        transfer = self._transfer
        try:
            with transfer.ask(self._patience.stall_seconds, turn.keep_interval) as answer:
                outages.note_answer(self._server)
                for number, chunk in enumerate(transfer.receive(answer)):
                    if number == 0:
                        outages.note_service(self._server, turn.row.taken_at)
                    self._suspicion.note_arrival(transfer.position - len(chunk), transfer.position)
                    self._patience.note_data(len(chunk))
                    turn.renew()
                    yield chunk
        except InputError:  # a clear no comes from a server that is well
            outages.note_service(self._server, turn.row.taken_at)
            raise

    def _serves_another_file(self) -> bool:
        """Asks for one byte of a file that it served before or, failing that, for its front page."""
        url = self._transfer.url
        served = Server.objects.filter(name=self._server).exclude(served_url__in=["", url]).first()
        other_url = served.served_url if served else self._patience.spare_url
        if not other_url and (self._suspicion.trouble == Trouble.BUSY or not url.startswith(HTTP)):
            return False  # a front page says little about a store that is overloaded, and a bucket has none
        other = Transfer(other_url or urljoin(url, "/"), self._server)
        other.stop = 1
        with turn_for(other.url, self._patience) as turn:
            try:
                with suppress(InputError), other.ask(self._patience.stall_seconds, turn.keep_interval) as answer:
                    b"".join(other.receive(answer))
            except SetbackError as setback:
                self._suspicion.drop()
                self._note_setback(setback, turn)
                return False
        return True

    def _note_setback(self, setback: SetbackError, turn: Turn) -> None:
        server = outages.note_setback(self._server, setback, turn.row.taken_at)
        timed_out = (timezone.now() - turn.row.taken_at).total_seconds() >= CONNECT_SECONDS
        is_silent = setback.trouble == Trouble.UNREACHABLE and (
            timed_out or server.setbacks >= _TRIES_ON_A_SILENT_SERVER
        )
        if is_silent and self._patience.gives_up_on(server):
            self._suspicion.drop()
            raise InputError(f"{self._transfer.name} could not be downloaded: its server cannot be reached.")

    def _judge_file(self, setback: SetbackError, server_was_well: bool) -> None:
        self._suspicion.note_failure(self._transfer.position, setback.trouble, server_was_well)
        if self._suspicion.strikes:
            cause = setback.status or setback.trouble.label
            reason = f"its server fails this file ({cause}) and answers for others"
            if self._suspicion.is_proven or self._suspicion.strikes >= self._patience.most_strikes:
                self._suspicion.drop()
                raise InputError(f"{self._transfer.name} could not be downloaded: {reason}.")
            self._patience.wait_for_file(self._suspicion.seconds_to_wait, reason)
