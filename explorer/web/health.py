import threading
import time
from collections.abc import Callable

from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from explorer.models import Worker

Handler = Callable[[HttpRequest], HttpResponse]


def answer_health_checks(get_response: Handler) -> Handler:
    """Middleware, so that a probe needs neither HTTPS nor the public host name, and waits for no turn."""
    looking = threading.Lock()
    workers: int | None = None
    seen_at = float("-inf")

    def handle(request: HttpRequest) -> HttpResponse:
        nonlocal workers, seen_at
        if request.path != "/healthz":
            return get_response(request)
        asked_at = time.monotonic()
        with looking:  # probes that come together share one look, so a flood of them takes one connection
            if seen_at <= asked_at:
                workers, seen_at = _count_workers(), time.monotonic()
            if workers is None:
                return JsonResponse({"status": "the database cannot be reached"}, status=503)
            return JsonResponse({"status": "ok", "workers": workers})

    return handle


def _count_workers() -> int | None:
    try:
        return Worker.alive().count()
    except DatabaseError:
        return None
    finally:
        connection.close()
