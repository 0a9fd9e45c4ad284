from __future__ import annotations

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from explorer.admin.jobs import ReadOnlyAdmin
from ingest.models import Dataset, Shard
from ingest.shards import remove_shards
from studies.tables.wording import counted

_FILES_LISTED = 20


@admin.register(Shard)
class ShardAdmin(ReadOnlyAdmin):
    list_display = ["source", "dataset", "state", "pages", "attempts", "worker", "reason"]
    list_filter = ["state", "dataset"]
    list_select_related = ["dataset"]
    exclude = ["location", "marks"]
    search_fields = ["source"]
    actions = ["remove"]

    @admin.action(description="Remove the selected files from their datasets", permissions=["control"])
    def remove(self, request: HttpRequest, shards: QuerySet[Shard]) -> HttpResponse | None:
        """Reading a file can take hours, so this asks first."""
        if "confirmed" not in request.POST:
            title = f"Remove {counted(count := shards.count(), 'file')}?"
            context = {"title": title, "shards": shards[:_FILES_LISTED], "more": max(0, count - _FILES_LISTED)}
            return render(request, "admin/remove_files.html", self.admin_site.each_context(request) | context)
        datasets = list(Dataset.objects.filter(pk__in=shards.values("dataset")))
        self.message_user(request, f"Removed {counted(remove_shards(shards), 'file')}.")
        for dataset in datasets:
            self.log_change(request, dataset, "Removed files.")
        return None
