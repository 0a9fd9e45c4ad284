from ingest.models.datasets import Dataset
from ingest.models.directories import Directory, DirectoryPart
from ingest.models.network import Connection, Listing, Server
from ingest.models.shards import Shard

__all__ = ["Connection", "Dataset", "Directory", "DirectoryPart", "Listing", "Server", "Shard"]
