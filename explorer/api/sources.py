"""What `crawl_atlas.open` is given: a dataset's name, or a pack's path or URL."""

import errno
import os
import re
from pathlib import Path

from django.conf import settings

from explorer.database import migrate
from explorer.home import home_folder
from ingest.errors import InputError
from ingest.formats.dataset_names import NAME_PATTERN
from ingest.formats.pack_files import EXTENSION
from studies.builds.errors import NotFoundError
from studies.builds.reader import OpenBuild
from studies.packs.reader import open_pack
from studies.pages.arguments import open_mentioned

_MENTION = re.compile(rf"{NAME_PATTERN}(@[^./]*)?")


def open_source(source: str | os.PathLike[str]) -> OpenBuild:
    if not isinstance(source, str | os.PathLike) or not source or "\0" in os.fspath(source):
        raise InputError("Give a dataset's name, as web or web@3, or a pack's path or URL.")
    if isinstance(source, str) and "://" in source:
        from explorer.api.download import open_download  # slow to import

        return open_download(source)
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's own fails on a ~ that is no user's
    if isinstance(source, str) and _MENTION.fullmatch(source):
        if source.endswith(EXTENSION) and path.is_file():
            return open_pack(path)
        try:
            return open_installed(source)
        except NotFoundError:
            if not (source.endswith(EXTENSION) or path.is_file()):
                raise
    return open_pack(path)


def open_installed(mentioned: str) -> OpenBuild:
    """Whoever can read the home sees what is private, as with a command."""
    try:
        _require_home(mentioned.partition("@")[0])
        migrate()
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EROFS):
            raise
        raise InputError(f"ATLAS_HOME ({settings.ATLAS_HOME}) cannot be used: {error.strerror}.") from None
    build = open_mentioned(mentioned, sees_private=True)
    build.manifest  # noqa: B018 - one that has no index yet says so now
    return build


def _require_home(name: str) -> None:
    """Before anything touches the database, which would make one."""
    if hasattr(settings, "ATLAS_IN_A_SCRIPT") and home_folder() != settings.ATLAS_HOME:
        raise InputError(
            f"ATLAS_HOME was {settings.ATLAS_HOME} when crawl_atlas was first used, and cannot change. Restart Python."
        )
    database = settings.DATABASES["default"]
    if "sqlite" in database["ENGINE"] and not database["NAME"].exists():
        raise NotFoundError(
            f"There is no dataset named {name}: Crawl Atlas has no home in {settings.ATLAS_HOME}. Set ATLAS_HOME "
            "before Python starts, or give a pack's path or URL."
        )
