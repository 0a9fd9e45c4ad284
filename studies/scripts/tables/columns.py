"""The columns that several tables of the study share."""

from studies.scripts.needs import HAS_DEFERRED, HAS_LOADS
from studies.scripts.tables.top_lists import sites
from studies.tables.declaration import Column, Row, Subject, Unit

# What site-scripts takes for a cell that is empty.
NO_VERSION, OWN_DOMAIN = "none", "own"

LIBRARY = Column("library", Unit.TEXT, "The library or service.", subject="library")
CATEGORY = Column("category", Unit.TEXT, "What kind of library or service it is.")
FILE = Column("file", Unit.TEXT, "The script's file name, in lower case.", subject="file")
HOST = Column("host", Unit.TEXT, "The host that serves the script.", subject="script-host")
VERSION = Column(
    "version",
    Unit.TEXT,
    "The version that the script's address states. Empty if it states none that can be trusted.",
    blank="not stated",
)
WAYS = {"tag": "a script tag", "deferred": "a deferred script", "inline": "inline code"}
WAY_NEEDS = {"deferred": HAS_DEFERRED, "inline": HAS_LOADS}
WAY = Column(
    "how",
    Unit.TEXT,
    "How the page loads it: by a script tag, by a deferred script that waits for consent or idle time, or by code "
    "that is written into the page.",
    label="loaded by",
    words={how: way.removeprefix("a ") for how, way in WAYS.items()},
)


def version_rows(row: Row) -> Subject:
    return sites(library=row["library"], version=row["version"] or NO_VERSION)
