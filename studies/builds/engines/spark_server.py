"""A session on a Spark Connect server, which can be cancelled and which notices when the server is gone."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Self, TypeVar

from pyspark.errors import PySparkException
from pyspark.sql.connect.client.retries import DefaultPolicy
from pyspark.sql.connect.session import SparkSession

from ingest.errors import InputError

logger = logging.getLogger(__name__)

SILENCE_SECONDS = 60.0
PARTING_SECONDS = 10.0

_AWAY = "The Spark server does not answer. Start it, or correct ATLAS_SPARK_URL, and then reindex."
_PING_SECONDS = 1.0
_FIRST_CONTACT = DefaultPolicy(max_retries=4)  # four seconds, where the client's own policy is ten minutes

Result = TypeVar("Result")


class SparkServer:
    session: SparkSession

    def __init__(self, url: str, check_claim: Callable[[], None]) -> None:
        self._url, self.check_claim = url, check_claim
        self._answered_at = time.monotonic()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        try:
            self.call(self._connect)
        except PySparkException as error:
            logger.warning("Spark: %s", error)  # the address may hold a token, and a build's reason is public
            raise InputError(_AWAY) from None
        _in_background(self._ping)
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self.session.client.set_retry_policies([])
        wait([_in_background(self._disconnect)], PARTING_SECONDS)

    def call(self, work: Callable[[], Result], seconds: float = float("inf")) -> Result:
        """The client's calls block, and cannot be stopped. So each runs in a thread that can be left behind."""
        future, deadline = _in_background(work), time.monotonic() + seconds
        while not wait([future], _PING_SECONDS / 4).done:
            self.check_claim()
            if time.monotonic() - self._answered_at > SILENCE_SECONDS:
                raise InputError(_AWAY)
            if time.monotonic() > deadline:
                raise TimeoutError
        return future.result()

    def _connect(self) -> None:
        self.session = SparkSession(self._url)
        self.session.client.set_retry_policies([_FIRST_CONTACT])
        logger.info("Spark %s", self.session.version)
        self.session.client.set_retry_policies([DefaultPolicy()])
        self._answered_at = time.monotonic()

    def _ping(self) -> None:
        while not self._closed.wait(_PING_SECONDS):
            with suppress(PySparkException):
                self.session.conf.get("spark.sql.session.timeZone")  # any question that the client does not cache
                self._answered_at = time.monotonic()

    def _disconnect(self) -> None:
        try:
            self.session.interruptAll()
        finally:
            self.session.stop()


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    """A pool's threads would keep the process from ending."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
