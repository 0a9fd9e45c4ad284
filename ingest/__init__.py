"""Archives in, one page table for each shard out."""

__version__ = "0.3.0"  # of the whole project: this is the package that all the others may import
