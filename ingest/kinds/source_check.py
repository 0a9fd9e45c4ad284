"""Which ways to data work from this network: each kind's probes, run once."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from ingest import __version__
from ingest.errors import InputError
from ingest.kinds.probes import Probe, Trial
from ingest.kinds.registry import all_kinds
from ingest.network.servers import server_name

SECONDS = 48  # after which no probe starts, so that the last ends within the minute


class Result(NamedTuple):
    what: str
    works: bool
    words: str

    def __str__(self) -> str:
        return f"{self.what}: {'works' if self.works else 'FAILS'}. {self.words}".rstrip()


class SourceCheck:
    def __init__(self, crawl: str = "latest") -> None:
        self._trial = Trial(crawl)
        requests = (kind.request for kind in all_kinds().values())
        self._requests = sorted(requests, key=lambda one: one.offer.place if one.offer else math.inf)
        self._results: dict[str, Result] = {}
        mirror = server_name(settings.ATLAS_CC_MIRROR) or "none"
        self.heading = (
            f"Crawl Atlas {__version__}, {timezone.now():%Y-%m-%d %H:%M} UTC. "
            f"Common Crawl's server: {server_name(settings.ATLAS_CC_URL)}. Mirror: {mirror}."
        )

    def run(self) -> Iterator[Result]:
        deadline = time.monotonic() + SECONDS
        causes: dict[str, Probe] = {}
        for probe in {probe.what: probe for request in self._requests for probe in request.probes}.values():
            try:
                if time.monotonic() > deadline:
                    raise InputError("It was not tried, since the others took the whole minute.")
                works, words = True, self._trial.once(probe.run)
            except InputError as error:
                first = causes.setdefault(str(error), probe)
                works, words = False, str(error) if first is probe else f"The cause is that of “{first.what}”."
            self._results[probe.what] = Result(probe.what, works, " ".join([*self._trial.notices, words]))
            self._trial.notices.clear()
            yield self._results[probe.what]

    def ways(self) -> list[Result]:
        """After the run."""
        ways = []
        for request in (one for one in self._requests if one.offer):
            failed = [probe for probe in request.probes if not self._results[probe.what].works]
            needed = " and ".join(probe.what[0].lower() + probe.what[1:] for probe in failed if not probe.without_it)
            words = f"It needs {needed}." if needed else " ".join(probe.without_it for probe in failed)
            ways.append(Result(request.title, not needed, words))
        return ways
