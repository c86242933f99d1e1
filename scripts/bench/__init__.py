"""Benchmarks of onfloor and comparable tools."""
