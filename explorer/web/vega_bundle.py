from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from explorer.exports.vega_bundle import bundle
from explorer.web.caching import DAY


@require_safe
@cache_control(public=True, max_age=DAY)
def vega_bundle(request: HttpRequest) -> HttpResponse:
    return HttpResponse(bundle(), "text/javascript; charset=utf-8")
