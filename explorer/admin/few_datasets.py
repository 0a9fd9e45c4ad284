"""A choice of dataset offers the newest, since there may be thousands. Any other is chosen on its own page."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet

from ingest.models import Dataset

_OFFERED = 20


def newest_and(chosen: Q, datasets: QuerySet[Dataset]) -> QuerySet[Dataset]:
    return datasets.filter(chosen | Q(pk__in=datasets.order_by("-pk").values("pk")[:_OFFERED]))


class DatasetFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: Any, model_admin: Any) -> list[tuple[Any, Any]]:
        chosen = [key for key in self.lookup_val or () if key.isdecimal() and len(key) < 19]
        return list(newest_and(Q(pk__in=chosen), Dataset.objects.all()).values_list("pk", "name"))
