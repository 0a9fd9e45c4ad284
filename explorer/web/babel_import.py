"""The button that imports the published counts of Babel 2012."""

from contextlib import suppress
from typing import cast

from django.conf import settings
from django.contrib.admin.views.decorators import staff_member_required
from django.core.cache import cache
from django.db.models import Count, Max, Sum
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from explorer.web.import_buttons import import_once
from ingest.kinds.pairs import babel
from ingest.kinds.pairs.kind import imports
from ingest.kinds.pairs.request import PairsRequest
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.builds.errors import LostFileError, NotFoundError, NotInDataError
from studies.builds.reader import readable_manifest
from studies.tables.description import publication_of
from studies.versions.access import open_build, visible_builds, visible_datasets

NAME, TITLE = "babel-2012", "Babel 2012"


def find_imported(*, sees_private: bool) -> Dataset | None:
    """The dataset that has the counts, or that the button made and that is not indexed yet."""
    visible = visible_datasets(sees_private)
    for name in visible.filter(name__in=_with_the_papers_total()).values_list("name", flat=True):
        with suppress(NotFoundError, NotInDataError, LostFileError):
            if publication_of(build := open_build(name, sees_private=sees_private)):
                return build.dataset
    return visible.filter(name=NAME, pk__in=imports(Source(settings.ATLAS_BABEL_URL).name)).first()


def _with_the_papers_total() -> list[str]:
    """Asking reads the manifest of every import, so the answer is kept until there are other builds."""
    builds = visible_builds(True)
    state = builds.aggregate(count=Count("pk"), total=Sum("pk"), last=Max("pk"))
    imported = builds.filter(dataset__in=imports())
    names = (name for name, folder in imported.values_list("dataset__name", "folder") if _has_the_total(folder))
    key = "babel-{count}-{total}-{last}".format(**state)
    return cast("list[str]", cache.get_or_set(key, lambda: sorted(set(names)), timeout=None))


def _has_the_total(folder: str) -> bool:
    manifest = readable_manifest(folder)
    return manifest is not None and manifest.facts["pairs"] == babel.ALL_PAIRS


@require_POST
@staff_member_required
def import_babel(request: HttpRequest) -> HttpResponse:
    source = Source(settings.ATLAS_BABEL_URL)
    return import_once(request, NAME, TITLE, PairsRequest(source.location), imports(source.name), "languages")
