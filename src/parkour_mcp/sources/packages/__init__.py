"""Packages, their dependencies and advisories, and OpenSSF Scorecards, from deps.dev."""
