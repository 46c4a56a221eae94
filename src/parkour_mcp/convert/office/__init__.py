"""Word, Excel and PowerPoint files, and what the three have in common."""
