"""Reduce the many spellings of a script's file name to one key, and find the files that one URL combines.

File names are in lower case.
"""

import re
import zlib
from base64 import b64decode
from functools import lru_cache
from urllib.parse import unquote

# After ".js" may come a server's or an optimiser's addition: a.js.gz, a.js.pagespeed.jm.X.js, a.js;id=1.
_EXTENSION = re.compile(r"(?:\.br|\.gz)?\.(?:m?js|jgz)(?:$|[;,&(]|%3f|\.(?:gz|gzip|jgz|br|php|download|pagespeed)\b)")
# WordPress and Adobe Experience Manager mark the releases that they have patched.
PATCH_LABEL = r"-(?:wp|aem)"
_PRE_RELEASE = r"[.-]?(?:alpha|beta|rc|pre)(?:[.-]?\d{1,2}(?:\.\d)?)?|-(?:canary|next)\.\d{1,3}|-?[ab]\d{1,2}"
# What may follow a version's numbers as a part of it: 3.0.0-rc1, 1.0.0.beta.6, 1.9.0b1, 1.12.4-wp.
LABEL = rf"(?:{_PRE_RELEASE}|{PATCH_LABEL})(?![a-z0-9])"
_DOTTED_NUMBER = re.compile(rf"(?:(?<![a-z])v)?(?<!\d)\d+(?:\.\d+)+(?:{LABEL}|-?[ab]\d*)?(?![a-z0-9])")
_SEPARATORS = re.compile(r"(?:[._@~+()-]|%20)+")
_NUMBER_OR_HASH = re.compile(r"v?\d+|(?=[a-f]*\d)[a-f0-9]{6,}")
# Not "custom", "core", "all" or "browser": jquery.custom.js is a theme's code, jquery.browser.js a plugin.
_BUILD_WORDS = frozenset(
    {"min", "mini", "minified", "pack", "packed", "pkgd", "compressed", "uncompressed", "slim", "src"}
    | {"umd", "esm", "prod", "production", "development", "latest", "version", "rev"}
)

# Sites and bundlers put these before a library's name: lib.jquery.js, vendors~react.js.
PREFIX_WORDS = frozenset({"vendor", "vendors", "lib", "libs", "npm", "cdn", "local", "template"})
_PREFIX = re.compile(rf"^(?:{'|'.join(sorted(PREFIX_WORDS))})[._~-]")
# What follows "min" and holds a digit is a cache key, in whatever alphabet: swiper.min.e6hdzoadvq.js.
_CACHE_KEY = re.compile(r"(?<=[._-]min)[._-](?=[a-z]*\d)[a-z0-9]{4,}$|[._-]cachekey\d+$")
_ALTERED = r"patched|modified|fixed|source|debug|dev|nomodule|legacy|modern|chunk|bundle"
_ALTERED_OR_OWN = r"custom\d*|all|full|build|dist"
_AFTER_A_VERSION = rf"{_ALTERED}|{_ALTERED_OR_OWN}|wp|drupal|no-?conflict|nc|compat|core|only|new|old"
_WORD = r"(?<![a-z])(?:{})(?![a-z])"
_ALTERED_WORDS = re.compile(_WORD.format(_ALTERED))
_MINIFIED_BUILD_WORDS = re.compile(_WORD.format(f"{_ALTERED}|{_ALTERED_OR_OWN}"))
_VERSIONED_BUILD_WORDS = re.compile(_WORD.format(_AFTER_A_VERSION))
_SIGN_OF_A_COPY = re.compile(rf"{_PREFIX.pattern}|[._~-](?:{_AFTER_A_VERSION}|min[._-]|cachekey)")
_MINIFIED = re.compile(_WORD.format("min"))

_LIST_SEPARATORS = re.compile(r"[,&;=?+|]")
_MAX_LIST_BYTES = 2**14


def stem_of(file_name: str) -> str | None:
    """The name without its JavaScript extension, or None if it has no such extension."""
    extension = _EXTENSION.search(file_name)
    return file_name[: extension.start()] if extension else None


@lru_cache(maxsize=1 << 16)  # Paths are distinct, but their file names repeat.
def file_key(stem: str) -> str:
    """The stem without versions, hashes, build words and separators: jquery-ui-1.8.min gives jqueryui."""
    words = _SEPARATORS.split(_DOTTED_NUMBER.sub("-", stem))
    return "".join(word for word in words if word not in _BUILD_WORDS and not _NUMBER_OR_HASH.fullmatch(word))


def key_of_copy(stem: str) -> str:
    """The key of the library that this may be an altered copy of: jquery-1.12.4-wp gives jquery.

    The same words name a site's own code, so the less that a name looks like a release, the fewer of them go.
    """
    if not _SIGN_OF_A_COPY.search(stem):
        return ""
    stem = _PREFIX.sub("", _CACHE_KEY.sub("", stem))
    version = _DOTTED_NUMBER.search(stem)
    if version and file_key(name := stem[: version.start()]):
        return file_key(f"{name}-{_VERSIONED_BUILD_WORDS.sub('', stem[version.end() :])}")
    key = file_key((_MINIFIED_BUILD_WORDS if _MINIFIED.search(stem) else _ALTERED_WORDS).sub("", stem))
    # Whatever follows "jquery." is by convention the name of a plugin.
    return file_key(stem) if key == "jquery" else key


def listed_files(text: str) -> list[str]:
    """The scripts that a concatenating server is asked for: ?a.js,b.js, f=a.js&f=b.js or a.js+b.js."""
    names = _LIST_SEPARATORS.split(unquote(_inflated(text[2:]) if text.startswith("?-") else text).lower())
    return [name for name in names if stem_of(name)]


def _inflated(packed: str) -> str:
    """WordPress.com and WordPress VIP compress a long list, and write it in base 64."""
    try:
        compressed = b64decode(unquote(packed.partition("&")[0]) + "==")
        return zlib.decompressobj().decompress(compressed, _MAX_LIST_BYTES).decode()
    except (ValueError, zlib.error):
        return ""
