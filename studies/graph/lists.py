from dataclasses import replace

from ingest.recipes.relations import RANKS
from studies.languages.lists import ASSET_LIST

# It has a name of its own, since here it moves no figure of languages.
ASSETS_AMONG_RANKS = replace(ASSET_LIST, name="ranks_asset_list", used_with=(RANKS,))
LISTS = [ASSETS_AMONG_RANKS]
