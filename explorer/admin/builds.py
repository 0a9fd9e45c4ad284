from __future__ import annotations

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse

from explorer.admin.jobs import ControlledList, DatasetFilter
from explorer.admin.site import site
from explorer.withdrawal import withdraw_version
from ingest.jobs.model import State
from studies.models import Build
from studies.tables.formatting import counted


@admin.register(Build, site=site)
class BuildAdmin(ControlledList):
    title = "Index builds"
    description = "Each counts a dataset's figures, and makes a new version of it."
    list_display = ["dataset", "number", "provisional", "state", "seen_by", "files", "finished_at", "reason"]
    list_filter = ["state", ("dataset", DatasetFilter)]
    exclude = ["older_manifest"]
    search_fields = ["dataset__name"]
    list_select_related = ["dataset"]
    actions = ["withdraw", "publish"]

    @admin.display(ordering="shard_count")
    def files(self, build: Build) -> int:
        return build.shard_count

    @admin.display
    def seen_by(self, build: Build) -> str:
        return "–" if build.state != State.DONE else "everyone" if build.is_public else "staff only"

    @admin.action(description="Withdraw the selected versions", permissions=["control"])
    def withdraw(self, request: HttpRequest, builds: QuerySet[Build]) -> HttpResponse | None:
        """It cannot be undone, so this asks first."""
        versions = _versions(builds).annotate(study_count=Count("runs")).order_by("dataset__name", "number")
        if not versions:
            self.message_user(request, "None of those is a version that could be withdrawn.", messages.WARNING)
        elif "confirmed" not in request.POST:
            title = f"Withdraw {counted(len(versions), 'version')}?"
            return self.render(request, "admin/withdraw.html", title, {"versions": versions})
        for build in versions:
            self.message_user(request, withdraw_version(build.dataset, build.number or 0))
            self.log_change(request, build.dataset, f"Withdrew version {build.number}.")
        return None

    @admin.action(description="Let everyone see the selected versions of public datasets", permissions=["control"])
    def publish(self, request: HttpRequest, builds: QuerySet[Build]) -> None:
        versions = list(_versions(builds).filter(dataset__public=True, withheld=True))
        Build.objects.filter(pk__in=[build.pk for build in versions]).update(withheld=False)
        for build in versions:
            self.log_change(request, build.dataset, f"Published version {build.number}.")
        self.message_user(request, f"Everyone can now see {counted(len(versions), 'more version')}.")


def _versions(builds: QuerySet[Build]) -> QuerySet[Build]:
    return builds.filter(state=State.DONE, provisional=False)
