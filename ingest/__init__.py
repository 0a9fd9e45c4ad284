"""Archives in, one page table for each shard out."""
