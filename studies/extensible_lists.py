"""The lists that go into a recipe. They stand apart from the registry, which takes long to import."""

from studies.languages.platforms import ASSET_LIST, PLATFORM_LIST
from studies.scripts.owners import OWNER_LIST
from studies.scripts.recognition.advisories import ADVISORIES, COMPROMISED_HOSTS
from studies.scripts.rule_list import LIBRARY_RULES
from studies.site_types.lists import TYPE_MODEL
from studies.versions.chosen_lists import RecipeList
from studies.versions.imported_lists import ImportedList

LISTS: list[RecipeList] = [
    PLATFORM_LIST,
    ASSET_LIST,
    LIBRARY_RULES,
    OWNER_LIST,
    TYPE_MODEL,
    ImportedList(ADVISORIES),
    ImportedList(COMPROMISED_HOSTS),
]
