"""arXiv: its search, its papers' records and their full text."""
