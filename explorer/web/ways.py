"""The ways to real data and what each costs, as the home page and the admin offer them."""

from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from explorer.web import babel_import
from ingest.models import Dataset
from studies.pages.rights import may_write
from studies.pages.visits import is_staff


class Way(NamedTuple):
    title: str
    answers: str
    download: str
    time: str
    command: str  # after `crawl-atlas`
    button: str
    route: str
    has_form: bool = True  # otherwise the button itself starts it


class Offer(NamedTuple):
    way: Way
    start_url: str = ""  # for those who may start it
    result_url: str = ""  # if there is no need to


SAMPLE = Way(
    "A quick sample",
    "Which languages link to which, how the graph of links grows, and which JavaScript sites load, from a few random "
    "files of the latest crawl.",
    download="About 1 GB",
    time="A few minutes",
    command="ingest sample --crawl latest --files 4 --public",
    button="Take a sample",
    route="admin:ingest_dataset_add_sample",
)
SITES = Way(
    "My language or my sites",
    "Whom they link to and which JavaScript they load, from a few pages of each site in a language, under an ending "
    "such as gov.uk, or on your list.",
    download="About 0.5 GB for 1,000 sites, and 1 GB more to know their languages",
    time="About 40 minutes, and 30 more for the languages",
    command="ingest welsh --crawl latest --language Welsh",
    button="Choose sites",
    route="admin:ingest_dataset_add_sites",
)
WEB = Way(
    "The whole web",
    "The links between all languages, and between endings such as .de and .fr, over every site that Common Crawl saw.",
    download="15 to 60 GB. For a while it needs twice that in disk, and 6 to 9 GB of memory",
    time="One to three hours",
    command="ingest web --webgraph latest --public",
    button="Count the whole web",
    route="admin:ingest_dataset_add_graph",
)
FILES = Way(
    "My own files",
    "All that a sample answers, for web archives that you have: WARC, WACZ, WAT or ARC files.",
    download="Only a language model of 1 MB",
    time="A minute or two for each GB",
    command="ingest mine archives/",
    button="Choose files",
    route="admin:ingest_dataset_add_files",
)
BABEL = Way(
    "Babel 2012",
    "Which languages linked to which in 2012, from the counts that Hannes Mühleisen published with his study of that "
    "name. The dataset is public.",
    download="20 kB",
    time="A few seconds",
    command=f"import_pairs {babel_import.NAME} --public {settings.ATLAS_BABEL_URL}",
    button="Import Babel 2012",
    route="import-babel",
    has_form=False,
)
WAYS = (SAMPLE, SITES, WEB, FILES, BABEL)


def offers(request: HttpRequest) -> list[Offer]:
    staff = bool(is_staff(request))
    imported = babel_import.find_imported(sees_private=staff)

    def offer(way: Way) -> Offer:
        if way is BABEL and imported:
            return Offer(way, result_url=reverse("languages", args=[imported.name]))
        existing = Dataset.objects.filter(name=babel_import.NAME).first() if staff and way is BABEL else None
        return Offer(way, reverse(way.route) if staff and may_write(request, existing) else "")

    return [offer(way) for way in WAYS]
