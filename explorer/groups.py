"""The two groups that a new staff colleague is put in. An operator's own changes to them are kept."""

from django.contrib.auth.models import Group, Permission

_VERBS = {"Viewers": ("view",), "Operators": ("view", "add", "change", "delete")}


def create_groups() -> None:
    ours = Permission.objects.filter(content_type__app_label__in=["ingest", "studies"])
    for name, verbs in _VERBS.items():
        group, is_new = Group.objects.get_or_create(name=name)
        if is_new:
            group.permissions.set([one for one in ours if one.codename.startswith(verbs)])
