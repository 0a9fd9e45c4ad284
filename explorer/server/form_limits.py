"""What someone is told whose form is larger than the site takes."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.views import defaults

from ingest.formats.site_lists import MAX_SITES
from studies.pages.visits import as_page

MOST_BYTES: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
TOO_LARGE = (
    f"A form may hold {MOST_BYTES // 2**20} MB, and this one holds more. A list may have up to "
    f"{MAX_SITES:,} domains. If yours has no more, keep only that column, or give it to the command with --domains. "
    "A larger pack goes into the import folder, or is given by its address."
)
_TOO_MANY = (
    f"A form may hold {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} values and {settings.DATA_UPLOAD_MAX_NUMBER_FILES} "
    "uploads, and this one holds more. Choose fewer at a time."
)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return as_page(request, TOO_LARGE, 413)
    if isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        return as_page(request, _TOO_MANY, 413)
    return defaults.bad_request(request, exception)
