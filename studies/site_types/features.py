"""What the model sees of a page. Training and builds both take it from here."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

COLUMNS = ["url", "host", "domain", "language", "traits"]  # of a page table

_MOST_FOLDERS, _MOST_HYPHENS = 4, 6  # more count as these
# Escapes and hashes would fall apart into letters, and a lone "c" or "p" is a sign of a shop.
_CODES = "%[0-9a-f]{2}|[a-z0-9]*[0-9][a-z][a-z0-9]*"


class Features(NamedTuple):
    """Those of one kind, for a batch of pages. A page may have one several times, which counts once."""

    rows: pa.Array
    values: pa.Array


def features_of(pages: pa.RecordBatch) -> dict[str, Features]:
    """By kind. A Python loop over the pages would take longer than the rest of a build."""
    rows, traits = pa.arange(0, len(pages)), pages["traits"]
    address = pc.ascii_lower(pc.replace_substring_regex(pages["url"], "^[^/]*//[^/?]*", "", max_replacements=1))
    path = pc.list_element(pc.split_pattern(address, "?", max_splits=1), 0)
    # The name of a domain would teach the model its training sites, so only the labels before it count.
    is_subdomain = pc.not_equal(pages["host"], pages["domain"])
    first_label = pc.list_element(pc.split_pattern(pages["host"], ".", max_splits=1), 0)
    folders = pc.subtract(pc.count_substring(path, "/"), pc.ends_with(path, "/").cast(pa.int32()))
    single = {
        "folders": pc.min_element_wise(folders, _MOST_FOLDERS),
        "hyphens": pc.min_element_wise(pc.count_substring(path, "-"), _MOST_HYPHENS),
        "date": pc.match_substring_regex(path, r"/(?:19|20)\d\d[/-]\d"),
        "number": pc.match_substring_regex(path, r"\d{5}"),
        "query": pc.not_equal(address, path),
        "subdomain": pc.if_else(is_subdomain, first_label, ""),
        "og": pc.struct_field(traits, "og_type").fill_null(""),
    }
    listed = {
        "word": _words(address),
        "generator": pc.list_slice(_words(pc.ascii_lower(pc.struct_field(traits, "generator"))), 0, 2),
        "meta": pc.struct_field(traits, "meta_names"),
        "section": pc.struct_field(traits, "sections"),
    }
    return {kind: Features(rows, values.cast(pa.string())) for kind, values in single.items()} | {
        kind: Features(pc.list_parent_indices(lists), pc.list_flatten(lists).cast(pa.string()))
        for kind, lists in listed.items()
    }


def _words(texts: pa.Array) -> pa.Array:
    return pc.split_pattern_regex(pc.replace_substring_regex(texts, _CODES, "/"), "[^a-z]+")
