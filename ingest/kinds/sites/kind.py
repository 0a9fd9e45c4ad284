from typing import Any

import msgspec
from django.db.models import Count, Min, QuerySet
from django.template.defaultfilters import pluralize
from msgspec.structs import replace

from ingest.commoncrawl.catalogue import CRAWL_PREFIX
from ingest.commoncrawl.ranks import ranking_of
from ingest.formats.criteria import Criteria
from ingest.formats.plurals import counted
from ingest.jobs.model import JobQuerySet, State
from ingest.kinds.builds import Builds
from ingest.kinds.interface import Kind, Preparing, Status, Words
from ingest.kinds.sites.plan import HOME_FIRST
from ingest.kinds.sites.reader import read_sites
from ingest.kinds.sites.request import SitesRequest
from ingest.models import ChosenSite, KeptColumns, SiteChoice
from ingest.recipes.inputs import NOT_DRAWN, UNREAD, Inputs, ShardEntry, SiteEntry

_FAILED = ChosenSite.Outcome.FAILED
_REASONS_LISTED = 5


class Sites(Kind):
    name, label, request = "sites", "chosen sites", SitesRequest
    read_shard, is_retried_by_request = staticmethod(read_sites), True

    @property
    def preparation(self) -> JobQuerySet[Any]:
        return SiteChoice.objects.filter(dataset=self.dataset)

    @property
    def words(self) -> Words:
        failure = f"The sites of {self.dataset} could not be chosen"
        choosing = Preparing("Choice of sites", "Choosing", "The sites are being chosen", failure)
        return Words(
            unit="batch",
            units="batches",
            of=" of sites",
            more="sites",
            extension="Choose more sites",
            preparing=choosing,
        )

    def status(self, builds: Builds) -> Status:
        outcomes = dict(self.dataset.sites.values_list("outcome").annotate(Count("pk")).order_by("-outcome"))
        listed = "; ".join(f"{outcome or UNREAD}: {count:,}" for outcome, count in outcomes.items())
        sites, total = self.dataset.sites, sum(outcomes.values())
        faults = _explain("No page could be fetched of", sites.filter(outcome=_FAILED), total)
        gaps = _explain("Some pages could not be fetched of", sites.exclude(outcome=_FAILED).exclude(reason=""), total)
        choice = self.preparation.first()
        if choice and not (faults or gaps) and choice.batches_with_gaps().exists():  # read before reasons were kept
            gaps = ["Some pages could not be fetched."]
        remark = _shortfall(choice) if choice and choice.state == State.DONE else ""
        return Status([("Sites", listed)] if listed else [], faults=faults, gaps=gaps, remark=remark)

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        usual, choice = super().inputs(shards), self.dataset.site_choice
        criteria = msgspec.convert(choice.criteria, Criteria)
        # Batches are in the order of the draw, so an ingestion that was stopped holds a smaller draw.
        chosen = self.dataset.sites.exclude(outcome="").count()
        sites = _describe(choice, criteria, chosen)
        source = f"Common Crawl, {self.dataset.crawl}; {sites}"
        provenance = replace(usual.provenance, source=source, sites=sites, domain_list=criteria.list_digest or None)
        is_sample = chosen < choice.candidates and not choice.ranked_by_id
        inputs = replace(usual, provenance=provenance, is_sample=is_sample, sites=_entries(choice))
        return inputs.with_columns(KeptColumns.of(self.dataset))


def _explain(opening: str, sites: QuerySet[ChosenSite], total: int) -> list[str]:
    """How many they are, and the commonest reasons."""
    if not (count := sites.count()):
        return []
    reasons = sites.exclude(reason="").values_list("reason").annotate(count=Count("pk"), first=Min("domain"))
    return [
        f"{opening} {count:,} of {counted(total, 'site')}.",
        *(
            f"{first}{f' and {alike - 1:,} more' * (alike > 1)}: {reason}"
            for reason, alike, first in reasons.order_by("-count", "first")[:_REASONS_LISTED]
        ),
    ]


def _shortfall(choice: SiteChoice) -> str:
    if not choice.ranked_by or choice.candidates >= choice.sites:
        return ""
    return (
        f"Of the top {ranking_of(choice.ranked_by).held:,} domains of {choice.ranked_by}, only {choice.candidates:,} "
        f"{pluralize(choice.candidates, 'matches,match')}, so there are fewer sites than were asked for."
    )


def _describe(choice: SiteChoice, criteria: Criteria, chosen: int) -> str:
    pages = criteria.up_to(choice.pages_per_site) + HOME_FIRST * choice.home_page
    pool = "on a list" if criteria.domains else "with such pages" if criteria else "in the crawl"
    if choice.ranked_by_id and not (criteria.domains or criteria.language):
        pool = f"under .{criteria.suffix}" if criteria.suffix else ""
    elif criteria.domains and choice.candidates != len(criteria.domains):
        pool = f"eligible on a list of {len(criteria.domains):,}"
    if choice.drawn_from and (criteria.language or not (criteria.domains or choice.ranked_by_id)):
        pool += f"{' in the crawl' * bool(criteria)} {choice.drawn_from.removeprefix(CRAWL_PREFIX)}"
    domains, drawn = f"{chosen:,} {criteria.unit}{'s' * (chosen > 1)}", f"drawn with seed {choice.dataset.seed}"
    if ranks := choice.ranked_by:
        best = " ".join(filter(None, [domains, pool, f"that rank{'s' * (chosen == 1)} best in {ranks}"]))
        best += f", whose top {ranking_of(ranks).held:,} hold no more" * (chosen == choice.candidates < choice.sites)
        return f"chosen sites: {pages}, {drawn}, from {'each of ' * (chosen > 1)}the {best}"
    if chosen < choice.candidates:
        return f"chosen sites: {pages} from each of {domains}, {drawn} from {choice.candidates:,} {pool}"
    return f"chosen sites: {pages}, {drawn}, from {'each of ' * (chosen > 1)}the {domains} {pool}"


def _entries(choice: SiteChoice) -> list[SiteEntry]:
    dataset, passed_over = choice.dataset, NOT_DRAWN if choice.state == State.DONE else UNREAD
    entries = {domain: SiteEntry(domain, 0, passed_over) for domain in choice.criteria["domains"]}
    entries |= {domain: SiteEntry(domain, 0, ChosenSite.Outcome.NO_MATCH) for domain in choice.ruled_out}
    failed = set(dataset.shards.filter(state=State.FAILED).values_list("source", flat=True))
    for domain, pages, outcome, batch in dataset.sites.values_list("domain", "pages", "outcome", "batch"):
        entries[domain] = SiteEntry(domain, pages, outcome or (_FAILED if batch in failed else UNREAD))
    return [entries[domain] for domain in sorted(entries)]


KIND = Sites
