"""Counting a web graph, whose billions of edges are too many for SQL on a laptop, in arrays indexed by vertex id."""
