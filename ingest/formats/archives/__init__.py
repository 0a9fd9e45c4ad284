"""The records of WARC, ARC and WACZ files, in any packing."""
