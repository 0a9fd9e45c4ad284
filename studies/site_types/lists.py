"""The weights and the suffixes, as a recipe holds them."""

import tomllib
from pathlib import Path

from studies.builds.lists import Lists, RecipeList
from studies.site_types.model import Model

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

TYPE_MODEL = RecipeList(
    "type_model",
    (WEIGHTS_FILE, Path(__file__).with_name("suffixes.toml")),
    title="Model of site types",
    labels_hosts=True,
)
LISTS = [TYPE_MODEL]


def model_of(lists: Lists) -> Model:
    weights, _ = lists[TYPE_MODEL.name].files
    return Model.read(weights.text)


def suffixes_of(lists: Lists) -> dict[str, str]:
    """Each suffix with its type."""
    _, suffixes = lists[TYPE_MODEL.name].files
    return {suffix: name for name, text in tomllib.loads(suffixes.text).items() for suffix in text.split()}
