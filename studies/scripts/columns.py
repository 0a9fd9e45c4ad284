"""The columns that several tables of the study share."""

from studies.scripts.top_lists import sites
from studies.tables.declaration import Column, Row, Subject, Unit

# What site-scripts takes for a cell that is empty.
NO_VERSION, OWN_DOMAIN = "none", "own"

LIBRARY = Column("library", Unit.TEXT, "The library or service.", subject="library")
CATEGORY = Column("category", Unit.TEXT, "What kind of thing it is.")
FILE = Column("file", Unit.TEXT, "The last segment of the script's path, in lower case.", subject="file")
HOST = Column("host", Unit.TEXT, "The script's host, with its www.", subject="script-host")
VERSION = Column(
    "version", Unit.TEXT, "The version. Empty if the URL states none that can be trusted.", blank="not stated"
)


def version_rows(row: Row) -> Subject:
    return sites(library=row["library"], version=row["version"] or NO_VERSION)
