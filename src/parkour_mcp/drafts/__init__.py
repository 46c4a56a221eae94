"""Checking a draft: its links, its references and its quotations, together."""
