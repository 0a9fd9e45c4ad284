"""Reduce the many spellings of a script's file name to one key. All input is lower case."""

import re
from functools import lru_cache

# After ".js" may come a server's or an optimiser's addition: a.js.gz, a.js.pagespeed.jm.X.js, a.js;id=1.
_EXTENSION = re.compile(r"\.m?js(?:$|[;,&]|\.(?:gz|php|download|pagespeed)\b)")
_DOTTED_NUMBER = re.compile(r"(?:(?<![a-z])v)?(?<!\d)\d+(?:\.\d+)+(?:-?(?:alpha|beta|rc|pre|b|a)\d*)?(?![a-z0-9])")
_SEPARATORS = re.compile(r"(?:[._@~+()-]|%20)+")
_NUMBER_OR_HASH = re.compile(r"v?\d+|(?=[a-f]*\d)[a-f0-9]{6,}")
# Not "custom", "core", "all" or "browser": jquery.custom.js is a theme's code, jquery.browser.js a plugin.
_BUILD_WORDS = frozenset(
    {"min", "mini", "minified", "pack", "packed", "pkgd", "compressed", "uncompressed", "slim", "src"}
    | {"umd", "esm", "prod", "production", "development", "latest", "version", "rev"}
)


def stem_of(file_name: str) -> str | None:
    """The name without its JavaScript extension, or None if it has no such extension."""
    extension = _EXTENSION.search(file_name)
    return file_name[: extension.start()] if extension else None


@lru_cache(maxsize=1 << 16)  # Paths are distinct, but their file names repeat.
def file_key(stem: str) -> str:
    """The stem without versions, hashes, build words and separators: jquery-ui-1.8.min gives jqueryui."""
    words = _SEPARATORS.split(_DOTTED_NUMBER.sub("-", stem))
    return "".join(word for word in words if word not in _BUILD_WORDS and not _NUMBER_OR_HASH.fullmatch(word))
