"""The lists that an operator can extend. They stand apart from the registry, which takes long to import."""

from studies.languages.platforms import ASSET_LIST, PLATFORM_LIST
from studies.scripts.rules import LIBRARY_RULES

LISTS = [PLATFORM_LIST, ASSET_LIST, LIBRARY_RULES]
