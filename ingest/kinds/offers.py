"""A way to real data: which questions it answers, and how long that takes."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple


class Question(StrEnum):
    LINKS = "Which languages link to which?"
    SHARING = "Which languages share their sites?"
    GROWTH = "How does the graph of links grow?"
    SCRIPTS = "What do sites run?"
    SIZES = "How large is a language's web?"
    DOMAIN = "Who links to a domain?"


class Wait(StrEnum):
    SECONDS = "In seconds"
    MINUTES = "In minutes"
    HOURS = "In hours"


class Offer(NamedTuple):
    answers: str
    questions: Collection[Question]
    wait: Wait
    download: str
    time: str
    command: str  # after `crawl-atlas`
    button: str
    place: int = 9  # among those with the same wait
    # What a search may ask for that it would find, each with any command of its own, in which {} is the code or name.
    finds: Mapping[str, str] = {}
