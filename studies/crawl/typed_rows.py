"""What the tables that give or take a site's type share."""

from studies.builds.manifest import TRAITS
from studies.crawl.type_names import SITE_TYPES, UNKNOWN
from studies.tables.declaration import Column, Unit
from studies.tables.fields import choice_field
from studies.tables.filters import Condition, equal_to_given
from studies.versions.access import Index


def type_in_words(name: str) -> str:
    return "unknown" if name == UNKNOWN else name


ANY_TYPE = [("", "Any"), *((name, type_in_words(name)) for name in SITE_TYPES)]


def type_column(description: str) -> Column:
    return Column(
        "type", Unit.TEXT, description, TRAITS, label="estimated type", words={UNKNOWN: type_in_words(UNKNOWN)}
    )


def type_field(help_text: str) -> str:
    return choice_field("Estimated type", help_text, ANY_TYPE)


def of_type(index: Index, name: str) -> Condition:
    """Any type, if the name is empty."""
    if name:
        index.require_types()
    return equal_to_given(type=name)
