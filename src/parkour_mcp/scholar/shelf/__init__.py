"""The research shelf: its entries, their stored form, and the SQLite store."""
