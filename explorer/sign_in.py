from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.urls import reverse
from sesame.utils import get_query_string

from ingest.errors import InputError

DEFAULT_PORT = 8000

_PORT_FILE = "port"


def sign_in_link(site: str) -> str:
    """A link that signs in as `admin` once. The account has no password until someone gives it one."""
    defaults = {"is_staff": True, "is_superuser": True, "password": make_password(None)}
    admin, _ = User.objects.get_or_create(username="admin", defaults=defaults)
    if not (admin.is_active and admin.is_staff):
        raise InputError(
            "The account admin is deactivated or no longer staff, so a link would not work. Sign in with another "
            "account's password, or make one with `crawl-atlas createsuperuser`."
        )
    return f"{site}{reverse('sign-in')}{get_query_string(admin)}"


def remember_port(port: int) -> None:
    (settings.ATLAS_HOME / _PORT_FILE).write_text(str(port))


def site_address(port: int | None = None) -> str:
    """As a command names it."""
    return settings.ATLAS_PUBLIC_URL or f"http://127.0.0.1:{port or _last_port()}"


def _last_port() -> int:
    """The one that `start` last listened on."""
    try:
        return int((settings.ATLAS_HOME / _PORT_FILE).read_text())
    except (OSError, ValueError):
        return DEFAULT_PORT
