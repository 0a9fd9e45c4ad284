"""One BCP 47 code for each language, whatever named it."""

from functools import lru_cache

UNKNOWN = "und"
MIXED = "mul"

# langcodes would turn Tagalog into Filipino and Serbo-Croatian into Serbian.
_KEPT = {"tl": "tl", "tgl": "tl", "sh": "sh", "hbs": "sh"}
_RETIRED = {"blu": "hmn"}  # which Common Crawl gave Hmong until 2021
_NAMES = {"bh": "Bihari"}  # which langcodes lacks
_AS_DETECTED = {"nb": "no", "fil": "tl", "cmn": "zh", UNKNOWN: None, MIXED: None, "zxx": None}


@lru_cache(maxsize=4096)
def standard_code(code: str) -> str | None:
    """The standard spelling of a code, region included, or None if it names no language."""
    import langcodes  # slow to import, and most processes only need the constants above

    primary, separator, rest = code.strip().lower().replace("_", "-").partition("-")
    primary = _RETIRED.get(primary, primary)
    if not (2 <= len(primary) <= 3 and langcodes.tag_is_valid(primary + separator + rest)):
        return None
    language = _KEPT.get(primary) or langcodes.standardize_tag(primary).partition("-")[0]
    return language + langcodes.standardize_tag(UNKNOWN + separator + rest).removeprefix(UNKNOWN)


def detected_code(code: str) -> str:
    """The code for a detector's label. Scripts and regions go, so that detectors agree."""
    return standard_code(code.partition("-")[0]) or UNKNOWN


def declared_code(tag: str) -> str | None:
    """A page's own tag as the detectors would say it, or else a site in Bokmål would seem to have two languages."""
    code = detected_code(tag)
    return _AS_DETECTED.get(code, code)


@lru_cache(maxsize=4096)
def language_name(code: str) -> str:
    """A reader's filter may hold any text, which stays as it is."""
    import langcodes
    from langcodes.tag_parser import LanguageTagError

    try:
        return _NAMES.get(code) or langcodes.Language.get(code, normalize=False).display_name()
    except LanguageTagError:
        return code
