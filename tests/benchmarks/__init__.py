"""Each speed and memory figure beside its baseline. Run with `python -m tests.benchmarks`."""
