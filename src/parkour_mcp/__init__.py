"""Parkour: exact, navigable web reading for language models."""

__version__ = "3.1.0"
