"""What the requests of several kinds share."""

from contextlib import suppress

from django import forms

from ingest.commoncrawl.catalogue import Catalogue
from ingest.declared import declare
from ingest.errors import InputError, at_field, refusal_at
from ingest.kinds.requests import Asking, Option, RequestForm
from ingest.models import Dataset

MAX_SEED = 10**15

CRAWL = Option(
    "--crawl",
    "Sample the files or sites of this crawl, or 'latest'. Several ids with commas, or years such as 2021..2025, make "
    "a dataset of each crawl, for a trend. With --webgraph or --census, the crawl of the languages.",
    metavar="ID",
)
FORMAT = Option("--kind", "wat (the default) is smaller; warc has whole pages.", choices=["wat", "warc"])
DETECTOR = Option("--detector", "By default fasttext.", choices=Dataset.Detector.values)
_SEED = Option("--seed", "Which sample to draw. By default 0.", metavar="S", type=int)


def crawl_field() -> str:
    form = forms.CharField(max_length=300, help_text="Common Crawl makes a new crawl of the web about once a month.")
    return declare("", form, option=CRAWL)


def seed_field(drawn: str) -> int | None:
    form = forms.IntegerField(required=False, initial=0, help_text=f"Any number. The same seed draws the same {drawn}.")
    return declare(None, form, option=_SEED)


def detector_field() -> str:
    form = forms.ChoiceField(
        choices=[("", "Default"), *Dataset.Detector.choices],
        required=False,
        label="Language detector",
        help_text="The program that tells the language of a whole page. The default is fastText.",
    )
    return declare("", form, option=DETECTOR)


def text_field(max_length: int, help_text: str, option: Option, label: str | None = None) -> str | None:
    """None if it is not given."""
    return declare(
        None, forms.CharField(required=False, max_length=max_length, label=label, help_text=help_text), option=option
    )


def offer_crawls(form: RequestForm, asking: Asking) -> None:
    """Makes the field `crawl` a list to choose from, if there is one."""
    try:
        crawls = [(one.id, f"{one.id} ({one.name.removesuffix(' Index')})") for one in asking.catalogue.crawls()]
    except InputError as error:
        form.offline, form.fields["crawl"].help_text = str(error), "Type a crawl's id."
        return
    with suppress(InputError):  # the estimate says what is wrong with the server
        form.initial.setdefault("crawl", form.data.get("crawl") or asking.catalogue.crawl_id("latest", "wat"))
    form.initial.setdefault("crawl", crawls[0][0])
    chosen = form.data.get("crawl") or form.initial["crawl"]
    unlisted = [(chosen, chosen)] if chosen and chosen not in dict(crawls) else []
    form.fields["crawl"].widget = forms.Select(choices=[*crawls, *unlisted])


def release_field(option: Option, label: str) -> str:
    form = forms.CharField(
        max_length=60, initial="latest", label=label, help_text="Each joins the links of three crawls."
    )
    return declare("latest", form, option=option)


def offer_releases(form: RequestForm, asking: Asking) -> None:
    """Makes the field `release` a list to choose from, if there is one."""
    with suppress(InputError):  # the estimate says why there is no list
        choices = [("latest", "The latest"), *((one.id, one.id) for one in asking.catalogue.releases())]
        form.fields["release"].widget = forms.Select(choices=choices)


@at_field("crawl")
def choose_crawl(catalogue: Catalogue, dataset: Dataset, asked: str, kind: str) -> str:
    """For a dataset, "latest" keeps the meaning it had, so that the same command resumes after a new crawl appears."""
    return catalogue.crawl_id((asked.lower() == "latest" and dataset.crawl) or asked, kind)


@at_field("seed")
def choose_seed(dataset: Dataset, crawl: str, seed: int | None) -> int:
    seed = (dataset.seed or 0) if seed is None else seed
    if abs(seed) > MAX_SEED:
        raise InputError(f"A seed can be at most {MAX_SEED:,}.")
    if dataset.crawl and (dataset.crawl, dataset.seed) != (crawl, seed):
        raise refusal_at(
            "seed" if dataset.crawl == crawl else "crawl",
            f"{dataset} samples {dataset.crawl} with seed {dataset.seed}. Another crawl or seed needs another name.",
        )
    return seed
