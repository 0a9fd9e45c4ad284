"""Who may keep a file or an embed, and for how long."""

import hashlib
from collections.abc import Callable

from django.http import HttpResponseBase
from django.utils.cache import get_conditional_response, patch_cache_control

from ingest import __version__
from studies.pages.citation import footer
from studies.pages.visits import Visit
from studies.tables.basis import Basis
from studies.tables.selection import Selection

DAY = 24 * 3600

Respond = Callable[[str], HttpResponseBase]  # it gets the ETag, and is called only if the asker's copy is out of date


def cacheable(visit: Visit, selection: Selection, respond: Respond) -> HttpResponseBase:
    caption = footer(selection) if selection.build.exists else []
    return with_cache_headers(visit, selection.basis, (selection.fingerprint(), caption), respond)


def with_cache_headers(visit: Visit, basis: Basis, content: object, respond: Respond) -> HttpResponseBase:
    identity = (__version__, visit.request.get_full_path(), content)
    etag = f'"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}"'
    response = get_conditional_response(visit.request, etag) or respond(etag)
    response["ETag"] = f"W/{etag}" if "Content-Encoding" in response else etag
    if not basis.is_public():
        patch_cache_control(response, private=True, no_cache=True)
        return response
    response["Access-Control-Allow-Origin"] = "*"
    patch_cache_control(response, public=True, **({"max_age": DAY} if basis.is_permanent() else {"no_cache": True}))
    return response
