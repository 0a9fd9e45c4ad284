"""The buttons that each make a public dataset of a published table, with no form."""

from django.contrib.admin.views.decorators import staff_member_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from ingest.errors import InputError
from ingest.kinds.requests import Request
from ingest.kinds.statistics.kind import fetched
from ingest.kinds.statistics.request import StatisticsRequest
from ingest.models import Dataset
from studies.pages.rights import NotAllowedError, check_may_write
from studies.pages.visits import as_page
from studies.versions.access import visible_datasets
from studies.versions.changes import asking_for, submit

STATISTICS_NAME, STATISTICS_TITLE = "language-statistics", "Languages since 2018"

_PATIENCE_SECONDS = 10


def import_once(
    request: HttpRequest, name: str, title: str, asked: Request, alike: QuerySet[Dataset], route: str
) -> HttpResponse:
    """A dataset that has the name must be among those `alike`. To import would replace any other, and publish it."""

    def guard(existing: Dataset | None) -> None:
        check_may_write(request, existing)
        if existing and not alike.all().contains(existing):
            raise InputError(f"Another dataset is named {name}. Import the counts with crawl-atlas {asked.command}.")

    try:
        guard(existing := Dataset.objects.filter(name=name).first())  # before the download, as well as under the lock
        if not existing:
            submit(asked, asking_for(name, True, _PATIENCE_SECONDS), guard).describe({"title": title})
    except NotAllowedError as error:
        return as_page(request, str(error), 403)
    return redirect(route, name)


def find_statistics(*, sees_private: bool) -> Dataset | None:
    return visible_datasets(sees_private).filter(pk__in=fetched()).order_by("pk").last()


@require_POST
@staff_member_required
def import_statistics(request: HttpRequest) -> HttpResponse:
    return import_once(request, STATISTICS_NAME, STATISTICS_TITLE, StatisticsRequest(), fetched(), "history")
