from ingest.models.advisories import AdvisoryList
from ingest.models.datasets import Dataset
from ingest.models.directories import Directory, DirectoryPart
from ingest.models.network import CrawlPace, MirroredFile, RefusedFile, Server, ServerTurn, StoredList
from ingest.models.ranks import StoredRanks
from ingest.models.shards import Shard
from ingest.models.subsets import ChosenSite, KeptColumns, SiteChoice, Slice, StoredBlockList

__all__ = [
    "AdvisoryList",
    "ChosenSite",
    "CrawlPace",
    "Dataset",
    "Directory",
    "DirectoryPart",
    "KeptColumns",
    "MirroredFile",
    "RefusedFile",
    "Server",
    "ServerTurn",
    "Shard",
    "SiteChoice",
    "Slice",
    "StoredBlockList",
    "StoredList",
    "StoredRanks",
]
