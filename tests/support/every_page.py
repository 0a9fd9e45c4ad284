"""Every address of the site, from its routes and its registry, so that a new page needs no new test."""

import re
from itertools import product
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from explorer.admin.site import site
from explorer.urls import dataset_patterns
from studies.registry import CHARTS, TABLES

_ONLY_POSTED_TO = {"cancel-study"}
_SEARCHES = {
    "library": {"having": "jQuery", "lacking": "React"},
    "file": {"having": "jquery.js", "lacking": "main.js"},
}


class Address(NamedTuple):
    route: str
    table: str | None  # the one that it shows or draws, if it is about one
    url: str


def dataset_addresses(name, version, arguments, parameters):
    """`arguments` has a value for each part of a path, and `parameters` those without which a page is a bare form."""
    choices = {part: [value] for part, value in arguments.items()} | {"table": TABLES, "chart": CHARTS}
    for pattern in (one for one in dataset_patterns if one.name not in _ONLY_POSTED_TO):
        parts = list(pattern.pattern.regex.groupindex)
        # A chart as a file is dear to make, and it is drawn for the page and for the embed.
        is_dear = pattern.name in ("image", "chart-file")
        picked = choices | ({"chart": ["chord"], "extension": ["svg"]} if is_dear else {})
        for chosen in product(*(picked[part] for part in parts)):
            path_parts = dict(zip(parts, chosen, strict=True))
            path = reverse(pattern.name, kwargs={"name": name, **path_parts})
            table = CHARTS[path_parts["chart"]].table if "chart" in parts else TABLES.get(path_parts.get("table"))
            values = parameters | _SEARCHES["file" if re.search(r"/files?\b", path) else "library"]
            if table:
                values = table.parameters.given_in(values)
            elif not path.endswith("/"):  # a file refuses what it does not take
                values = {}
            query = urlencode(values | ({"v": version} if version else {}))
            yield Address(pattern.name, table and table.name, f"{path}?{query}")


def admin_addresses():
    yield reverse("admin:index")
    yield from (
        reverse(f"admin:ingest_dataset_add{way}") for way in ("", "_sample", "_files", "_sites", "_graph", "_slice")
    )
    for model in site._registry:
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{route}_changelist")
        for key in model.objects.values_list("pk", flat=True):
            yield reverse(f"{route}_change", args=[key])
