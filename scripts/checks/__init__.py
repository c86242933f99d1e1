"""Checks against real seasons.

Each group is a module whose `CHECKS` run in order. `--quick` skips every check that is not marked `@quick`.
"""
