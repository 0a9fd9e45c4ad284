"""The ways to real data and what each costs, as the home page and the admin offer them."""

from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from explorer.web import babel_import, import_buttons
from ingest.kinds.registry import all_kinds
from ingest.kinds.requests import Offer
from ingest.models import Dataset
from studies.pages.rights import may_write
from studies.pages.visits import is_staff

STATISTICS = Offer(
    "How much of each crawl is in your language, or in any other, from Common Crawl's own table. The dataset is "
    "public.",
    download="0.5 MB",
    time="A few seconds",
    command=f"import_statistics {import_buttons.STATISTICS_NAME} --public",
    button="Import language statistics",
)
BABEL = Offer(
    "Which languages linked to which in 2012, from the counts that Hannes Mühleisen published with his study of that "
    "name. The dataset is public.",
    download="20 kB",
    time="A few seconds",
    command=f"import_pairs {babel_import.NAME} --public {settings.ATLAS_BABEL_URL}",
    button="Import Babel 2012",
)


class Card(NamedTuple):
    title: str
    offer: Offer
    start_url: str  # for those who may start it
    result_url: str = ""  # if there is no need to
    has_form: bool = True  # otherwise the button itself starts it


def offers(request: HttpRequest) -> list[Card]:
    staff = bool(is_staff(request))

    def start_url(route: str, existing: Dataset | None = None) -> str:
        return reverse(route) if staff and may_write(request, existing) else ""

    cards = [
        Card(kind.request.title, kind.request.offer, start_url(f"admin:ingest_dataset_add_{name}"))
        for name, kind in all_kinds().items()
        if kind.request.offer
    ]
    statistics, babel = (
        import_buttons.find_statistics(sees_private=staff),
        babel_import.find_imported(sees_private=staff),
    )
    for title, offer, route, name, imported, page in (
        (
            "Languages since 2018",
            STATISTICS,
            "import-statistics",
            import_buttons.STATISTICS_NAME,
            statistics,
            "history",
        ),
        ("Babel 2012", BABEL, "import-babel", babel_import.NAME, babel, "languages"),
    ):
        existing = Dataset.objects.filter(name=name).first() if staff and not imported else None
        result_url = reverse(page, args=[imported.name]) if imported else ""
        cards.append(Card(title, offer, start_url(route, existing), result_url, has_form=False))
    return sorted(cards, key=lambda card: card.offer.place)
