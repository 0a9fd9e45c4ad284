"""What the tables that give or take a site's type share."""

from studies.crawl.type_names import SITE_TYPES, UNKNOWN
from studies.index.versions import Index
from studies.tables.fields import choice_field
from studies.tables.filters import Condition, equal_to_given
from studies.tables.presentation import Presentation


def type_in_words(name: str) -> str:
    return "unknown" if name == UNKNOWN else name


ANY_TYPE = [("", "Any"), *((name, type_in_words(name)) for name in SITE_TYPES)]
TYPES_IN_WORDS = Presentation(formats={"type": type_in_words})


def type_field(help_text: str) -> str:
    return choice_field("Type", help_text, ANY_TYPE)


def of_type(index: Index, name: str) -> Condition:
    """Any type, if the name is empty."""
    if name:
        index.require_types()
    return equal_to_given(type=name)
