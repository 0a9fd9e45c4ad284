from __future__ import annotations

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from explorer.admin.jobs import ControlledList, DatasetFilter
from explorer.admin.site import site
from ingest.errors import InputError
from ingest.models import Dataset, Shard
from studies.tables.formatting import counted
from studies.versions.changes import remove_shards

_FILES_LISTED = 20


@admin.register(Shard, site=site)
class ShardAdmin(ControlledList):
    title = "Archive files"
    description = "The files of all datasets, and how the reading of each went."
    list_display = ["source", "folder", "dataset", "state", "pages", "reason", "attempts", "worker"]
    list_filter = ["state", ("dataset", DatasetFilter)]
    list_select_related = ["dataset"]
    exclude = ["location", "marks", "members", "sections"]
    search_fields = ["source"]
    actions = ["remove"]

    @admin.action(description="Remove the selected files from their datasets", permissions=["control"])
    def remove(self, request: HttpRequest, shards: QuerySet[Shard]) -> HttpResponse | None:
        """Reading a file can take hours, so this asks first."""
        if "confirmed" not in request.POST:
            title = f"Remove {counted(count := shards.count(), 'file')}?"
            context = {"shards": shards[:_FILES_LISTED], "more": max(0, count - _FILES_LISTED)}
            return self.render(request, "admin/remove_files.html", title, context)
        datasets = list(Dataset.objects.filter(pk__in=shards.values("dataset")))
        try:
            self.message_user(request, f"Removed {counted(remove_shards(shards), 'file')}.")
        except InputError as error:
            self.message_user(request, str(error), messages.ERROR)
            return None
        for dataset in datasets:
            self.log_change(request, dataset, "Removed files.")
        return None
