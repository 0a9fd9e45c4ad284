import argparse
from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from explorer.management.base import CATALOGUE, DatasetCommand, add_public
from explorer.management.criteria import OPTIONS, add_criteria, read_criteria
from explorer.management.indexing import explain_files, finish_indexing
from explorer.management.watching import wait_for_preparation, wait_for_shards
from ingest.commoncrawl.columnar_index import crawl_to_offer, describe_offer
from ingest.commoncrawl.file_samples import plan_sample
from ingest.commoncrawl.site_samples import DEFAULT_PAGES_PER_SITE, DEFAULT_SITES, plan_as_asked, plan_sites
from ingest.commoncrawl.web_graphs import plan_graph
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.models import ChosenSite, Dataset, SiteChoice
from ingest.models.shards import DUPLICATE, UNREAD
from ingest.sources.source import Source
from studies.crawl.findings import describe_selection
from studies.crawl.needs import HAS_SITES
from studies.tables.formatting import counted
from studies.versions.access import open_build

_OF_SITES = (*OPTIONS, "sites", "pages_per_site")


def _file_count(text: str) -> int | str:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError("give a number, or 'all'")
    return text if text == "all" else int(text)


def _wait_for_pages(dataset: Dataset) -> None:
    if dataset.is_of_chosen_sites:
        wait_for_preparation(dataset)
    wait_for_shards(dataset)


class Command(DatasetCommand):
    help = (
        "Create or extend a dataset, wait for it to be read, and build its index. Run again, it resumes, and "
        "reads a file again if it has changed. The exit code is 0 only if every file, or a copy of it, was read whole, "
        "and a web graph has all its stated links."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "sources", metavar="SOURCE", nargs="*", help="Archive files, folders, or http(s) or s3 URLs."
        )
        parser.add_argument("--webgraph", metavar="RELEASE", help="Count this web graph of Common Crawl, or 'latest'.")
        parser.add_argument(
            "--crawl",
            metavar="ID",
            help="Sample the files or sites of this crawl, or 'latest'. With --webgraph, the crawl of the languages.",
        )
        parser.add_argument("--files", metavar="N", type=_file_count, help="How many files of the crawl, or 'all'.")
        parser.add_argument(
            "--kind", choices=["wat", "warc"], help="wat (the default) is smaller; warc has whole pages."
        )
        add_criteria(parser)
        parser.add_argument(
            "--sites", metavar="N", type=int, help=f"How many sites to choose: {DEFAULT_SITES:,}, or all of a list."
        )
        parser.add_argument(
            "--pages-per-site", metavar="K", type=int, help=f"The most pages of each site: {DEFAULT_PAGES_PER_SITE}."
        )
        parser.add_argument("--seed", metavar="S", type=int, help="Which sample to draw. By default 0.")
        parser.add_argument("--detector", choices=Dataset.Detector.values, help="By default fasttext.")
        add_public(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        ingestion = Ingestion(options["name"], options["detector"], options["public"], self.stderr.write)
        faults: list[str] = []
        if options["webgraph"] is not None:
            self.say(finish_indexing(self._add_graph(ingestion, options)))
            return
        if any(options[name] is not None for name in _OF_SITES):
            dataset = self._add_sites(ingestion, options)
        elif options["crawl"]:
            dataset = self._add_sample(ingestion, options)
        else:
            dataset = self._add_files(ingestion, options, faults)
        summary = finish_indexing(dataset, _wait_for_pages)
        if (build := open_build(dataset.name, sees_private=True)).has(HAS_SITES):
            self.say(describe_selection(build))
        if build.row and (crawl := crawl_to_offer(dataset)):
            self.say(f"{describe_offer(crawl)} To add it: crawl-atlas import_languages {dataset} --crawl {crawl}")
        self.say(summary)
        for line in explain_files(dataset, [DUPLICATE]):
            self.stderr.write(line)
        if failed := dataset.sites.filter(outcome=ChosenSite.Outcome.FAILED).count():
            faults.append(f"No page could be fetched of {counted(failed, 'site')}. Run this again to try once more.")
        if faults := faults + explain_files(dataset, [State.DAMAGED, *UNREAD]):
            raise InputError("\n".join(faults))

    def _add_sites(self, ingestion: Ingestion, options: dict[str, Any]) -> Dataset:
        if not options["crawl"] or options["sources"] or options["files"] is not None:
            raise InputError(
                "Sites are chosen from a crawl, so give --crawl, and no files. To narrow a dataset of files, use "
                "`crawl-atlas slice`."
            )
        if options["kind"] == Dataset.Kind.WAT:
            raise InputError("WAT files have no index, so chosen sites are read as whole pages.")
        criteria = read_criteria(options, self.stderr.write)
        sizes = options["sites"], options["pages_per_site"]
        plan = plan_sites(CATALOGUE, ingestion.name, options["crawl"], criteria, *sizes, options["seed"])
        self.say("\n".join(plan.in_words()))
        return ingestion.add_sites(plan, CATALOGUE)

    def _add_graph(self, ingestion: Ingestion, options: dict[str, Any]) -> Dataset:
        if options["sources"] or any(
            options[name] is not None for name in ("files", "kind", "seed", "detector", *_OF_SITES)
        ):
            raise InputError("A web graph is read whole, so --webgraph takes only --crawl and --public.")
        plan = plan_graph(CATALOGUE, ingestion.name, options["webgraph"], options["crawl"])
        self.say("\n".join(plan.in_words()))
        return ingestion.add_graph(plan, CATALOGUE)

    def _add_sample(self, ingestion: Ingestion, options: dict[str, Any]) -> Dataset:
        if options["sources"] or options["files"] is None:
            raise InputError(
                "--crawl needs --files N, or --language, --suffix or --domains, and takes no other sources."
            )
        files = None if options["files"] == "all" else options["files"]
        sample = plan_sample(CATALOGUE, ingestion.name, options["crawl"], files, options["kind"], options["seed"])
        self.say(
            f"{len(sample.paths):,} of the {sample.crawl_files:,} {sample.kind} files of {sample.crawl}: "
            f"about {filesizeformat(sample.expected_bytes)} and {sample.expected_pages:,} pages."
        )
        if sample.cannot_answer:
            self.say(f"Not in this data: {'; '.join(sample.cannot_answer)}.")
        return ingestion.add_sample(sample)

    def _add_files(self, ingestion: Ingestion, options: dict[str, Any], faults: list[str]) -> Dataset:
        if any(options[name] is not None for name in ("files", "kind", "seed")):
            raise InputError("--files, --kind and --seed go with --crawl.")
        choice = SiteChoice.objects.filter(dataset__name=ingestion.name).first()
        if choice and not options["sources"]:
            return ingestion.add_sites(plan_as_asked(CATALOGUE, choice), CATALOGUE)
        sources = []
        for text in options["sources"]:
            try:
                sources += Source.named(text).archives()
            except InputError as error:
                faults.append(str(error))
        if not sources and (faults or not Dataset.objects.filter(name=ingestion.name).exists()):
            raise InputError(
                "\n".join(faults) or "Name some files, folders or URLs, or give --crawl and --files, or --webgraph."
            )
        return ingestion.add_files(sources)
