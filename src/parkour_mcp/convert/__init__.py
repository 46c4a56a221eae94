"""Bytes become a Document, one module for each format. Conversion runs in a worker process."""
