"""Benchmarks. Run them with scripts/bench; docs/performance.md has the results."""
