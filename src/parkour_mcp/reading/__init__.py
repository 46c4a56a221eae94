"""From a URL to a Document, and from a Document to the part that was asked for."""
