"""Modules shared by the real-data checks, the benchmarks and the browser tests."""
