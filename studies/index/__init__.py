"""Builds: their recipes, products, engines and manifests. It knows no study."""
