"""The lists that an operator can extend or import. They stand apart from the registry, which takes long to import."""

from studies.index.chosen_lists import RecipeList
from studies.index.imported_lists import ImportedList
from studies.languages.platforms import ASSET_LIST, PLATFORM_LIST
from studies.scripts.advisories import ADVISORIES, COMPROMISED_HOSTS
from studies.scripts.owners import OWNER_LIST
from studies.scripts.rules import LIBRARY_RULES

LISTS: list[RecipeList] = [
    PLATFORM_LIST,
    ASSET_LIST,
    LIBRARY_RULES,
    OWNER_LIST,
    ImportedList(ADVISORIES),
    ImportedList(COMPROMISED_HOSTS),
]
