"""Every difference between the recipes of two builds, in words."""

from collections.abc import Iterator

from ingest.models import Dataset
from studies.index.manifest import Need, Provenance
from studies.index.versions import Index

_SIZE_RATIO_WORTH_SAYING = 1.25  # both sizes are always stated, in the descriptions of the datasets


def differences(first: Index, second: Index) -> list[str]:
    found = [*_of_sources(first.manifest.provenance, second.manifest.provenance), *_of_directories(first, second)]
    if first.has(Need.PAGES) and second.has(Need.PAGES):
        found += _of_pages(first, second)
    if first.has(Need.LINKS) and second.has(Need.LINKS):  # no list touches imported pairs
        found += _of_hosts(first.manifest.provenance, second.manifest.provenance)
    return found


def _of_sources(one: Provenance, two: Provenance) -> Iterator[str]:
    if one.kind != two.kind:
        yield f"The formats differ: {Dataset.Kind(one.kind).label} and {Dataset.Kind(two.kind).label}."
    if (one.kind == Dataset.Kind.GRAPH) != (two.kind == Dataset.Kind.GRAPH):
        yield "A web graph has links of every kind, such as images and scripts, where pages give hyperlinks only."
    if one.source != two.source:
        yield f"The sources differ: {one.source} and {two.source}."
    elif one.domain_list != two.domain_list:
        yield "Their lists of domains differ."
    elif one.seed != two.seed:
        seeds = ["no seed" if seed is None else f"seed {seed}" for seed in (one.seed, two.seed)]
        yield f"Their files were drawn with {seeds[0]} and with {seeds[1]}."
    if one.detector != two.detector:
        yield f"The language detectors differ: {one.detector or 'not stated'} and {two.detector or 'not stated'}."
    elif one.model_sha256 != two.model_sha256:
        yield f"They were read with different {one.detector} models."


def _of_directories(first: Index, second: Index) -> Iterator[str]:
    one, two = first.manifest.provenance.directory, second.manifest.provenance.directory
    if one != two:
        yield f"The language directories differ: {one or 'none'} and {two or 'none'}."
    elif first.manifest.directory_key != second.manifest.directory_key:
        yield f"Each has a language directory named {one}, and they may not be the same."


def _of_pages(first: Index, second: Index) -> Iterator[str]:
    one, two = first.manifest.provenance, second.manifest.provenance
    sizes = first.facts["pages"], second.facts["pages"]
    if max(sizes) > _SIZE_RATIO_WORTH_SAYING * min(sizes):
        yield f"The sample sizes differ: {sizes[0]:,} and {sizes[1]:,} pages."
    if one.library_rules != two.library_rules:
        yield "They were indexed with different library rules, so one may not know a library that it lacks."
    versions = [" and ".join(map(str, index.manifest.page_table_versions)) for index in (first, second)]
    if versions[0] != versions[1]:
        yield f"Their page tables are of different versions: {versions[0]}, against {versions[1]}."


def _of_hosts(one: Provenance, two: Provenance) -> Iterator[str]:
    if one.platform_list != two.platform_list:
        yield "They were indexed with different platform lists, so a host may count as multilingual in only one."
    if one.suffix_list != two.suffix_list:
        yield "They were read with different public suffix lists, so a host may belong to another domain in each."
    if one.kind == two.kind and one.asset_list != two.asset_list:
        yield "They were indexed with different asset lists, so a host may be set aside in only one."
