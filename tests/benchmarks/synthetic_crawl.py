"""Page tables of any size, generated directly.

Each invented site copies the shape of one real page: its language, path, traits, markers, scripts, third parties and
number of links. So libraries occur together as they really do. A site's pages mostly agree. Sites, link targets and
rare names follow power laws.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ingest.formats.page_table import SCHEMA

FULL_SHARDS = 512
PAGES_PER_SHARD = 47_000

_CRAWLED_SITES = 3_000_000
_LINKED_SITES = 200_000_000
_RARE_NAMES = 100_000_000
_PAGE_SPECIFIC_LINKS = 0.02  # the others are the same on every page of a site
_SWAPPED_SCRIPTS = 0.1  # these come from any real page, so that sites differ in their sets of libraries
_LAYOUTS = 3  # for each site
_LAYOUT_SPECIFIC_SCRIPTS = 0.05
_PAGE_SPECIFIC_QUERIES = 0.01
_SUBDOMAINS = 0.15
_SUFFIXES = pa.array(["com"] * 8 + ["org", "net", "de", "ru", "co.uk", "jp", "fr", "pl"])


class SyntheticCrawl:
    def __init__(self, real_page_tables):
        pages = self._real = pa.concat_tables(map(pq.read_table, sorted(real_page_tables))).combine_chunks()
        self._languages = pages["language"].chunk(0)
        self._traits = pages["traits"].chunk(0)
        self._paths = pc.replace_substring_regex(pages["url"].chunk(0), "^[^/]*//[^/]*", "")
        self._link_counts = pc.list_value_length(pages["links"]).to_numpy()

        scripts = pages["scripts"].chunk(0)
        self._script_offsets, self._scripts = scripts.offsets.to_numpy(), scripts.flatten()
        owners = pages["domain"].chunk(0).take(scripts.value_parent_indices())
        self._is_own = pc.equal(self._scripts.field("domain"), owners).fill_null(False)
        self._url_parts = pc.extract_regex(
            self._scripts.field("url"), r"^(?P<scheme>https?://)[^/]*(?P<folder>[^?#]*/)(?P<file>[^?#]*)(?P<rest>.*)"
        )
        self._is_rare_file = _has_one_owner(self._url_parts.field("file"), owners)

        inline = pages["inline"].chunk(0)
        self._inline_offsets, self._inline = inline.offsets.to_numpy(), inline.flatten()
        self._is_rare_inline = _has_one_owner(
            self._inline, pages["domain"].chunk(0).take(inline.value_parent_indices())
        )

    def write_shard(self, number, path, with_scripts=True):
        pages = np.arange(PAGES_PER_SHARD) + number * PAGES_PER_SHARD
        sites = (_CRAWLED_SITES * _uniform(pages, "site") ** 2.5).astype(np.int64)
        models = (_uniform(sites, "model") * len(self._languages)).astype(np.int64)
        hosts, domains = _site_names(sites)
        columns = {
            "url": _joined("https://", hosts, "/", _digits(pages), self._paths.take(models)),
            "host": hosts,
            "domain": domains,
            "language": self._languages.take(models),
            "confidence": _uniform(pages, "confidence").astype(np.float32),
            "links": self._links(pages, sites, models, domains),
            "invalid_links": np.zeros(len(pages), np.int32),
            "traits": self._traits.take(models),
        }
        if with_scripts:
            columns["scripts"] = self._page_scripts(pages, sites, models, hosts, domains)
            columns["inline"] = self._site_inline(sites, models)
            columns["markers"] = self._real["markers"].chunk(0).take(models)
            for name in ("preloaded", "imported", "resources", "alternates"):
                columns[name] = self._site_addresses(name, sites, models, hosts, domains)
        columns |= {field.name: pa.nulls(len(pages), field.type) for field in SCHEMA if field.name not in columns}
        pq.write_table(pa.table(columns, SCHEMA), path, compression="zstd", row_group_size=PAGES_PER_SHARD // 3 + 1)

    def _links(self, pages, sites, models, own_domains):
        rows, places = _spread(self._link_counts[models])
        slots = sites[rows] << 20 | places
        slots = np.where(_uniform(slots, "varies") < _PAGE_SPECIFIC_LINKS, ~(pages[rows] << 20 | places), slots)
        distinct = np.sort(rows << 32 | _zipf(slots, "target", _LINKED_SITES))
        distinct = distinct[np.diff(distinct, prepend=-1) != 0]
        rows, (hosts, domains) = distinct >> 32, _site_names(distinct & 0xFFFFFFFF)
        external = pc.not_equal(domains, own_domains.take(rows))
        links = pa.StructArray.from_arrays([hosts, domains], ["host", "domain"]).filter(external)
        return _lists(rows[external.to_numpy(zero_copy_only=False)], links)

    def _page_scripts(self, pages, sites, models, own_hosts, own_domains):
        rows, places = _spread(np.diff(self._script_offsets)[models])
        slots = sites[rows] << 20 | places
        layout_slots = slots | (_uniform(pages, "layout") ** 2 * _LAYOUTS + 1).astype(np.int64)[rows] << 16
        of_layout = _uniform(layout_slots, "varies") < _LAYOUT_SPECIFIC_SCRIPTS
        slots = np.where(of_layout, layout_slots, slots)
        any_script = (_uniform(slots, "other") * len(self._scripts)).astype(np.int64)
        swapped = of_layout | (_uniform(slots, "swapped") < _SWAPPED_SCRIPTS)
        picks = np.where(swapped, any_script, self._script_offsets[models[rows]] + places)

        is_own, real = self._is_own.take(picks), self._scripts.take(picks)
        scheme, folder, file, rest = self._url_parts.take(picks).flatten()
        of_page = _uniform(pages[rows] << 20 | places, "query") < _PAGE_SPECIFIC_QUERIES
        rest = pc.if_else(of_page, _joined("?t=", _digits(pages)).take(rows), rest)
        path = _joined(folder, _variants(slots, self._is_rare_file[picks]), file, rest)
        hosts = pc.if_else(is_own, own_hosts.take(rows), real.field("host"))
        urls = _joined(scheme, hosts, path)
        domains = pc.if_else(is_own, own_domains.take(rows), real.field("domain"))
        fields = [pc.if_else(is_own, path, urls), urls, hosts, domains, real.field("integrity")]
        return _lists(rows, pa.StructArray.from_arrays(fields, fields=list(self._scripts.type)))

    def _site_inline(self, sites, models):
        rows, places = _spread(np.diff(self._inline_offsets)[models])
        picks = self._inline_offsets[models[rows]] + places
        variants = _variants(sites[rows] << 20 | places, self._is_rare_inline[picks])
        return _lists(rows, _joined(variants, self._inline.take(picks)))

    def _site_addresses(self, column, sites, models, own_hosts, own_domains):
        """The model's, with the site's own host for the model's, and a new host for each that only the model names."""
        lists = self._real[column].chunk(0)
        real, owners = lists.flatten(), self._real["domain"].chunk(0).take(lists.value_parent_indices())
        offsets = lists.offsets.to_numpy()
        rows, places = _spread(np.diff(offsets)[models])
        picks = offsets[models[rows]] + places
        is_own = pc.equal(real.field("domain"), owners).fill_null(False).take(picks)
        is_rare = _has_one_owner(real.field("host"), owners) & real.field("domain").is_valid().to_numpy(False)
        fields = dict(zip(real.type.names, real.take(picks).flatten(), strict=True))
        other_hosts = _joined(_variants(sites[rows] << 20 | places, is_rare[picks]), fields["host"])
        fields["host"] = pc.if_else(is_own, own_hosts.take(rows), other_hosts)
        fields["domain"] = pc.if_else(is_own, own_domains.take(rows), fields["domain"])
        if "url" in fields:
            paths = pc.replace_substring_regex(real.field("url"), "^[^/]*//[^/]*", "").take(picks)
            fields["url"] = _joined("https://", fields["host"], paths)
        return _lists(rows, pa.StructArray.from_arrays(list(fields.values()), fields=list(real.type)))


def _has_one_owner(names, owners):
    counts = pa.table({"name": names, "owner": owners}).group_by("name").aggregate([("owner", "count_distinct")])
    return counts["owner_count_distinct"].take(pc.index_in(names, counts["name"].combine_chunks())).to_numpy() == 1


def _variants(slots, is_rare):
    """A prefix for each name that only one real site has, so that new names keep coming as the crawl grows."""
    return pc.cast(pa.array(_zipf(slots, "name", _RARE_NAMES), mask=~is_rare), pa.string()).fill_null("")


def _site_names(sites):
    is_subdomain = _uniform(sites, "subdomain") < _SUBDOMAINS
    owners = np.where(is_subdomain, _zipf(sites, "owner", _CRAWLED_SITES), sites)
    domains = _joined(_digits(owners), "-site.", _SUFFIXES.take(owners % len(_SUFFIXES)))
    return pc.if_else(is_subdomain, _joined(_digits(sites), ".", domains), domains), domains


def _spread(lengths):
    """For lists of these lengths, each element's list and its place in that list."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    return rows, np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]


def _lists(rows, values):
    return pa.ListArray.from_arrays(np.searchsorted(rows, np.arange(PAGES_PER_SHARD + 1)).astype(np.int32), values)


def _joined(*parts):
    return pc.binary_join_element_wise(*parts, "")


def _digits(numbers):
    """A different string for each number, in no relation to their order."""
    return pc.cast(pa.array(numbers * 387_420_489 % 1_000_000_007), pa.string())


def _zipf(keys, purpose, population):
    return (population ** _uniform(keys, purpose)).astype(np.int64) - 1


def _uniform(keys, purpose):
    """A number from 0 to 1 that depends only on the key and the purpose, so a site is the same in every shard."""
    bits = keys.astype(np.uint64) + np.uint64(int.from_bytes(purpose.encode()[:8].ljust(8), "little"))
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits = (bits ^ bits >> np.uint64(31)) * np.uint64(multiplier)
    return (bits >> np.uint64(11)) / 2**53
