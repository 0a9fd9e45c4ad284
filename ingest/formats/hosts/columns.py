"""The host rules of `urls`, for millions of names at a time. Their labels are reversed: `com.example.blog`."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ingest.formats.hosts.urls import MAX_HOST_LENGTH, public_suffixes, site_of_typed, suffix_endings

_LABEL = r"-?(?:[a-z0-9_]+-?)+"  # with no two hyphens together, so it is no punycode
_PLAIN_NAME = rf"^{_LABEL}(?:\.{_LABEL})+$"
_WWW = ".www"


class Sites(NamedTuple):
    hosts: pa.StringArray  # null where the name is no host
    domain_lengths: NDArray[np.uint8]  # a host's domain is this many of its first characters


class _SuffixTree(NamedTuple):
    nodes: pa.StringArray  # every start of a public suffix
    # Each has one more item, for a name that is no node.
    is_suffix: NDArray[np.bool_]
    has_children: NDArray[np.bool_]
    has_wildcard: NDArray[np.bool_]


def sites_of(names: pa.StringArray) -> Sites:
    """Nearly all names are plain, and are settled together. The rest go through the URL parser one by one."""
    lengths = pc.binary_length(names).to_numpy()
    is_plain = as_mask(pc.match_substring_regex(names, _PLAIN_NAME)) & (lengths <= MAX_HOST_LENGTH)
    host_lengths = np.where(is_plain, lengths - len(_WWW) * as_mask(pc.ends_with(names, _WWW)), 0)
    hosts = starts_of(names, host_lengths)
    domain_lengths = _domain_lengths(hosts, host_lengths)

    if (is_odd := domain_lengths == 0).any():
        sites = [site_of_typed(name) for name in reversed_labels(names.filter(is_odd)).to_pylist()]
        found = pa.array([site and site.host for site in sites], pa.string())
        hosts = pc.replace_with_mask(hosts, pa.array(is_odd), reversed_labels(found))
        domain_lengths[is_odd] = [len(site.domain) if site else 0 for site in sites]
    return Sites(hosts, domain_lengths)


def domains_of(hosts: pa.StringArray) -> pa.StringArray:
    """Of hosts that `sites_of` gave, in their usual order. Most domains are their last two labels."""
    (top_level, longer), offsets = _endings(), _offsets(hosts)
    characters = np.frombuffer(hosts.buffers()[2], np.uint8, offsets[-1])
    dots = np.append([-1, -1], np.flatnonzero(characters == ord(".")))
    last = np.searchsorted(dots, offsets[1:]) - 1
    labels, endings = (_pieces(hosts, np.maximum(dots[last - back] + 1, offsets[:-1]), 1) for back in (0, 1))
    is_plain = as_mask(pc.is_in(labels, top_level)) & ~as_mask(pc.is_in(endings, longer))
    is_other = pa.array(~is_plain | as_mask(pc.starts_with(endings, "xn--")))
    found = sites_of(reversed_labels(hosts.filter(is_other)))
    others = pc.if_else(found.hosts.is_valid(), reversed_labels(starts_of(*found)), None)
    return pc.replace_with_mask(endings, is_other, others)


def reversed_labels(names: pa.StringArray) -> pa.StringArray:
    labels = pc.split_pattern(names, ".")
    offsets = labels.offsets.to_numpy()
    mirrored = np.repeat(offsets[:-1] + offsets[1:] - 1, np.diff(offsets)) - np.arange(offsets[-1])
    lists = pa.ListArray.from_arrays(offsets, labels.values.take(mirrored), mask=names.is_null())
    return pc.binary_join(lists, ".")


def starts_of(texts: pa.StringArray, lengths: NDArray[np.integer]) -> pa.StringArray:
    return _pieces(texts, _offsets(texts)[:-1] + lengths, 0)


def _pieces(texts: pa.StringArray, cuts: NDArray[np.integer], side: int) -> pa.StringArray:
    """Arrow cuts all strings at one length only. So this reads each as two strings, and takes every other one."""
    split = np.empty(2 * len(texts) + 1, np.int32)
    split[::2], split[1::2] = _offsets(texts), cuts
    halves = pa.StringArray.from_buffers(2 * len(texts), pa.py_buffer(split), texts.buffers()[2])
    return halves.take(np.arange(side, len(halves), 2))


def as_mask(flags: pa.BooleanArray) -> NDArray[np.bool_]:
    return np.asarray(flags)


def _domain_lengths(hosts: pa.StringArray, lengths: NDArray[np.integer]) -> NDArray[np.uint8]:
    """Follows the tree of suffixes, a label at a time. Zero where that does not settle it."""
    tree, offsets = _suffix_tree(), _offsets(hosts)
    characters = np.frombuffer(hosts.buffers()[2], np.uint8, offsets[-1])
    dots = np.append(np.flatnonzero(characters == ord(".")), [offsets[-1]] * 2)
    domain_lengths = np.zeros(len(hosts), np.uint8)
    starts, rows = offsets[:-1], np.arange(len(hosts))
    dot = np.searchsorted(dots, starts)
    while len(rows):
        head, longer = (np.minimum(dots[dot + step] - starts, lengths) for step in (0, 1))
        heads = starts_of(hosts if len(rows) == len(hosts) else hosts.take(rows), head)
        node = pc.index_in(heads, tree.nodes).fill_null(-1).to_numpy()
        has_more = head < lengths
        domain_lengths[rows[tree.is_suffix[node]]] = (longer * has_more)[tree.is_suffix[node]]
        domain_lengths[rows[tree.has_wildcard[node]]] = 0
        goes_on = tree.has_children[node] & ~tree.has_wildcard[node] & has_more
        rows, starts, lengths, dot = rows[goes_on], starts[goes_on], lengths[goes_on], dot[goes_on] + 1
    return domain_lengths


def _offsets(texts: pa.StringArray) -> NDArray[np.int32]:
    return np.frombuffer(texts.buffers()[1], np.int32)[texts.offset : texts.offset + len(texts) + 1]


@cache
def _endings() -> list[pa.StringArray]:
    return [pa.array(names, pa.string()) for names in suffix_endings()]


@cache
def _suffix_tree() -> _SuffixTree:
    rules = {tuple(reversed(suffix.split("."))) for suffix in public_suffixes()}
    parents = {rule[:length] for rule in rules for length in range(1, len(rule))}
    nodes = sorted(rules | parents)
    return _SuffixTree(
        pa.array([".".join(node) for node in nodes]),
        np.array([node in rules for node in nodes] + [False]),
        np.array([node in parents for node in nodes] + [False]),
        np.array([(*node, "*") in rules for node in nodes] + [False]),
    )
