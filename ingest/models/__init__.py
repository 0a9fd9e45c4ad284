from ingest.models.datasets import Dataset, Shard
from ingest.models.directories import Directory, DirectoryPart
from ingest.models.network import Connection, Listing, Server

__all__ = ["Connection", "Dataset", "Directory", "DirectoryPart", "Listing", "Server", "Shard"]
