from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.urls import reverse
from sesame.utils import get_query_string


def sign_in_link(site: str) -> str:
    """A link that signs in as `admin` once. The account has no password until someone gives it one."""
    defaults = {"is_staff": True, "is_superuser": True, "password": make_password(None)}
    admin, _ = User.objects.get_or_create(username="admin", defaults=defaults)
    return f"{site}{reverse('sign-in')}{get_query_string(admin)}"
