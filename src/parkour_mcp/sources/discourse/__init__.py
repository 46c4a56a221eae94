"""Discourse forums, which are known by a response header and not by their hosts."""
