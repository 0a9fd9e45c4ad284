"""What crawlers are asked to read: each dataset's own pages, with no filter and no download."""

from itertools import chain

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from explorer.exports.files import downloads
from explorer.web.caching import DAY
from studies.charts.vega import IMAGE_FORMATS
from studies.pages.declaration import all_pages

# Each fetches the one page that somebody shared, filters and all, and its image.
_PREVIEWERS = ("Twitterbot", "facebookexternalhit", "LinkedInBot", "Slackbot", "Discordbot")
_FOR_STAFF = ("/admin/", "/sign-in/")
_FILES = ("csv", "json", "parquet", "html", *IMAGE_FORMATS, *(name.rpartition(".")[2] for name in downloads()))
_OF_DATASETS = (*(f"*.{extension}$" for extension in _FILES), "embed$", "suggestions$")
_KEPT_OUT = ("/*?", *(f"/d/*/{path}" for path in chain(_OF_DATASETS, *(pages.not_for_robots for pages in all_pages()))))
# The longest rule that matches wins.
_LET_IN = ("/datasets/?page=", *(f"/d/*/{path}" for pages in all_pages() for path in pages.for_robots))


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
