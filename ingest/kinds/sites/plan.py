"""Which sites are asked for, and what they will cost."""

from typing import TYPE_CHECKING

import msgspec
from django.conf import settings
from django.template.defaultfilters import capfirst, filesizeformat

from ingest.commoncrawl import columnar_index
from ingest.commoncrawl.catalogue import Catalogue, is_arc_crawl
from ingest.commoncrawl.columnar_index import DirectoryCost
from ingest.commoncrawl.costs import UNPACED_REQUEST_SECONDS, describe_duration, download_seconds, request_interval
from ingest.commoncrawl.ranks import fetch_ranks
from ingest.datasets.language_model import choose_detector
from ingest.datasets.shards import read_again
from ingest.errors import InputError, at_field, refusal_at
from ingest.formats.criteria import Criteria
from ingest.formats.language.codes import MIXED, UNKNOWN
from ingest.formats.plurals import counted
from ingest.formats.site_lists import MAX_SITES
from ingest.jobs.model import State
from ingest.kinds.crawl_series import member_name
from ingest.kinds.fields import choose_crawl, choose_seed
from ingest.kinds.requests import Asking, Effort, Plan
from ingest.kinds.sites.candidates import MAX_SCANNED_BLOCKS, enclosing_sites
from ingest.kinds.sites.cdx_index import has_block_list, index_location
from ingest.models import Dataset, KeptColumns, SiteChoice, StoredRanks
from ingest.recipes.dates import month_of_crawls

if TYPE_CHECKING:
    from ingest.kinds.sites.request import SitesRequest

DEFAULT_SITES, DEFAULT_PAGES_PER_SITE = 1000, 3
MAX_PAGES_PER_SITE = 100
HOME_FIRST = " (the home page first)"

# Means, from Common Crawl's own files.
_BLOCK_BYTES, _RECORD_BYTES, _CLUSTER_INDEX_BYTES = 230_000, 35_000, 125_000_000
_BLOCKS_A_LOOK_UP = 1.2
_MIRRORED_RECORD_SECONDS = 0.25  # to resolve its file, and to fetch it


def cost_of_reading(sites: int, pages_per_site: int, *, is_mirrored: bool) -> tuple[float, float]:
    """The bytes, and the seconds that the requests alone take."""
    size, each = pages_per_site * _RECORD_BYTES + _BLOCKS_A_LOOK_UP * _BLOCK_BYTES, request_interval()
    if is_mirrored:  # the two servers work at the same time
        return sites * size, sites * max(_BLOCKS_A_LOOK_UP * each, pages_per_site * _MIRRORED_RECORD_SECONDS)
    return sites * size, sites * (pages_per_site + 1) * max(each, UNPACED_REQUEST_SECONDS)


class SitePlan(Plan):
    """What is left open is as the dataset has it, if it exists."""

    def __init__(self, request: "SitesRequest", asking: Asking) -> None:
        if request.kind == Dataset.Format.WAT:
            raise InputError("WAT files have no index, so chosen sites are read as whole pages.")
        if request.sites is not None and request.top is not None:
            raise refusal_at("top", "Give a number of sites to draw, or of the best ranked, but not both.")
        sites = request.sites if request.top is None else request.top
        self._request, self._asking, pages_per_site = request, asking, request.pages_per_site
        self.criteria = criteria = Criteria.typed(request.language, request.suffix, request.domains)
        dataset, catalogue = asking.find_dataset(), asking.catalogue
        choice = dataset.site_choice if dataset.pk and dataset.sites.exists() else None
        dataset = dataset if choice else Dataset(name=dataset.name)  # until sites are drawn, all may change
        self.crawl = crawl = choose_crawl(catalogue, dataset, request.crawl or "latest", "cc-index")
        _check_request(crawl, criteria, sites, pages_per_site)
        self._ranks = choice.ranked_by if choice else None
        self.is_ranked = request.top is not None or bool(self._ranks and request.sites is None)
        if request.release and not self.is_ranked:
            raise refusal_at(
                "release", "A release only ranks sites, so say how many of the best ranked to choose, as with --top."
            )
        self._release = _release_meant(catalogue, request.release or "", self._ranks)

        listed, kept = len(criteria.domains), choice.sites if choice else 0
        is_whole_list = listed and (not choice or kept == len(choice.criteria["domains"]))
        self.sites = min(max(sites or (listed if is_whole_list else kept or DEFAULT_SITES), kept), listed or MAX_SITES)
        self.pages_per_site = pages_per_site or (choice.pages_per_site if choice else DEFAULT_PAGES_PER_SITE)
        self.home_page = request.home_page or bool(choice and choice.home_page)
        self.drawn_from = request.drawn_from
        self.seed = choose_seed(dataset, crawl, request.seed)
        self.index_location = index_location(catalogue, crawl)
        self.sites_left = _sites_left(choice, criteria, self.sites) if choice else self.sites  # at most
        self._directory = _directory_cost(catalogue, crawl, self.needs_directory)
        self._is_mirrored = self.sites_left > 0 and catalogue.has_mirrored_records(crawl)
        if choice:
            self._check_extends(choice)

    @property
    def needs_directory(self) -> bool:
        """A suffix may turn out to need it too."""
        return bool(self.criteria.language) or not (self.criteria or self.drawn_from or self.is_ranked)

    def _describe(self) -> str:
        which = "best-ranked " * self.is_ranked + "listed " * bool(self.criteria.domains)
        sites = counted(self.sites, f"{which}site")
        each = (
            "" if self.sites == 1 else "each of " if self.criteria.domains and not self.is_ranked else "each of up to "
        )
        pages = capfirst(self.criteria.up_to(self.pages_per_site)) + HOME_FIRST * self.home_page
        return f"{pages} from {each}{sites} of {self.crawl}."

    def _reading(self) -> tuple[int, float, float]:
        """The requests, bytes and seconds of the sites that are left."""
        size, seconds = cost_of_reading(self.sites_left, self.pages_per_site, is_mirrored=self._is_mirrored)
        return self.sites_left * (self.pages_per_site + 1), size, max(seconds, download_seconds(size))

    def _servers(self) -> list[str]:
        if self._is_mirrored:
            return ["The pages come from Common Crawl's mirror, and the index from Common Crawl itself."]
        lack = f"The mirror does not serve {self.crawl} now, so the pages come from Common Crawl itself."
        return [lack] if settings.ATLAS_CC_MIRROR and self.sites_left else []

    def effort(self) -> Effort:
        _, size, seconds = self._reading()
        how = "chosen" if self.is_ranked else "drawn"
        remarks = [f"The sites are {how} once, from {self.drawn_from or self.crawl}, and are the same in each."]
        downloads = 0.0
        if self.sites_left and not has_block_list(self.crawl):
            downloads += _CLUSTER_INDEX_BYTES
            remarks.append(f"That includes about {filesizeformat(downloads)} for each new list of index blocks.")
        if self.sites_left and self.needs_directory and self._directory:
            size, seconds = size + self._directory.size, seconds + self._directory.seconds
            whose = "each crawl" if self.criteria.language else self.crawl
            remarks.append(f"That includes the directory of {whose}, which has the language of every host.")
        if self.is_ranked:
            remarks += self._cost_of_ranks()
        elif self.sites_left and not (self.needs_directory or self.criteria.domains or self.drawn_from):
            remarks += [f"That leaves out finding the sites. {line}" for line in self._cost_of_finding_sites()]
        return Effort(
            self._describe(), size + downloads, seconds + download_seconds(downloads), [*remarks, *self._servers()]
        )

    def cost(self) -> list[str]:
        lines = [self._describe()]
        if not self.sites_left:
            return [*lines, "They have been read."]
        requests, size, seconds = self._reading()
        lines.append(
            f"Expect up to about {counted(requests, 'request')}, {filesizeformat(size)} "
            f"and {describe_duration(seconds)}."
        )
        if not has_block_list(self.crawl):
            once = filesizeformat(_CLUSTER_INDEX_BYTES)
            lines.append(f"The crawl's list of index blocks is downloaded first, once: about {once}.")
        return [*lines, *self._servers(), *self._cost_of_ranks(), *self._cost_of_finding_sites()]

    def _cost_of_ranks(self) -> list[str]:
        if not self.is_ranked or self._ranks or self.drawn_from:
            return []
        release = {"": f"the release nearest to {self.crawl}", "latest": "the latest release"}.get(self._release)
        return [f"The ranks are the top million of {release or self._release}, which is downloaded once: about 30 MB."]

    def _cost_of_finding_sites(self) -> list[str]:
        directory = f"the directory of {self.crawl}"
        if self._directory:
            directory += f", which first downloads {self._directory}"
        are_known = bool(self.criteria.domains) or self.is_ranked
        if self.needs_directory:
            return [f"The {'languages' if are_known else 'sites'} come from {directory}."]
        if are_known or self.drawn_from:
            return []
        scan = f"up to {filesizeformat(MAX_SCANNED_BLOCKS * _BLOCK_BYTES)} of the index"
        return [f"The sites are found in {scan}. Under a larger suffix, they come from {directory}."]

    def fetch(self) -> None:
        dataset, notify = self._asking.find_dataset(), self._asking.notify
        self._detector = choose_detector(dataset, self._request.detector, Dataset.Format.FULL, notify)
        if self.is_ranked and not self.drawn_from:
            self._ranks = fetch_ranks(self._asking.catalogue, self._release, month_of_crawls(self.crawl), notify)

    def needs_consent(self, dataset: Dataset) -> bool:
        if self._request.columns and KeptColumns.would_change(dataset, self._request.columns):
            return True
        choice = SiteChoice.objects.filter(dataset=dataset).first()
        return not set(self.criteria.domains) <= set(choice.criteria["domains"] if choice else ())

    def queue(self, dataset: Dataset) -> None:
        sizes = {"sites": self.sites, "pages_per_site": self.pages_per_site}
        wanted = {"location": self.index_location, "criteria": msgspec.to_builtins(self.criteria), **sizes}
        wanted |= {"home_page": self.home_page, "drawn_from": self.drawn_from}
        leader = self._leader()
        wanted["ranked_by"] = self._ranks = leader.ranked_by if leader else self._ranks
        choice, _ = SiteChoice.objects.get_or_create(dataset=dataset, defaults=wanted)
        if dataset.sites.exists():  # someone may have been quicker
            self._check_extends(choice)
        dataset.update(format=Dataset.Format.FULL, crawl=self.crawl, seed=self.seed, **self._detector)
        if self._ranks and dataset.ranks in (None, choice.ranked_by):  # unless it was given others since
            dataset.update(ranks=self._ranks)
        if choice.state != State.DONE or any(getattr(choice, name) != value for name, value in wanted.items()):
            if self.needs_directory and not (dataset.directory and columnar_index.complete_directory(self.crawl)):
                if dataset.directory:
                    self._asking.notify(f"The directory of {self.crawl} will take the place of {dataset.directory}.")
                columnar_index.attach_crawl_directory(dataset, self._asking.catalogue, self.crawl)
            row = SiteChoice.objects.filter(pk=choice.pk)
            row.update(**wanted, leader=leader, has_asked_for_directory=self.needs_directory)
            row.restart()
        if KeptColumns.keep(dataset, self._request.columns) and dataset.sites.exists():
            dataset.revise()
        dataset.retry_failed()
        read_again(choice.batches_with_gaps().order_by("source"))

    def _leader(self) -> SiteChoice | None:
        if not self.drawn_from:
            return None
        series = self._asking.name.removesuffix(member_name("", self.crawl))
        return SiteChoice.objects.filter(dataset__name=member_name(series, self.drawn_from)).first()

    def _check_extends(self, choice: SiteChoice) -> None:
        """The sites that were read must be among those that this would draw."""
        if choice.drawn_from != self.drawn_from:
            source = choice.drawn_from or choice.dataset.crawl
            advice = "Ask for it together with that crawl, or choose" if choice.drawn_from else "Choose"
            raise InputError(f"The sites of {choice.dataset} were drawn from {source}. {advice} another name.")
        if self.is_ranked != bool(choice.ranked_by) or self._release not in ("", choice.ranked_by_id):
            way = f"the best ranked in {choice.ranked_by}" if choice.ranked_by else "drawn at random"
            raise InputError(f"The sites of {choice.dataset} are {way}. Any other choice needs another name.")
        if self.home_page != choice.home_page:
            raise refusal_at(
                "home_page", f"{choice.dataset} was read without home pages first. With them, it needs another name."
            )
        old, new = msgspec.convert(choice.criteria, Criteria), self.criteria
        if parts := enclosing_sites(set(new.domains) - set(old.domains), set(old.domains)):
            site, around = min(parts.items())
            raise InputError(
                f"{choice.dataset} has read {site} as a part of {around}. A list in which it is a site of its own "
                "needs another name."
            )
        are_whole_lists = (choice.sites, self.sites) == (len(old.domains), len(new.domains))
        has_their_list = old.domains == new.domains or (are_whole_lists and set(old.domains) < set(new.domains))
        asked = choice.dataset.crawl, choice.dataset.seed, old.language, old.suffix, choice.pages_per_site
        if not has_their_list or asked != (self.crawl, self.seed, new.language, new.suffix, self.pages_per_site):
            pages = old.up_to(choice.pages_per_site)
            source = f"sites on a list of {len(old.domains):,}" if old.domains else "its sites"
            raise InputError(
                f"{choice.dataset} has {pages} from each of {source}. It can take more sites, or a longer list if "
                "it takes all of it. Any other choice needs another name."
            )


@at_field("release")
def _release_meant(catalogue: Catalogue, typed: str, own: StoredRanks | None) -> str:
    """Empty for the nearest. A dataset keeps its own, so that the same command resumes after a new one appears."""
    typed = typed.strip().lower()
    if own and typed in ("", "latest", own.release):
        return own.release
    return typed if typed in ("", "latest") else catalogue.release(typed).id


def _sites_left(choice: SiteChoice, criteria: Criteria, sites: int) -> int:
    """A batch with a gap is read again whole."""
    chosen = choice.dataset.sites.all()
    has_all = not criteria.domains and choice.candidates == chosen.count()
    done = chosen.exclude(outcome="").exclude(batch__in=choice.batches_with_gaps().values("source"))
    return max(0, (choice.candidates if has_all else sites) - done.count())


def _check_request(crawl: str, criteria: Criteria, sites: int | None, pages_per_site: int | None) -> None:
    if is_arc_crawl(crawl):
        raise refusal_at("crawl", f"{crawl} has ARC files only. Sites can be chosen from the crawls since 2013.")
    if criteria.language in (UNKNOWN, MIXED):
        raise refusal_at("language", "Sites can be chosen by a known language only.")
    if sites is not None and not 1 <= sites <= MAX_SITES:
        raise refusal_at("sites", f"Choose from 1 to {MAX_SITES:,} sites.")
    if pages_per_site is not None and not 1 <= pages_per_site <= MAX_PAGES_PER_SITE:
        raise refusal_at("pages_per_site", f"Choose from 1 to {MAX_PAGES_PER_SITE} pages for each site.")
    if criteria.domains and not any(map(criteria.may_allow_domain, criteria.domains)):
        raise refusal_at("suffix", f"No domain on the list is under .{criteria.suffix}.")


def _directory_cost(catalogue: Catalogue, crawl: str, is_needed: bool) -> DirectoryCost:
    if is_needed:
        return DirectoryCost.of(catalogue, crawl)
    return DirectoryCost(0) if columnar_index.complete_directory(crawl) else DirectoryCost()
