import pytest
from django.contrib.auth.models import Permission, User


@pytest.fixture
def staff_who_may(visitor, name):
    def sign_in(*verbs, models=("dataset", "shard", "build", "scalingrun", "directory")):
        user = User.objects.create(username=name, is_staff=True)
        codenames = [f"{verb}_{model}" for verb in verbs for model in models]
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        visitor.force_login(user)
        return visitor

    return sign_in
