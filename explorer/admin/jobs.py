"""Job rows are for looking at. They change only through the state changes that workers also use."""

from __future__ import annotations

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from ingest.models import Directory
from studies.models import Build


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    show_full_result_count = False
    list_display_links = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_control_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("ingest.change_dataset")


@admin.register(Build)
class BuildAdmin(ReadOnlyAdmin):
    list_display = ["dataset", "number", "provisional", "state", "shard_count", "finished_at", "reason"]
    list_filter = ["state", "dataset"]


@admin.register(Directory)
class DirectoryAdmin(ReadOnlyAdmin):
    list_display = ["source", "is_complete", "used_by"]
    actions = ["delete_unused"]

    @admin.display
    def used_by(self, directory: Directory) -> str:
        return ", ".join(dataset.name for dataset in directory.datasets.all())

    @admin.action(description="Delete the selected directories that no dataset uses", permissions=["control"])
    def delete_unused(self, request: HttpRequest, directories: QuerySet[Directory]) -> None:
        for directory in directories.filter(datasets=None, waiting_datasets=None):
            directory.delete()
