"""Languages as people ask for them: by code or by English name, with or without a region.

langcodes is imported where it is used, since that is slow and an indexer never needs it.
"""

import re
from functools import cache
from typing import Any

from ingest.formats.language.codes import UNKNOWN, detected_code, standard_code

_NAME_AND_QUALIFIERS = re.compile(r"([^()]+)\(([^()]+)\)")


def code_of(text: str) -> str | None:
    """The code that `de`, `german` or `Chinese (Taiwan)` means, or None if the text names no language."""
    text = " ".join(text.split())
    if code := standard_code(text) or standard_code(_subtag(text, "language") or ""):
        return code
    if not (parts := _NAME_AND_QUALIFIERS.fullmatch(text)) or not (language := code_of(parts[1])):
        return None
    qualifiers = [qualifier.strip() for qualifier in parts[2].split(",")]
    subtags = [_subtag(name, "territory") or _subtag(name, "script") or name for name in qualifiers]
    return standard_code("-".join([language, *subtags]))


def covers(asked: str, code: str) -> bool:
    """A bare code covers its regions, and a script the regions that write in it: zh-Hant covers zh-TW."""
    import langcodes

    if code == asked or code.startswith(f"{asked}-"):
        return True
    wanted, found = (langcodes.Language.get(tag, normalize=False) for tag in (asked, code))
    if wanted.language != found.language or not found.territory or not (wanted.script or wanted.territory):
        return False
    return wanted.script in (None, found.maximize().script) and wanted.territory in (None, found.territory)


@cache
def detectable_codes() -> frozenset[str]:
    """The languages that Common Crawl tells apart, which it does with CLD2."""
    import pycld2

    codes = (code for name, code in pycld2.LANGUAGES if name in pycld2.DETECTED_LANGUAGES)
    return frozenset(map(detected_code, codes)) - {UNKNOWN}


def _subtag(name: str, kind: str) -> str | None:
    """Only a whole name counts. `langcodes.find` goes by its start, and takes "German French" for German."""
    from language_data.names import get_trie_value, normalize_name

    names, key = _english_names(kind), normalize_name(name)
    return get_trie_value(names, key) if key.isprintable() and key in names else None


@cache
def _english_names(kind: str) -> Any:
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(data_filename(f"trie/en/name_to_{kind}.marisa"))
