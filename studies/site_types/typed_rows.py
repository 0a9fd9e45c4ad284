"""What the tables that give or take a site's type share."""

from ingest.formats.type_names import ANY_TYPE, UNKNOWN, type_in_words
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_TRAITS
from studies.tables.declaration import Column, Unit
from studies.tables.fields import choice_field
from studies.tables.filters import Condition, equal_to_given


def type_column(description: str) -> Column:
    return Column(
        "type", Unit.TEXT, description, HAS_TRAITS, label="estimated type", words={UNKNOWN: type_in_words(UNKNOWN)}
    )


def type_field(help_text: str) -> str:
    return choice_field("Estimated type", help_text, ANY_TYPE)


def has_types(build: OpenBuild) -> bool:
    return build.has(HAS_TRAITS) and build.holds(["site_types"])


def require_types(build: OpenBuild) -> None:
    build.require(HAS_TRAITS)
    build.require_products(["site_types"])


def of_type(build: OpenBuild, name: str) -> Condition:
    """Any type, if the name is empty."""
    if name:
        require_types(build)
    return equal_to_given(type=name)
