from typing import Any

from django.contrib import admin
from django.db.models import Q

from ingest.models import Dataset
from ingest.models.datasets import newest_and


class DatasetFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: Any, model_admin: Any) -> list[tuple[Any, Any]]:
        chosen = [key for key in self.lookup_val or () if key.isdecimal() and len(key) < 19]
        return list(newest_and(Q(pk__in=chosen), Dataset.objects.all()).values_list("pk", "name"))
