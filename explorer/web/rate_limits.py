"""How often one address may do something costly. Counts live in the web process's memory."""

import threading
import time
from collections import Counter
from ipaddress import IPv6Address, ip_address, ip_network

from django.http import HttpRequest

from ingest.errors import InputError

WINDOW_SECONDS = 60

_lock = threading.Lock()
_counts: dict[int, Counter[tuple[str, str]]] = {}


class TooManyRequestsError(InputError):
    pass


def limit(request: HttpRequest, action: str, per_minute: int) -> None:
    window, key = int(time.monotonic() // WINDOW_SECONDS), (action, _client(request))
    with _lock:
        if window not in _counts:
            _counts.clear()
        counts = _counts.setdefault(window, Counter())
        counts[key] += 1
        if counts[key] > per_minute:
            raise TooManyRequestsError(f"There have been too many {action} from your address. Try again in a minute.")


def _client(request: HttpRequest) -> str:
    """One IPv6 customer holds a whole /64."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return str(address)
