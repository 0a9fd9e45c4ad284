"""What every study starts from: shards, pages, hosts and links."""
