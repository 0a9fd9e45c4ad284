"""Job rows are for looking at. They change only through the state changes that workers also use."""

from __future__ import annotations

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from explorer.admin.site import NamedList, site
from ingest.models import Dataset, Directory
from ingest.models.datasets import newest_and
from studies.tables.formatting import counted


class DatasetFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: Any, model_admin: Any) -> list[tuple[Any, Any]]:
        chosen = [key for key in self.lookup_val or () if key.isdecimal() and len(key) < 19]
        return list(newest_and(Q(pk__in=chosen), Dataset.objects.all()).values_list("pk", "name"))


class ReadOnlyAdmin(NamedList):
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


class ControlledList(ReadOnlyAdmin):
    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Whoever may act on its rows must be able to choose them."""
        return self.has_control_permission(request) or super().has_view_permission(request, obj)


@admin.register(Directory, site=site)
class DirectoryAdmin(ReadOnlyAdmin):
    title = "Language directories"
    description = "Each gives the languages of hosts that a dataset links to but did not read."
    list_display = ["source", "is_complete", "used_by"]
    actions = ["delete_unused"]

    @admin.display
    def used_by(self, directory: Directory) -> str:
        return ", ".join(dataset.name for dataset in directory.datasets.all())

    @admin.action(description="Delete the selected directories that no dataset uses", permissions=["control"])
    def delete_unused(self, request: HttpRequest, directories: QuerySet[Directory]) -> None:
        selected, unused = directories.count(), list(directories.filter(datasets=None, waiting_datasets=None))
        for directory in unused:
            directory.delete()
        kept = f" Kept {selected - len(unused):,} that a dataset uses or waits for." if selected > len(unused) else ""
        self.message_user(request, f"Deleted {counted(len(unused), 'directory', 'directories')}.{kept}")
