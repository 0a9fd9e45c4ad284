"""The ways to real data and what each costs, as the home page, a search and the admin offer them."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from explorer.web import babel_import, import_buttons
from explorer.web.import_buttons import STATISTICS_NAME, STATISTICS_TITLE
from ingest.kinds.offers import Offer, Question, Wait
from ingest.kinds.registry import all_kinds
from ingest.models import Dataset
from studies.pages.rights import may_write
from studies.pages.visits import is_staff

STATISTICS = Offer(
    "How much of each crawl is in your language, or in any other, from Common Crawl's own table. The dataset is "
    "public.",
    [Question.SIZES],
    Wait.SECONDS,
    download="0.5 MB",
    time="A few seconds",
    command=f"import_statistics {STATISTICS_NAME} --public",
    button="Import language statistics",
    finds={"language": ""},
)
BABEL = Offer(
    "Which languages linked to which in 2012, from the counts that Hannes Mühleisen published with his study of that "
    "name. The dataset is public.",
    [Question.LINKS],
    Wait.SECONDS,
    download="20 kB",
    time="A few seconds",
    command=f"import_pairs {babel_import.NAME} --public {settings.ATLAS_BABEL_URL}",
    button="Import Babel 2012",
)


class Way(NamedTuple):
    title: str
    offer: Offer
    start_url: str  # for those who may start it
    result_url: str = ""  # if there is no need to
    has_form: bool = True  # otherwise the button itself starts it


@dataclass(frozen=True)
class Ways:
    all: Sequence[Way]  # the quickest first

    def answering(self, question: Question) -> "Ways":
        return Ways([way for way in self.all if question in way.offer.questions])

    def finding(self, noun: str, key: str) -> "Ways":
        """Those still to be taken that would have the thing, each with a command that names it."""

        def tailored(way: Way) -> Way:
            command = way.offer.finds[noun].format(shlex.quote(key)) or way.offer.command
            return way._replace(offer=way.offer._replace(command=command))

        return Ways([tailored(way) for way in self.all if noun in way.offer.finds and not way.result_url])

    def by_wait(self) -> list[tuple[Wait, list[Way]]]:
        return [(wait, [way for way in self.all if way.offer.wait == wait]) for wait in Wait]

    def by_question(self) -> list[tuple[Question, "Ways"]]:
        return [(question, self.answering(question)) for question in Question]


def ways_to_data(request: HttpRequest) -> Ways:
    staff = bool(is_staff(request))

    def start_url(route: str, existing: Dataset | None = None) -> str:
        return reverse(route) if staff and may_write(request, existing) else ""

    def one_press(title: str, offer: Offer, route: str, name: str, imported: Dataset | None, page: str) -> Way:
        existing = Dataset.objects.filter(name=name).first() if staff and not imported else None
        result_url = reverse(page, args=[imported.name]) if imported else ""
        return Way(title, offer, start_url(route, existing), result_url, has_form=False)

    statistics = import_buttons.find_statistics(sees_private=staff)
    babel = babel_import.find_imported(sees_private=staff)
    ways = [
        one_press(STATISTICS_TITLE, STATISTICS, "import-statistics", STATISTICS_NAME, statistics, "history"),
        one_press(babel_import.TITLE, BABEL, "import-babel", babel_import.NAME, babel, "languages"),
        *(
            Way(kind.request.title, kind.request.offer, start_url(f"admin:ingest_dataset_add_{name}"))
            for name, kind in all_kinds().items()
            if kind.request.offer
        ),
    ]
    return Ways(sorted(ways, key=lambda way: (list(Wait).index(way.offer.wait), way.offer.place)))
