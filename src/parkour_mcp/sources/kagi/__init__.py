"""Web search on Kagi's v1 API."""
