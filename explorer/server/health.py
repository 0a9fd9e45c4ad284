import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.db import DatabaseError, close_old_connections
from django.http import HttpRequest, HttpResponse, JsonResponse

from explorer.models import Worker

Handler = Callable[[HttpRequest], HttpResponse]

_WAIT_SECONDS = 0.3  # for a look at the database, before the last one's answer is given
_SILENT_SECONDS = 10  # after which a database that has not answered is away


def answer_health_checks(get_response: Handler) -> Handler:
    """Middleware, so that a probe needs neither HTTPS nor the public host name, and waits for no turn."""
    lookout = _Lookout()

    def handle(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return get_response(request)
        if (workers := lookout.workers()) is None:
            return JsonResponse({"status": "the database cannot be reached"}, status=503)
        return JsonResponse({"status": "ok", "workers": workers})

    return handle


class _Lookout:
    """One thread asks the database, so a flood of probes takes one connection, and a slow answer holds up none."""

    def __init__(self) -> None:
        self._thread, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._look: Future[int | None] | None = None
        self._previous: Future[int | None] | None = None
        self._deadline = 0.0

    def workers(self) -> int | None:
        with self._lock:
            if self._look is None or self._look.done():
                self._previous, self._look = self._look, self._thread.submit(_count_workers)
                self._deadline = time.monotonic() + _SILENT_SECONDS
            look, previous, deadline = self._look, self._previous, self._deadline
        if wait([look], _WAIT_SECONDS if previous else deadline - time.monotonic()).done:
            return look.result()
        return previous.result() if previous and time.monotonic() < deadline else None


def _count_workers() -> int | None:
    try:
        close_old_connections()
        return Worker.alive().count()
    except DatabaseError:
        return None
