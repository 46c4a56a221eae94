"""Semantic Scholar's Graph API. It is off until the user accepts its licence."""
