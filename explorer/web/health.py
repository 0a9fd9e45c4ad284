from collections.abc import Callable

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse

from explorer.models import Worker

Handler = Callable[[HttpRequest], HttpResponse]


def answer_health_checks(get_response: Handler) -> Handler:
    """Middleware, so that a probe needs neither HTTPS nor the public host name."""

    def handle(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return get_response(request)
        try:
            return JsonResponse({"status": "ok", "workers": Worker.alive().count()})
        except DatabaseError:
            return JsonResponse({"status": "the database cannot be reached"}, status=503)

    return handle
