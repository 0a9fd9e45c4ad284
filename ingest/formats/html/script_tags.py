"""What a page's script elements load: now, later, or through their code."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec
from turbohtml import Element

from ingest.formats.html.references import ScriptTag

MAX_INLINE_STRINGS = 64

_RUNS_AT_ONCE = re.compile(r"(?:module|(?:text|application)/(?:x-)?(?:java|ecma|j|live)script[\d.]*(?:;.*)?)?\Z")
# Plugins for consent and speed park code under text/plain, or under a type of their own such as rocketlazyloadscript.
_IS_CODE = re.compile(r".*(?:script|module|js\b)|text/plain|text/partytown|opt-in|\Z")
# Not XML, under which real pages park a script as others do under text/plain.
_IS_DATA = re.compile(r"json|template|tmpl|html|handlebars|mustache|jsrender|shader|css|importmap|speculationrules")
_PARKED_SOURCES = ("src", "lazyloadscript", "delayed-url")  # how the names of their attributes end

# Starts at the last dot of a host, since a literal first character makes the search fast.
_SUFFIX_AND_PATH = re.compile(r"(\.[a-z]{2,12}+)\\?+/(?:[\w.~%@+/-]|\\/){1,120}+", re.ASCII)
_REVERSED_LABELS = re.compile(r"[a-z0-9][a-z0-9.-]*")
_MAX_LABELS_LENGTH = 80
# Not all of JavaScript's rules, which would need a parser: a comment is taken to start after a space or a statement.
_OPEN_LINE_COMMENT = re.compile(r"//(?<=[\s;]//)")
_LINE_REACH, _BLOCK_REACH = 300, 3000  # characters before an address
_IMPORT = re.compile(r"""(?<![\w.$])(?:from|import)\s*+\(?\s*+(["'])((?:https?:/|\.{0,2})/[^"'\s]++)\1""")


class _ImportMap(msgspec.Struct):
    imports: dict[str, object] = {}
    scopes: dict[str, dict[str, object]] = {}
    integrity: dict[str, str] = {}


class ScriptTags(NamedTuple):
    sources: list[ScriptTag]  # every src, but that of a template or other data
    deferred: list[ScriptTag]
    imported: list[ScriptTag]
    code: str


class _Type(NamedTuple):
    runs_at_once: bool
    is_code: bool
    is_data: bool = False
    is_json: bool = False  # consent tools also park a script as a template, but never as JSON


_JAVASCRIPT = _Type(runs_at_once=True, is_code=True)


def read_script_tags(elements: Iterable[Element]) -> ScriptTags:
    sources, deferred, at_once, code = [], [], set(), []
    imported: list[ScriptTag] = []
    for element in elements:
        kind = _type_of(written := element.attr("type"))
        if src := element.attr("src"):
            tag = src, element.attr("integrity")
            if kind.runs_at_once:
                sources.append(tag)
                at_once.add(src)
            elif not kind.is_data:
                sources.append(tag)
                deferred.append(tag)
        elif kind.is_code and src is None:
            code.append(element.text)
        if written and not src:
            imported.extend(_imports_of(element, written.strip().lower()))
        if (not src or src.startswith("data:")) and not kind.is_json:
            for name in element.attrs:
                if name.endswith(_PARKED_SOURCES) and (url := element.attr(name)):
                    deferred.append((url, element.attr("integrity")))
    return ScriptTags(sources, [tag for tag in deferred if tag[0] not in at_once], imported, "\n".join(["", *code]))


def _imports_of(element: Element, type_name: str) -> list[ScriptTag]:
    if type_name.startswith("importmap"):
        return _pins_of(element.text)
    module = element.text if "module" in type_name else ""
    return [(found[2], None) for found in _IMPORT.finditer(module) if not _is_in_comment(module, found.start())]


def _pins_of(import_map: str) -> list[ScriptTag]:
    try:
        pins = msgspec.json.decode(import_map, type=_ImportMap)
    except (msgspec.DecodeError, RecursionError):  # a browser ignores such a map too
        return []
    addresses = (address for scope in (pins.imports, *pins.scopes.values()) for address in scope.values())
    return [(address, pins.integrity.get(address)) for address in addresses if isinstance(address, str)]


def is_data_type(written: str) -> bool:
    """A browser fetches no `src` of such a type."""
    return written not in ("", "text/javascript") and (kind := _type_of(written)).is_data and not kind.runs_at_once


def _type_of(written: str | None) -> _Type:
    if not written or written == "text/javascript":
        return _JAVASCRIPT
    is_data = bool(_IS_DATA.search(name := written.strip().lower()))
    return _Type(bool(_RUNS_AT_ONCE.match(name)), bool(_IS_CODE.match(name)) and not is_data, is_data, "json" in name)


def inline_addresses(code: str, own_domain: str) -> list[str]:
    """Host-and-path strings on other domains. Scripts go first, so that image lists cannot crowd them out."""
    found = dict.fromkeys(_addresses(code, own_domain))
    return list(islice(sorted(found, key=lambda address: not address.endswith("js")), MAX_INLINE_STRINGS))


def _addresses(code: str, own_domain: str) -> Iterator[str]:
    own = f".{own_domain}/"
    usual_own_hosts = (f"/{own_domain}", f".{own_domain}")  # most addresses are these, and need no closer look
    for tail in _SUFFIX_AND_PATH.finditer(code):
        start, host_end = tail.span(1)
        if code.endswith(usual_own_hosts, 0, host_end):
            continue
        if labels := _REVERSED_LABELS.match(code[max(0, start - _MAX_LABELS_LENGTH) : start][::-1]):
            name = labels[0][::-1]
            # Code often joins a host from parts, as in (secure ? "ssl" : "www") + ".example.com".
            address = "*." * name.startswith(".") + name.lstrip(".-") + tail[0].replace("\\", "")
            if own not in f".{address}" and not _is_in_comment(code, start):
                yield address


def _is_in_comment(code: str, position: int) -> bool:
    start = max(0, position - _LINE_REACH)
    if _OPEN_LINE_COMMENT.search(code, max(start, code.rfind("\n", start, position)), position):
        return True
    opening = code.rfind("/*", max(0, position - _BLOCK_REACH), position)
    return opening > 0 and code[opening - 1] in " \t\r\n;{}" and code.find("*/", opening, position) < 0
