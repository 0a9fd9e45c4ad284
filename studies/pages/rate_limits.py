"""How often one address may do something costly. Counts live in the web process's memory."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.http import HttpRequest
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from ingest.errors import InputError

WINDOW_SECONDS = 60

_limiter = FixedWindowRateLimiter(MemoryStorage())


class TooManyRequestsError(InputError):
    pass


def limit(request: HttpRequest, action: str, per_minute: int) -> None:
    if not _limiter.hit(RateLimitItemPerSecond(per_minute, WINDOW_SECONDS), action, client_of(request)):
        raise TooManyRequestsError(f"There have been too many {action} from your address. Try again in a minute.")


def client_of(request: HttpRequest) -> str:
    """One IPv6 customer holds a whole /64."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return str(address)
