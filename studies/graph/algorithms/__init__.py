"""Measures and layouts of a graph. They take and give arrays, and nothing else."""
