"""The types of site."""

BY_SUFFIX = ("government", "education")
BY_MODEL = ("publication", "shop", "forum", "reference", "company")
UNKNOWN = "und"
SITE_TYPES = (*BY_SUFFIX, *BY_MODEL, UNKNOWN)

ESTIMATE = "Apart from government and education, types are a model's estimate, and some are wrong."

TYPE_SHARE = 60  # in percent: of a host's pages that have a type, and of all of a domain's


def type_in_words(name: str) -> str:
    return "unknown" if name == UNKNOWN else name


ANY_TYPE = [("", "Any"), *((name, type_in_words(name)) for name in SITE_TYPES)]
