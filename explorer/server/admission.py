"""Middleware that makes a request wait for its turn, and drops it when its visitor hangs up."""

from collections.abc import Callable

from csp.middleware import CSPMiddleware
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from explorer.server.turns import Turns
from studies.pages.rate_limits import client_of
from studies.pages.visits import answering_errors, as_page, as_text
from studies.tables.checkpoints import Abandoned, current_asker

Handler = Callable[[HttpRequest], HttpResponseBase]

TURNS_KEY = "atlas.turns"


def admit_in_turn(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        turns: Turns | None = request.META.get(TURNS_KEY)
        if turns is None:  # not from our server
            return get_response(request)
        # Whoever presses a button and closes the page still wants the change, and not half of it.
        only_reads = request.method in ("GET", "HEAD")
        has_left = request.META["waitress.client_disconnected"] if only_reads else lambda: False
        try:
            with turns.taking(client_of(request), has_left), connection.execute_wrapper(_at_a_checkpoint):
                return get_response(request)
        except Abandoned:
            return HttpResponse(status=499)  # which reaches nobody

    return answering_errors(handle, _refuse)


def _at_a_checkpoint(execute: Callable[..., object], *arguments: object) -> object:
    if not connection.in_atomic_block:  # a pause there would hold the database's locks
        current_asker.get().checkpoint()
    return execute(*arguments)


def _refuse(request: HttpRequest, message: str, status: int) -> HttpResponse:
    refuse = as_page if request.path.endswith("/") else as_text
    response: HttpResponse = CSPMiddleware(lambda _: refuse(request, message, status))(request)
    return response
