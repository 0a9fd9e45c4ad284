"""The options that choose pages, for chosen sites and for slices."""

from collections.abc import Callable
from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import PATIENCE_SECONDS
from ingest.formats.criteria import Criteria
from ingest.imports.domain_lists import MAX_LIST_BYTES, read_domains
from ingest.sources.source import Source

OPTIONS = ("language", "suffix", "domains")


def add_criteria(parser: CommandParser) -> None:
    parser.add_argument("--language", metavar="CODE", help="Only pages in this language, by code or English name.")
    parser.add_argument("--suffix", metavar="SUFFIX", help="Only hosts that are this or end in it, such as gov.uk.")
    parser.add_argument("--domains", metavar="FILE", help="Only the domains in this list, a text or CSV file.")


def read_criteria(options: dict[str, Any], notify: Callable[[str], object]) -> Criteria:
    domains = None
    if options["domains"] is not None:
        source = Source.named(options["domains"])
        domains = read_domains(source.name, source.read(MAX_LIST_BYTES, PATIENCE_SECONDS), notify)
    return Criteria.typed(options["language"], options["suffix"], domains)
