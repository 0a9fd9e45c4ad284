"""Who may keep a file or an embed, and for how long."""

import hashlib
from collections.abc import Callable

from django.conf import settings
from django.http import HttpResponseBase
from django.utils.cache import get_conditional_response, patch_cache_control

from ingest import __version__
from studies.pages.visits import Visit
from studies.tables.basis import Basis

DAY = 24 * 3600

Respond = Callable[[], HttpResponseBase]  # is called only if the asker's copy is out of date


def etag_of(visit: Visit, content: object) -> str:
    """A file links to this site only once its readers can reach it."""
    identity = (
        __version__,
        visit.request.get_full_path(),
        visit.build.is_public and settings.ATLAS_PUBLIC_URL,
        content,
    )
    return f'"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}"'


def with_cache_headers(visit: Visit, basis: Basis, content: object, respond: Respond) -> HttpResponseBase:
    etag = etag_of(visit, content)
    response = get_conditional_response(visit.request, etag) or respond()
    response["ETag"] = f"W/{etag}" if "Content-Encoding" in response else etag
    if not basis.is_public():
        patch_cache_control(response, private=True, no_cache=True)
        return response
    response["Access-Control-Allow-Origin"] = "*"
    patch_cache_control(response, public=True, **({"max_age": DAY} if basis.is_permanent() else {"no_cache": True}))
    return response
