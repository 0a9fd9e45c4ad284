"""Builds: their recipes, products, engines and manifests. It imports no study."""
