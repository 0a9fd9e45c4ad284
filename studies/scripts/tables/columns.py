"""The columns that several tables of the study share."""

from studies.scripts.needs import HAS_DEFERRED, HAS_GENERATORS, HAS_IMPLIED, HAS_LOADS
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
    "The version that the script's address or the page's markup states. Empty if there is none that can be trusted.",
    blank="not stated",
)
SCRIPT_WAYS = {"tag": "a script tag", "deferred": "a deferred script", "inline": "inline code"}
WAY_NEEDS = {"deferred": HAS_DEFERRED, "inline": HAS_LOADS, "markup": HAS_GENERATORS, "implied": HAS_IMPLIED}
WAY = Column(
    "how",
    Unit.TEXT,
    "How the page loads it: by a script tag, by a deferred script that waits for consent or idle time, or by code "
    "that is written into the page. Or else the page carries its markup, or it is implied by a library that needs it.",
    label="known from",
    words={how: way.removeprefix("a ") for how, way in SCRIPT_WAYS.items()}
    | {"markup": "markup", "implied": "another library"},
)


def version_rows(row: Row) -> Subject:
    return sites(library=row["library"], version=row["version"] or NO_VERSION)
