"""What every template is given."""

from django.http import HttpRequest

from explorer.fleet.status import why_waiting


def fleet_status(request: HttpRequest) -> dict[str, object]:
    """A function, so that only a page which shows it asks."""
    return {"why_waiting": why_waiting}
