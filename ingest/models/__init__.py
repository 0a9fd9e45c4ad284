from ingest.models.datasets import Dataset
from ingest.models.directories import Directory, DirectoryPart
from ingest.models.network import CrawlPace, RefusedFile, Server, ServerTurn, StoredList
from ingest.models.shards import Shard

__all__ = [
    "CrawlPace",
    "Dataset",
    "Directory",
    "DirectoryPart",
    "RefusedFile",
    "Server",
    "ServerTurn",
    "Shard",
    "StoredList",
]
