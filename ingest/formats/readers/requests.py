"""Why a capture was fetched. Its request says so, in a record that some crawlers write before it and others after."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from ingest.formats.page import Skip

_Item = TypeVar("_Item")

MOST_WAITING = 64  # requests, as a crawler with that many connections leaves them


class Part(NamedTuple):
    """A request or a capture, as one half of an exchange."""

    is_request: bool
    url: str
    record_id: str
    concurrent_to: str
    objection: Skip | None  # to counting the capture as a page

    def goes_with(self, other: "Part") -> bool:
        if not (self.concurrent_to or other.concurrent_to):
            return self.url == other.url
        ids = {self.record_id, self.concurrent_to} & {other.record_id, other.concurrent_to}
        return any(ids)


def objection_to_request(method: str, headers: Mapping[str, str]) -> Skip | None:
    if method.isalpha() and method.upper() not in ("GET", "POST"):
        return Skip.METHOD
    destination = headers.get("sec-fetch-dest", "").lower()
    # A service worker that passes a visit on leaves its destination empty.
    is_visit = destination in ("", "document") or (destination, headers.get("sec-fetch-mode")) == ("empty", "navigate")
    is_by_script = headers.get("x-requested-with", "").lower() == "xmlhttprequest"
    return Skip.EMBEDDED if is_by_script or not is_visit else None


def objection_to_resource_type(written: str) -> Skip | None:
    """Browsers call a frame a document too, so only its request gives it away."""
    return None if written.lower() in ("", "document", "main_frame") else Skip.EMBEDDED


def with_objections(
    records: Iterable[tuple[Part | None, _Item]], earlier: Iterable[Part] = ()
) -> Iterator[tuple[_Item, Skip | None]]:
    """Captures keep their order. One whose request has not come yet waits for it until the next capture."""
    requests: deque[Part] = deque(earlier, MOST_WAITING)
    held: tuple[Part, _Item] | None = None
    for part, item in records:
        if part is None or part.is_request:
            yield item, None
            if part and held and part.goes_with(held[0]):
                yield held[1], part.objection or held[0].objection
                held = None
            elif part:
                requests.append(part)
            continue
        if held:
            yield held[1], held[0].objection
        held = part, item
        if requests and (request := next(filter(part.goes_with, reversed(requests)), None)):
            requests.remove(request)
            yield item, request.objection or part.objection
            held = None
    if held:
        yield held[1], held[0].objection
