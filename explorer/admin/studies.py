from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from explorer.admin.jobs import ReadOnlyAdmin
from explorer.admin.site import site
from ingest.jobs.model import JobQuerySet
from studies.models import ScalingRun


class AskerFilter(admin.SimpleListFilter):
    title = "who asked"
    parameter_name = "asker"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("visitors", "Only visitors"), ("staff", "Staff or a command")]

    def queryset(self, request: HttpRequest, studies: QuerySet[ScalingRun]) -> QuerySet[ScalingRun]:
        return studies.filter(endorsed_at__isnull=self.value() == "visitors") if self.value() else studies


@admin.register(ScalingRun, site=site)
class StudyAdmin(ReadOnlyAdmin):
    title = "Scaling studies"
    description = "Each measures how a dataset's graph of links grows with the number of files."
    list_display = ["__str__", "sizes", "repeats", "seed", "level", "asked_by", "finished_at", "state", "reason"]
    list_filter = ["state", AskerFilter]
    exclude = ["older_results"]
    list_select_related = ["build__dataset"]
    actions = ["cancel"]

    @admin.display
    def asked_by(self, study: ScalingRun) -> str:
        return "staff" if study.endorsed_at else "a visitor"

    @admin.action(description="Cancel the selected studies", permissions=["control"])
    def cancel(self, request: HttpRequest, studies: JobQuerySet[ScalingRun]) -> None:
        self.message_user(request, f"Cancelled {studies.cancel():,}.")

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return self.has_control_permission(request)

    def get_deleted_objects(self, objs: Sequence[ScalingRun] | QuerySet[ScalingRun], request: HttpRequest) -> Any:
        summaries = [f"{study}: its pinned URLs will end, and so will any citation or embed of it" for study in objs]
        return summaries, {"scaling studies": len(summaries)}, set(), []
