"""What crawlers are asked to read: each dataset's own pages, with no filter and no download."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from explorer.exports.images import IMAGE_FORMATS
from explorer.web.caching import DAY
from studies.languages.limits import THIN_DOMAINS

# Each fetches the one page that somebody shared, filters and all, and its image.
_PREVIEWERS = ("Twitterbot", "facebookexternalhit", "LinkedInBot", "Slackbot", "Discordbot")
_FOR_STAFF = ("/admin/", "/sign-in/")
_FILES = ("csv", "json", "parquet", "html", "graphml", "zip", *IMAGE_FORMATS)
_KEPT_OUT = (
    "/*?",
    *(f"/d/*/*.{extension}$" for extension in _FILES),
    "/d/*/embed$",
    "/d/*/d3graph$",
    "/d/*/suggestions$",
    "/d/*/domains/*/",  # there may be millions
    "/d/*/languages/*/*/",
)
# The longest rule that matches wins. These three open only with a parameter.
_OPENING_FILTERS = ("same=0", "same=1", f"same=0&min_domains={THIN_DOMAINS}")
_LET_IN = (
    "/datasets/?page=",
    *(f"/d/*/{page}/?{filters}$" for page in ("languages", "suffixes") for filters in _OPENING_FILTERS),
)


@require_safe
@cache_control(public=True, max_age=DAY)
def robots(request: HttpRequest) -> HttpResponse:
    lines = [
        *(f"User-agent: {name}" for name in _PREVIEWERS),
        *(f"Disallow: {path}" for path in _FOR_STAFF),
        "",
        "User-agent: *",
        *(f"Allow: {path}" for path in _LET_IN),
        *(f"Disallow: {path}" for path in (*_FOR_STAFF, *_KEPT_OUT)),
    ]
    return HttpResponse("\n".join(lines) + "\n", "text/plain; charset=utf-8")
