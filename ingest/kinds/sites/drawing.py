"""A worker's part in choosing sites: it draws them, finds their index blocks, and queues the shards that read them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from django.conf import settings
from django.db import transaction

from ingest.commoncrawl.catalogue import Catalogue
from ingest.commoncrawl.columnar_index import attach_crawl_directory, complete_directory
from ingest.commoncrawl.ranks import ranked_domains, ranking_of
from ingest.datasets.shards import queue_sources
from ingest.errors import InputError, MustWaitError, OutOfPatienceError
from ingest.formats.cdx import BlockList
from ingest.formats.criteria import Criteria
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import State
from ingest.kinds.sites import candidates
from ingest.kinds.sites.cdx_index import block_list, look_ups, widest_name
from ingest.models import ChosenSite, Dataset, Directory, SiteChoice, StoredRanks
from ingest.network.patience import RangesPatience
from ingest.sources.source import Source

SITES_PER_SHARD = 25  # about a minute of requests, which is what a killed worker loses

_LIST_PATIENCE_SECONDS = 5


class _Draw(NamedTuple):
    sites: list[str]  # in its order
    candidates: int
    ruled_out: list[str]


def choose_sites(attempt: Attempt[SiteChoice]) -> None:
    choice, dataset = attempt.job, attempt.job.dataset
    criteria, seed = msgspec.convert(choice.criteria, Criteria), dataset.seed or 0
    blocks = block_list(attempt)
    drawn, total, ruled_out = _take_over(choice, criteria) if choice.drawn_from else _draw(attempt, criteria, blocks)
    hosts = candidates.fullest_hosts(_directory(attempt), criteria, drawn, attempt.report) if criteria.language else {}

    inner = defaultdict(list)
    for entry, around in candidates.enclosing_sites(criteria.domains, set(criteria.domains)).items():
        inner[around].append(entry)
    known, batches = set(dataset.sites.values_list("domain", flat=True)), dataset.shards.filter(is_repeat=False).count()
    # In the order of the draw, so that the first shards are a fair sample too.
    sites = [
        ChosenSite(
            dataset=dataset,
            domain=domain,
            batch=f"sites-{batches + 1 + place // SITES_PER_SHARD:05}",
            look_ups=look_ups(
                blocks, widest_name(domain, criteria), hosts.get(domain), seed, choice.home_page, inner[domain]
            ),
        )
        for place, domain in enumerate(domain for domain in drawn if domain not in known)
    ]
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=dataset.pk)
        with attempt.finishing(candidates=total, ruled_out=ruled_out):
            ChosenSite.objects.bulk_create(sites, batch_size=500)
            queue_sources(dataset, [Source.in_common_crawl(site.batch) for site in sites])
            if sites:
                dataset.revise()


def _draw(attempt: Attempt[SiteChoice], criteria: Criteria, blocks: BlockList) -> _Draw:
    choice = attempt.job
    if choice.ranked_by:
        return _take_best(attempt, criteria, choice.ranked_by)
    groups, ruled_out = _candidates(attempt, criteria, blocks), []
    if criteria.domains:
        groups = [matching := {domain for group in groups for domain in group}]
        ruled_out = [domain for domain in criteria.domains if domain not in matching]
    drawn, total = candidates.draw_domains(groups, choice.sites, choice.dataset.seed or 0)
    if not drawn:
        raise InputError(f"{choice.dataset.crawl} has no {criteria}.")
    return _Draw(drawn, total, ruled_out)


def _take_best(attempt: Attempt[SiteChoice], criteria: Criteria, ranks: StoredRanks) -> _Draw:
    """Only a language needs the directory. Otherwise a domain that the crawl lacks is chosen, as one on a list is."""
    best, ruled_out = list(filter(criteria.may_allow_domain, ranked_domains(ranks))), []
    if criteria.language:
        unseen = set(criteria.domains or best)
        for group in candidates.sites_in_directory(_directory(attempt), criteria, attempt.report):
            unseen.difference_update(group)
        best, ruled_out = [one for one in best if one not in unseen], [one for one in criteria.domains if one in unseen]
    if listed := set(criteria.domains):
        best = [domain for domain in best if domain in listed]
    if not best:
        raise InputError(f"No domain among the top {ranking_of(ranks).held:,} of {ranks} has {criteria}.")
    return _Draw(best[: attempt.job.sites], len(best), ruled_out)


def _take_over(choice: SiteChoice, criteria: Criteria) -> _Draw:
    """This job does not start while its leader is at work. That may since have been given more sites, alone."""
    leader = choice.leader
    if leader is None or leader.state != State.DONE:
        fate = f"{leader.dataset} could not draw them" if leader else "its dataset was deleted"
        raise InputError(f"The sites come from {choice.drawn_from}, but {fate}. Ask for the series again.")
    drawn = leader.dataset.sites.order_by("pk").values_list("domain", flat=True)[: choice.sites]
    if leader.criteria["domains"] == criteria.domains:
        return _Draw(list(drawn), leader.candidates, leader.ruled_out)
    raise InputError(f"The sites come from {leader.dataset}, which has another list now. Ask for the series again.")


def _candidates(attempt: Attempt[SiteChoice], criteria: Criteria, blocks: BlockList) -> Iterable[Iterable[str]]:
    choice = attempt.job
    if criteria.domains and (not criteria.language or choice.sites == len(criteria.domains)):
        return [filter(criteria.may_allow_domain, criteria.domains)]
    if criteria.suffix and not criteria.language:
        scanned = candidates.blocks_to_scan(blocks, criteria.suffix)
        if scanned is not None:
            patience = RangesPatience(attempt.pause, Source(choice.location).url)
            return [candidates.domains_in_blocks(choice.location, blocks, scanned, criteria, patience)]
    return candidates.sites_in_directory(_directory(attempt), criteria, attempt.report)


def _directory(attempt: Attempt[SiteChoice]) -> Directory:
    """While it is being read, this job does not start."""
    dataset = attempt.job.dataset
    directory = complete_directory(dataset.crawl)
    if not (attempt.job.has_asked_for_directory or (directory and dataset.directory)):
        try:
            catalogue = Catalogue(_LIST_PATIENCE_SECONDS)
            catalogue.paths(dataset.crawl, "cc-index-table")  # before the transaction, which must not wait on a server
        except OutOfPatienceError:
            raise MustWaitError("waiting for the list of index files", settings.ATLAS_COOL_DOWN_SECONDS) from None
        with transaction.atomic():
            dataset.lock()
            with attempt.committing(has_asked_for_directory=True):
                attach_crawl_directory(dataset, catalogue, dataset.crawl)
        raise MustWaitError("waiting for the directory, since the suffix is too large to find its sites without it")
    if directory:
        return directory
    raise InputError(f"The sites come from the directory of {dataset.crawl}, which is incomplete.")
