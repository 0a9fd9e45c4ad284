import pytest
from django.contrib.auth.models import Permission, User
from django.db.models import Q

from studies.versions.access import visible_datasets


@pytest.fixture
def staff_who_may(visitor, name):
    def sign_in(*verbs, models=("dataset", "shard", "build", "scalingrun", "directory")):
        user = User.objects.create(username=name, is_staff=True)
        codenames = [f"{verb}_{model}" for verb in verbs for model in models]
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        visitor.force_login(user)
        return visitor

    return sign_in


@pytest.fixture
def only_these(name, monkeypatch):
    """Leaves the home page and the search with the datasets that are named, and those of this test."""

    def keep(*names):
        def visible(sees_private):
            return visible_datasets(sees_private).filter(Q(name__in=names) | Q(name__startswith=name))

        for module in ("home", "candidates", "babel_import", "import_buttons"):
            monkeypatch.setattr(f"explorer.web.{module}.visible_datasets", visible)

    return keep
